#pragma once

#include <set>
#include <tuple>

#include "check/check.hpp"

namespace popcheck {

/// The configurations that are reached, or those of the core, and the steps that change something.
struct ConfigurationGraph {
  std::vector<Snapshot> configurations;  // sorted
  std::set<std::size_t> initial;
  /// From, to, and a Step's action, first and second.
  std::set<std::tuple<std::size_t, std::size_t, int, int, int>> steps;
};

/// On concrete agents. Throws GaveUp if it is too large to draw.
ConfigurationGraph configuration_graph(const std::shared_ptr<const Model>& model,
                                       const CheckOptions& options);

}  // namespace popcheck
