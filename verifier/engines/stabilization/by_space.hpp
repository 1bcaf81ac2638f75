// The stabilization time in an engine's space. This suits any model, and uses its symmetry.
#pragma once

#include "engines/space/space.hpp"
#include "engines/stabilization/unrest.hpp"

namespace popcheck {

/// The space is exact, and starts from every configuration.
Slowest slowest_in(Space& space, const Unrest& unrest);

}  // namespace popcheck
