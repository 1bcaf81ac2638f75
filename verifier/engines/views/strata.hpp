// Parts of the base station's local graph in which a fair cycle may stay, and ways to take them apart.
#pragma once

#include "engines/space/space.hpp"
#include "engines/views/local_steps.hpp"
#include "system/protocol/local_sweep.hpp"

namespace popcheck::views {

/// States of the base station, by their numbers in its LocalSpace, in order.
using Stratum = std::vector<std::uint32_t>;

/// The state's place in the stratum, or kNoVertex.
inline std::uint32_t place_in(const Stratum& stratum, std::uint32_t number) {
  const auto found = std::ranges::lower_bound(stratum, number);
  return found != stratum.end() && *found == number ? static_cast<std::uint32_t>(found - stratum.begin())
                                                    : kNoVertex;
}

/// Some states of a stratum, and the strata of the cycles that avoid them.
struct Cut {
  Stratum states;
  std::vector<Stratum> rest;
};

class Strata {
 public:
  Strata(LocalSteps& steps, const LocalSpace& space, const Digraph& graph)
      : steps_(steps), space_(space), graph_(graph) {}

  /// The components that have a cycle.
  std::vector<Stratum> of_all() const;
  std::vector<Stratum> among(const Stratum& states);
  /// One to three, the most promising first.
  std::vector<Cut> cuts(const Stratum& stratum, bool prefers_wide);

 private:
  Digraph inside(const Stratum& states);
  Cut cut_at(const Stratum& stratum, const Digraph& part, const Bits& places);

  LocalSteps& steps_;
  const LocalSpace& space_;
  const Digraph& graph_;
  std::vector<std::uint32_t> place_ = std::vector(graph_.size(), kNoVertex);  // only within inside()
};

/// In sift.cpp: for each state of it, the local states that a mobile agent may have beside it on an
/// accepted cycle that stays there, in which all must meet. This takes views of one agent, without ages.
std::vector<Mask> sift(LocalSteps& steps, const LocalSpace& space, const Stratum& stratum,
                       const Mask& mobiles, const Acceptance& accepted);

}  // namespace popcheck::views
