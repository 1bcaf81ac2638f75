#include "report/schedule_report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "report/terminal.hpp"
#include "schedule/automaton.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {

ScheduleReport examine_cover(const std::vector<int>& cover) {
  constexpr double kMaxRows = 600'000;
  const CoverTimes times(cover);
  ScheduleReport report{cover, {}, std::nullopt};
  if (const auto obstacle = limits::attempt([&] { report.found = examine(times); }))
    report.found.reason = *obstacle;
  if (report.found.acceptable == false) report.automaton_states = 0;
  if (report.found.acceptable == true) {
    const Symmetry symmetry = times.agents() == 2 ? Symmetry::none(2) : Symmetry(cover);
    limits::attempt([&] { report.automaton_states = AgeAutomaton(times, symmetry, kMaxRows).states(); });
  }
  return report;
}

std::string schedule_text(const ScheduleReport& report) {
  const auto& [acceptable, period, reason] = report.found;
  const std::string vector = show_cover(report.cover);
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
  if (report.automaton_states)
    text += fmt::format("The age automaton has {}.\n", counted(*report.automaton_states, "state"));
  return text;
}

Json schedule_json(const ScheduleReport& report) {
  const auto& [acceptable, period, reason] = report.found;
  Json meetings;
  for (const auto& [a, b] : period) meetings.push_back({a, b});
  return {{"schema", kSchema},
          {"cover", report.cover},
          {"acceptable", acceptable ? Json(*acceptable) : Json()},
          {"reason", reason},
          {"automaton_states", report.automaton_states ? Json(*report.automaton_states) : Json()},
          {"schedule", std::move(meetings)}};
}

}  // namespace popcheck
