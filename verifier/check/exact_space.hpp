#pragma once

#include <memory>

#include "engines/envelope/envelope.hpp"
#include "engines/exact/exact.hpp"

namespace popcheck {

/// A space that has every execution and no other, not yet explored: the exact engine under cover times, and
/// else the graph of configurations. Throws GaveUp if the age automaton has more than `max_rows`.
inline std::unique_ptr<Space> exact_space(Protocol& protocol, double max_rows) {
  if (!protocol.has_ages()) return std::make_unique<Envelope>(protocol, protocol.symmetry());
  return std::make_unique<Exact>(protocol, protocol.symmetry(), max_rows);
}

}  // namespace popcheck
