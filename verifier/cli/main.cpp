#include <csignal>
#include <map>

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "language/source.hpp"

namespace {

using namespace popcheck;
using namespace popcheck::cli;

// A closed pipe or a full file becomes a failed write, which is reported. Ctrl-C asks for the results so far.
void handle_signals() {
  struct sigaction action {};
  action.sa_handler = SIG_IGN;
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaction(signal, &action, nullptr);
  action.sa_handler = [](int) { limits::interrupt(); };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

int run(int argc, char** argv) {
  const std::variant<Arguments, int> parsed = parse_arguments(argc, argv);
  if (const int* code = std::get_if<int>(&parsed)) return *code;
  const std::map<std::string, int (*)(const Arguments&)> commands = {
      {"check", run_check},   {"simulate", run_simulate}, {"impossibility", run_impossibility},
      {"sweep", run_sweep},   {"gate", run_gate},         {"schedule", run_schedule},
      {"replay", run_replay}, {"list", run_list}};
  const auto& arguments = std::get<Arguments>(parsed);
  return commands.at(arguments.command)(arguments);
}

}  // namespace

int main(int argc, char** argv) {
  handle_signals();
  try {
    return run(argc, argv);
  } catch (const ModelError& error) {
    complain(error.what());
    return kBadInput;
  } catch (const InputError& error) {
    complain(fmt::format("popcheck: error: {}", error.what()));
    return kBadInput;
  } catch (const LimitReached& limit) {
    complain(fmt::format("popcheck: inconclusive: {}", limit.what()));
  } catch (const std::bad_alloc&) {
    complain("popcheck: inconclusive: memory ran out (see --memory)");
  } catch (const std::exception& error) {
    complain(
        fmt::format("popcheck: internal error, so there is no verdict; please report it: {}", error.what()));
  }
  return kUndecided;
}
