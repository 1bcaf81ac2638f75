// `popcheck step`: where its session and its lines come from.
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/settings.hpp"
#include "apps/cli/signals.hpp"
#include "apps/cli/step_shell.hpp"
#include "output/formats/trace_json.hpp"
#include "output/page/html.hpp"
#include "output/words/summary.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/line_reader.hpp"
#include "support/text.hpp"

namespace popcheck::cli {
namespace {

std::unique_ptr<Session> begin_session(const Arguments& arguments, Outputs& outputs) {
  if (arguments.from.empty()) {
    if (arguments.subject.empty()) throw InputError("give a model, or '--from TRACE'");
    const CheckOptions options = check_options(arguments);
    return std::make_unique<Session>(load_model(arguments, options.fairness, outputs), options);
  }
  try {
    return std::make_unique<Session>(*load_trace(arguments, arguments.from, arguments.subject, outputs),
                                     arguments.properties);
  } catch (const Rejection& rejection) {
    throw InputError(fmt::format("the trace '{}' is not valid: at {}", arguments.from, rejection.what()));
  }
}

// A mistake costs nothing, and nor does a limit: those are for each command, so that thinking takes no time.
void converse(StepShell& shell, const Arguments& arguments, Outputs& outputs) {
  const limits::Scope unlimited({});
  LineReader input(interrupted());
  outputs.print("Type 'help' for the commands.\n");
  for (bool goes_on = true; goes_on;) {
    outputs.print(shell.is_asking() ? "which? " : "> ");
    try {
      const std::optional<std::string> line = input.next();
      if (!line) return;
      within_limits(arguments, [&](Budget&) { goes_on = shell.run(*line); });
    } catch (const std::runtime_error& error) {
      if (interrupted()) throw GaveUp(Cause::Interrupt, "interrupted");
      complain(error.what());
    }
  }
}

// Each line is echoed, so that the output reads as a session. What was one line may have been several, ended
// by CR.
void follow_script(StepShell& shell, Outputs& outputs) {
  LineReader input(interrupted());
  std::size_t number = 1;
  try {
    for (std::optional<std::string> text; (text = input.next());) {
      if (text->ends_with('\n')) text->pop_back();
      for (const std::string& line : split(*text, '\n')) {
        if (!trim(line).empty()) outputs.print(outputs.style().dim("> " + line) + "\n");
        if (!shell.run(line)) return;
        ++number;
      }
    }
    --number;
    if (shell.is_asking()) throw InputError("the input ends before an outcome is chosen");
  } catch (const InputError& error) {
    Diagnostic cause = error.diagnostic();
    if (cause.at) cause = {.message = "this cannot be done, because of", .notes = {cause}};
    cause.message = fmt::format("line {}: {}", number, cause.message);
    throw InputError(std::move(cause));
  } catch (const GaveUp& obstacle) {
    throw GaveUp(obstacle.cause(), fmt::format("line {}: {}", number, obstacle.what()));
  }
}

int hold_session(Session& session, const Arguments& arguments, Outputs& outputs) {
  const Trace& trace = session.trace();
  outputs.print(
      outputs.style().bold(describe_system(System::of(session.model(), trace.fairness, trace.start))) + "\n");
  StepShell shell(session, outputs, arguments.lens);
  const std::optional<GaveUp> obstacle = limits::attempt([&] {
    shell.greet();
    isatty(STDIN_FILENO) != 0 ? converse(shell, arguments, outputs) : follow_script(shell, outputs);
  });
  if (obstacle)
    complain(fmt::format("popcheck: the session ends after {}: {}", counted(trace.steps.size(), "step"),
                         obstacle->what()));

  const limits::Scope unlimited({});
  outputs.add_script(shell.moves());
  outputs.write_json([&] { return trace_json(*session.evidence()); });
  outputs.write_page([&] { return trace_page(*session.evidence(), arguments.lens); });
  if (!arguments.tikz.empty()) outputs.write_figure(session.evidence().get());
  return obstacle ? kUndecided : kHolds;
}

}  // namespace

int run_step(const Arguments& arguments, Outputs& outputs) {
  Arguments waiting = arguments;
  waiting.quiet = true;  // waiting for a line is no progress
  int code = kUndecided;
  within_limits(
      waiting, [&](Budget&) { code = hold_session(*begin_session(arguments, outputs), arguments, outputs); });
  return code;
}

}  // namespace popcheck::cli
