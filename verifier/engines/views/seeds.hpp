// From every configuration to a few, of which every fair cycle passes one.
#pragma once

#include "system/protocol/universe.hpp"

namespace popcheck::views {

/// The universe must have been surveyed, with no fault. Throws GaveUp where views do not apply, leave more
/// than `most` seeds, or take more than `work` steps of a view.
Starts find_seeds(Protocol& protocol, Universe& universe, std::size_t most, double work);

}  // namespace popcheck::views
