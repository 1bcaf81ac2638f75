#pragma once

#include <optional>
#include <string>

#include "report/json.hpp"
#include "schedule/periodic.hpp"

namespace popcheck {

struct ScheduleReport {
  std::vector<int> cover;
  Acceptability found;
  std::optional<std::uint64_t> automaton_states;  // without dead ends or symmetry, where it is quick to build
};

ScheduleReport examine_cover(const std::vector<int>& cover);
std::string schedule_text(const ScheduleReport& report);
Json schedule_json(const ScheduleReport& report);

}  // namespace popcheck
