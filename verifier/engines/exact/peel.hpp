#pragma once

#include "engines/exact/matrix.hpp"

namespace popcheck {

/// Removes, until there are none, the states with no neighbour in the set in the direction `toward`. An
/// action that changes nothing makes a state its own neighbour only if `idle_actions_count`.
Set peel(Matrix& matrix, const Set& set, Direction toward, bool idle_actions_count);

}  // namespace popcheck
