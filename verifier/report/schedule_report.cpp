#include "report/schedule_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/terminal.hpp"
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
  return text;
}

Json schedule_json(const CoverStudy& study) {
  const auto& [acceptable, period, reason] = study.found;
  Json meetings;
  for (const auto& [a, b] : period) meetings.push_back({a, b});
  return {{"schema", kSchema},
          {"cover", study.cover},
          {"acceptable", acceptable ? Json(*acceptable) : Json()},
          {"reason", reason},
          {"automaton_states", study.automaton_states ? Json(*study.automaton_states) : Json()},
          {"schedule", std::move(meetings)}};
}

}  // namespace popcheck
