#pragma once

#include "engines/exact/matrix.hpp"
#include "engines/space/space.hpp"

namespace popcheck {

/// The states of the set that such a cycle inside it reaches; backward, those that reach one.
Set cycle_hull(const Space& space, Matrix& matrix, Set set, const Acceptance& accepted, Direction direction);

}  // namespace popcheck
