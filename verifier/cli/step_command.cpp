// `popcheck step`: where its session and its lines come from.
#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/settings.hpp"
#include "cli/signals.hpp"
#include "cli/step_shell.hpp"
#include "formats/trace_json.hpp"
#include "report/html.hpp"
#include "report/summary.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace popcheck::cli {
namespace {

constexpr std::streamsize kMaxLine = 1 << 16;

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

// Nothing at the end of the input.
std::optional<std::string> read_line() {
  std::string line(kMaxLine, '\0');
  std::cin.getline(line.data(), kMaxLine);
  if (std::cin.gcount() == 0) return std::nullopt;
  if (std::cin.fail()) throw InputError("the line is too long");
  line.resize(std::cin.gcount() - (std::cin.eof() ? 0 : 1));
  return normalize_text(line, "standard input");
}

// A mistake costs nothing.
void converse(StepShell& shell, Outputs& outputs) {
  outputs.print("Type 'help' for the commands.\n");
  for (bool goes_on = true; goes_on && std::cin;) {
    outputs.print(shell.is_asking() ? "which? " : "> ");
    try {
      const std::optional<std::string> line = read_line();
      goes_on = line && shell.run(*line);
    } catch (const std::runtime_error& error) {
      complain(error.what());
    }
  }
}

// Each line is echoed, so that the output reads as a session. What was one line may have been several, ended
// by CR.
void follow_script(StepShell& shell, Outputs& outputs) {
  std::size_t number = 1;
  try {
    for (std::optional<std::string> text; (text = read_line());) {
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
  }
}

}  // namespace

int run_step(const Arguments& arguments, Outputs& outputs) {
  restore_signals();  // it waits for input nearly all the time, and has nothing to finish
  const std::unique_ptr<Session> session = begin_session(arguments, outputs);
  const Trace& trace = session->trace();
  outputs.print(
      outputs.style().bold(describe_system(System::of(session->model(), trace.fairness, trace.start))) +
      "\n");
  StepShell shell(*session, outputs, arguments.lens);
  shell.greet();
  isatty(STDIN_FILENO) != 0 ? converse(shell, outputs) : follow_script(shell, outputs);

  outputs.write(arguments.json, [&] { return to_text(trace_json(*session->evidence())); });
  outputs.write(arguments.html, [&] { return trace_html(*session->evidence(), arguments.lens); });
  if (!arguments.tikz.empty()) outputs.write_figure(session->evidence().get());
  return kHolds;
}

}  // namespace popcheck::cli
