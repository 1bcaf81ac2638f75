// Decides what needs no edges, where there are no ages: it looks at each configuration and each step once.
#pragma once

#include "engines/space/space.hpp"
#include "kernel/replay.hpp"

namespace popcheck {

/// Invariants, no_errors, and `reachable` with no arguments.
bool can_scan(const Property* property);

struct Scanned {
  Counts counts;
  std::vector<std::vector<const Premise*>> unmet;  // for each property
};

/// As soon as a property has a violation or a witness, `found` gets its place in the list and a shortest
/// trace. `result` is set at the end.
Exploration scan(Protocol& protocol, const Starts& starts, std::vector<const Property*> properties,
                 std::function<void(std::size_t, std::shared_ptr<const Evidence>)> found, Scanned& result);

}  // namespace popcheck
