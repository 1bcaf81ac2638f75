#include "report/gate_report.hpp"

#include <fmt/format.h>

#include "report/story.hpp"
#include "report/summary.hpp"
#include "report/trace_text.hpp"
#include "support/text.hpp"

namespace popcheck {

std::string comparison_trace(const Comparison& comparison, const Style& style, const Lens& lens) {
  return comparison.evidence ? style.bold(heading_of(*comparison.evidence)) + "\n" +
                                   trace_text(*comparison.evidence, style, lens)
                             : "";
}

std::string_view status_word(Status status) {
  return status == Status::Passed ? "passed" : (status == Status::Failed ? "failed" : "undecided");
}

std::string describe_case(const GateCase& gate_case) {
  std::vector<std::string> parts = describe_options(gate_case.options);
  parts.insert(parts.begin(), describe_system(System::of(*gate_case.model, gate_case.options.fairness,
                                                         gate_case.options.start)));
  return (gate_case.is_impossibility ? "impossibility for " : "") + join(parts, ", ");
}

std::string gate_text(const GateOutcome& outcome, const Style& style) {
  const Status status = outcome.status();
  const Verdict colour = status == Status::Passed
                             ? Verdict::Holds
                             : (status == Status::Failed ? Verdict::Violated : Verdict::Inconclusive);
  std::string text =
      fmt::format("{} {} {}\n", style.verdict(colour, fmt::format("{:<9}", status_word(status))),
                  printable(outcome.gate_case.name), style.dim(fmt::format("({:.2f} s)", outcome.seconds)));
  if (status != Status::Passed) text += "  " + style.dim(describe_case(outcome.gate_case)) + "\n";
  for (const Comparison& comparison : outcome.comparisons) {
    if (comparison.status == Status::Passed) continue;
    text += fmt::format("  {}: {}\n{}", comparison.subject, printable_lines(comparison.message),
                        comparison_trace(comparison, style, outcome.gate_case.lens));
  }
  if (const auto note = note_on_limits(outcome.limits)) text += wrapped("Note: " + *note + ".", "  ");
  return text + warnings_text(outcome.warnings, style, "  ");
}

std::string gate_summary(const std::vector<GateOutcome>& outcomes) {
  const auto count = [&](Status status) {
    return std::ranges::count(outcomes, status, &GateOutcome::status);
  };
  return fmt::format("{}: {} passed, {} failed, {} undecided.", counted(outcomes.size(), "check"),
                     count(Status::Passed), count(Status::Failed), count(Status::Undecided));
}

}  // namespace popcheck
