#include "output/text/study_text.hpp"

#include "output/text/trace_text.hpp"
#include "output/words/impossibility_story.hpp"
#include "output/words/story.hpp"
#include "output/words/summary.hpp"
#include "support/text.hpp"
#include "system/schedule/cover_text.hpp"

namespace popcheck {

std::string schedule_text(const CoverStudy& study) {
  const auto& [acceptable, period, reason] = study.found;
  const std::string vector = show_cover(study.cover);
  if (!acceptable) return wrapped(fmt::format("Whether {} is acceptable is not known: {}.", vector, reason));
  if (!*acceptable)
    return fmt::format("{} is not acceptable: no schedule exists that keeps these cover times.\n", vector) +
           wrapped("That is because " + reason + ".");
  std::string text = vector + " is acceptable.\n";
  if (period.empty()) return text + wrapped("No schedule was found, but there is one: " + reason + ".");
  std::vector<std::string> meetings;
  for (const auto& [a, b] : period) meetings.push_back(fmt::format("{}-{}", a, b));
  text += fmt::format("Repeat {} for ever; agents are numbered from 0:\n",
                      period.size() == 1 ? "this meeting" : "these " + counted(period.size(), "meeting"));
  text += wrapped(join(meetings, " "), "  ");
  if (study.automaton_states)
    text += fmt::format("The age automaton has {}.\n", counted(*study.automaton_states, "state"));
  if (!study.limits.empty()) text += "A limit was reached before the age automaton could be counted.\n";
  return text;
}

std::string impossibility_text(const Construction& construction, const Style& style, const Lens& lens) {
  std::string text;
  if (construction.outcome == Construction::Outcome::PremiseFails)
    text = check_text(construction.premise, style, lens) + "\n";
  if (construction.outcome == Construction::Outcome::Constructed) {
    Captions captions{{construction.large->trace().core_loop->first, "this is C'"},
                      {construction.lift_begin, "C' again; from here on it is e, lifted from S1"}};
    if (construction.creation)
      captions.emplace(construction.lift_begin + *construction.creation,
                       "e1 ends; the next step creates a token");
    text = style.bold(describe_system(system_of(*construction.large))) + "\n\n" +
           trace_text(*construction.large, style, lens, std::move(captions)) + "\n";
  }
  text += style.bold("Theorem 2 of Beauquier and Burman, for " + construction.premise.system.model) + "\n";
  for (const std::string& paragraph : impossibility_story(construction)) text += "\n" + wrapped(paragraph);
  return text;
}

std::string comparison_trace(const Comparison& comparison, const Style& style, const Lens& lens) {
  return comparison.evidence ? style.bold(heading_of(*comparison.evidence)) + "\n" +
                                   trace_text(*comparison.evidence, style, lens)
                             : "";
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

}  // namespace popcheck
