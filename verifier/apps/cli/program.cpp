#include "apps/cli/program.hpp"

#include <fmt/format.h>

#include "apps/cli/arguments.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/outputs.hpp"
#include "apps/cli/signals.hpp"
#include "apps/lsp/server.hpp"

namespace popcheck::cli {
namespace {

int run_command(const Arguments& arguments, const Cluster& cluster) {
  const auto& [command, words] = arguments;
  if (cluster.helpers != nullptr && command != "sweep" && command != "gate")
    throw InputError(fmt::format("popcheck-mpi runs 'sweep' and 'gate'; for '{}', use popcheck", command));
  if (command == "lsp") return end_on_signals(), lsp::serve();
  Query query = begin_query(command, words);
  query.batch.helpers = cluster.helpers;
  query.limits = {.threads = cluster.threads, .sharers = cluster.ranks_here, .interrupt = &interrupted()};
  Outputs outputs(query);
  outputs.provenance.command = command_line(command, words);
  try {
    complete_query(query, words);
    for (const auto& [option, text] : words) {
      if (!query.from.empty() && option->kind == Option::Kind::System)
        throw InputError(
            fmt::format("--from excludes {}, since the trace says what the system is", option->name));
    }
    for (const std::string& input : {query.subject, query.model, query.from, std::string("/dev/stdin")})
      outputs.protect(input);
    if (!query.quiet) query.limits.on_progress = show_progress;
    return outputs.write(answer(query, outputs, command == "step" ? run_step : find_command(command).run));
  } catch (const InputError& error) {
    outputs.write_error(error);
    throw;
  }
}

}  // namespace

int run_program(int argc, char** argv, Cluster cluster) {
  try {
    const std::optional<Arguments> arguments = parse_arguments(argc, argv);
    return arguments ? run_command(*arguments, cluster) : kHolds;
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
