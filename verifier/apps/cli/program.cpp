#include "apps/cli/program.hpp"

#include <map>

#include <fmt/format.h>

#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "support/limits.hpp"

namespace popcheck::cli {
namespace {

int run_command(const Arguments& arguments) {
  const std::map<std::string, int (*)(const Arguments&, Outputs&)> commands = {
      {"check", run_check},   {"simulate", run_simulate}, {"impossibility", run_impossibility},
      {"sweep", run_sweep},   {"gate", run_gate},         {"schedule", run_schedule},
      {"replay", run_replay}, {"list", run_list},         {"step", run_step}};
  Outputs outputs(arguments);
  int code = kUndecided;
  try {
    if (const auto obstacle =
            limits::attempt([&] { code = commands.at(arguments.command)(arguments, outputs); }))
      outputs.write_no_result(*obstacle);
  } catch (const InputError& error) {
    outputs.write_error(error.diagnostic());
    throw;
  }
  return outputs.finish(code);
}

}  // namespace

int run_program(int argc, char** argv, Cluster cluster) {
  try {
    std::variant<Arguments, int> parsed = parse_arguments(argc, argv);
    if (const int* code = std::get_if<int>(&parsed)) return *code;
    auto& arguments = std::get<Arguments>(parsed);
    arguments.cluster = cluster;
    if (cluster.helpers != nullptr && arguments.command != "sweep" && arguments.command != "gate")
      throw InputError(
          fmt::format("popcheck-mpi runs 'sweep' and 'gate'; for '{}', use popcheck", arguments.command));
    return run_command(arguments);
  } catch (const InputError& error) {
    complain(fmt::format("{}{}", error.diagnostic().at ? "" : "popcheck: error: ", error.what()));
    return kBadInput;
  } catch (const std::exception& error) {
    return report_internal_error(error);
  }
}

int report_internal_error(const std::exception& error) {
  complain(
      fmt::format("popcheck: internal error, so there is no verdict; please report it: {}", error.what()));
  return kUndecided;
}

}  // namespace popcheck::cli
