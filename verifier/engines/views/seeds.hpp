// From every configuration to a few, of which every fair cycle passes one.
#pragma once

#include "engines/space/space.hpp"
#include "engines/views/local_steps.hpp"
#include "system/protocol/local_sweep.hpp"
#include "system/protocol/universe.hpp"

namespace popcheck::views {

/// Where a fair cycle may stay: states of the base station, by their numbers in its LocalSpace, in order.
using Stratum = std::vector<std::uint32_t>;

/// The state's place in the stratum, or kNoVertex.
inline std::uint32_t place_in(const Stratum& stratum, std::uint32_t number) {
  const auto found = std::ranges::lower_bound(stratum, number);
  return found != stratum.end() && *found == number ? static_cast<std::uint32_t>(found - stratum.begin())
                                                    : kNoVertex;
}

/// In stratum.cpp: for each state of it, the local states that a mobile agent may have beside it on an
/// accepted cycle that stays there, in which all must meet. This takes views of one agent, without ages.
std::vector<Mask> sift(LocalSteps& steps, const LocalSpace& space, const Stratum& stratum,
                       const Mask& mobiles, const Acceptance& accepted);

/// The universe must have been surveyed, with no fault. Throws GaveUp where views do not apply, leave more
/// than `most` seeds, or take more than `work` steps of a view.
Starts find_seeds(Protocol& protocol, Universe& universe, std::size_t most, double work);

}  // namespace popcheck::views
