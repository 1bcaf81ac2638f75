#pragma once

#include "engines/space/route.hpp"

namespace popcheck {

/// Extends a path that ends in `component` with a loop inside it, back to the same state on the same agents.
void add_loop(Space& space, Path& path, const Set& component, const Acceptance& accepted);

}  // namespace popcheck
