#pragma once

#include "engines/envelope/multisets.hpp"
#include "engines/space/space.hpp"

namespace popcheck {

struct Components {
  Set states;                         // with the ages that they have on such cycles
  std::vector<std::uint32_t> number;  // of each one's component, by node
};

/// The strongly connected parts of a set that have such cycles.
Components find_components(const Protocol& protocol, const Multisets& nodes, Graph& graph, const Set& set,
                           const Acceptance& accepted);

}  // namespace popcheck
