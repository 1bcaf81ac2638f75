// `popcheck step`: where its session and its lines come from.
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "apps/cli/console.hpp"
#include "apps/cli/program.hpp"
#include "apps/cli/signals.hpp"
#include "apps/cli/step_shell.hpp"
#include "output/formats/trace_json.hpp"
#include "output/page/html.hpp"
#include "output/words/summary.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck::cli {
namespace {

std::unique_ptr<Session> begin_session(const Query& query, Outputs& outputs) {
  if (query.from.empty()) {
    if (query.subject.empty()) throw InputError("give a model, or '--from TRACE'");
    return std::make_unique<Session>(load_model(query, outputs), query.options);
  }
  try {
    return std::make_unique<Session>(*load_trace(query.from, query.subject, query.lens, outputs),
                                     query.options.properties);
  } catch (const Rejection& rejection) {
    throw InputError("the trace '{}' is not valid: at {}", query.from, rejection.what());
  }
}

// A mistake costs nothing, and nor does a limit: those are for each command, so that thinking takes no time.
void converse(StepShell& shell, const Query& query, Outputs& outputs) {
  const limits::Scope unlimited({});
  LineReader input(interrupted());
  outputs.print("Type 'help' for the commands.\n");
  for (bool goes_on = true; goes_on;) {
    outputs.print(shell.is_asking() ? "which? " : "> ");
    try {
      const std::optional<std::string> line = input.next();
      if (!line) return;
      within_limits(query.limits, [&](Budget&) { goes_on = shell.run(*line); });
    } catch (const std::runtime_error& error) {
      if (interrupted()) throw GaveUp(Cause::Interrupt, "interrupted");
      complain(error.what());
    }
  }
}

// Each line is echoed, so that the output reads as a session. One line may be several, ended by CR.
void follow_script(StepShell& shell, Outputs& outputs) {
  LineReader input(interrupted());
  std::size_t number = 1;
  try {
    for (std::optional<std::string> text; (text = input.next());) {
      if (text->ends_with('\n')) text->pop_back();
      for (const std::string& line : split(*text, '\n')) {
        if (!trim(line).empty()) outputs.print(outputs.style.dim("> " + line) + "\n");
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
    throw GaveUp(obstacle.cause(), "line {}: {}", number, obstacle.what());
  }
}

Report hold_session(Session& session, const Query& query, Outputs& outputs) {
  const Trace& trace = session.trace();
  outputs.print(
      outputs.style.bold(describe_system(System::of(session.model(), trace.fairness, trace.start))) + "\n");
  StepShell shell(session, outputs, query.lens);
  const std::optional<GaveUp> obstacle = limits::attempt([&] {
    shell.greet();
    isatty(STDIN_FILENO) != 0 ? converse(shell, query, outputs) : follow_script(shell, outputs);
  });
  if (obstacle)
    complain(fmt::format("popcheck: the session ends after {}: {}", counted(trace.steps.size(), "step"),
                         obstacle->what()));

  const limits::Scope unlimited({});
  std::string script;
  for (const std::string& line : shell.moves()) script += " " + shell_word(line);
  outputs.provenance.command = fmt::format("printf '%s\\n'{} | {}", script, outputs.provenance.command);
  const auto evidence = query.outputs.empty() ? nullptr : session.evidence();
  return {.code = obstacle ? kUndecided : kHolds,
          .json = [evidence] { return trace_json(*evidence); },
          .page = [&, evidence] { return trace_page(*evidence, query.lens); },
          .files = {{"--tikz", [&, evidence] { return figure_of(evidence.get(), query.lens, outputs); }}}};
}

}  // namespace

Report run_step(const Query& query, Client& client) {
  auto& outputs = dynamic_cast<Outputs&>(client);
  Budget::Settings waiting = query.limits;
  waiting.on_progress = nullptr;  // waiting for a line is no progress
  Report report;
  within_limits(waiting,
                [&](Budget&) { report = hold_session(*begin_session(query, outputs), query, outputs); });
  return report;
}

}  // namespace popcheck::cli
