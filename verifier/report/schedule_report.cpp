#include "report/schedule_report.hpp"

#include <fmt/format.h>

#include "report/terminal.hpp"
#include "schedule/cover_text.hpp"
#include "support/text.hpp"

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

}  // namespace popcheck
