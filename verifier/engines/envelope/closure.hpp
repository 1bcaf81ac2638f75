// Cycles under global fairness. That is about configurations, so in a product a cycle may have them in any of
// their phases.
#pragma once

#include "engines/space/space.hpp"

namespace popcheck {

/// The strongly connected components of `within` that no edge leaves, but for those with a fault.
Bits bottom_nodes(const Graph& graph, const Bits& within);

/// Drops the nodes whose configuration can be forced to one that their component lacks, or that goes. Returns
/// whether there were any.
bool drop_strays(const Space& space, const Acceptance& accepted, const std::vector<std::uint32_t>& component,
                 Bits& nodes);

/// Under symmetry a component may have each orbit, and yet not each configuration. It surely has if each of
/// its nodes can follow every forced step by a `live` edge. Where one is in doubt, this drops it if another
/// will do, and else throws NeedsAgentsApart.
void keep_certain(const Space& space, const Acceptance& accepted, const std::vector<std::uint32_t>& component,
                  const EdgeMask& live, Bits& nodes);

}  // namespace popcheck
