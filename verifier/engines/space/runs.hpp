// Counting steps along runs.
#pragma once

#include <optional>
#include <vector>

#include "engines/space/route.hpp"

namespace popcheck {

struct Runs {
  std::optional<Value> figure;
  /// If they were asked for: one for each counted step, and then one more that does not cross. A leg may lack
  /// the states that lie on no run with the figure.
  std::vector<Leg> legs;
};

/// The most counted steps in a run of steps that start in `region`; no figure if there is no most.
Runs longest_run(Space& space, const Set& region, const SharedSteps& counted, bool keep_legs);

/// The fewest in a run that enters `region` and leaves it, if there is one. Its last leg crosses out.
Runs shortest_complete_run(Space& space, const Set& region, const SharedSteps& counted, bool keep_legs);

}  // namespace popcheck
