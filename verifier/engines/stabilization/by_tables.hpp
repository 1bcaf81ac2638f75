// The stabilization time of a small population whose steps are local, however many local states it has.
#pragma once

#include "engines/stabilization/unrest.hpp"
#include "system/protocol/universe.hpp"

namespace popcheck {

/// For a protocol that StepTables suit, and that has no faults.
Slowest slowest_by_tables(Protocol& protocol, Universe& universe, const Unrest& unrest);

}  // namespace popcheck
