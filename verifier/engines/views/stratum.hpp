// A part of the base station's local graph in which a fair cycle may stay.
#pragma once

#include "engines/space/acceptance.hpp"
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

/// For each state of the stratum, the local states that a mobile agent may have beside it on an accepted
/// cycle that stays there, in which all must meet. This takes views of one agent, without ages.
std::vector<Mask> sift(LocalSteps& steps, const LocalSpace& space, const Stratum& stratum,
                       const Mask& mobiles, const Acceptance& accepted);

}  // namespace popcheck::views
