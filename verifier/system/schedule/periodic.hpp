// Infinite schedules for given cover times, found without the age automaton. This is pinwheel scheduling.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernel/topology.hpp"

namespace popcheck {

struct Acceptability {
  std::optional<bool> acceptable;  // not set if the search gave up
  /// Repeated for ever, it keeps the cover times. It may be missing for a huge vector.
  std::vector<Pair> period;
  std::string reason;
};

Acceptability examine(const Topology& topology);

/// What examine() would say, where the deadlines' shares of all meetings decide it. It lists no pairs.
std::optional<bool> acceptable_by_density(std::vector<int> cover);

/// A way to go on for ever from these ages, if one is found.
std::optional<Schedule> continue_from(const Topology& topology, const Ages& ages);

/// Whether repeating `period` for ever keeps the cover times, starting from these ages.
bool keeps_cover_times(const Topology& topology, const std::vector<Pair>& period, const Ages& ages);

}  // namespace popcheck
