#pragma once

#include "engines/packed/levels.hpp"
#include "engines/space/graph.hpp"

namespace popcheck {

/// Gives the graph the edges among explored nodes in which every agent is set apart. See Envelope::Settings.
void add_packed_edges(Levels& levels, bool keeps_idle_meetings, Graph& graph);

}  // namespace popcheck
