// Decides what needs no edges, where there are no ages: it looks at each configuration and each step once.
#pragma once

#include "engines/space/space.hpp"
#include "kernel/replay.hpp"

namespace popcheck {

/// Invariants, no_errors, and `reachable` with no arguments.
bool can_scan(const Property* property);

/// Under global fairness, with no action that is not fair, an execution ends in a component that no step
/// leaves, and is everywhere in it again and again. So a scan can also prove `eventually always` and `always
/// eventually`, though it has no loop to show for one that fails.
bool can_scan_end(const Protocol& protocol, const Property* property);

struct Scanned {
  Counts counts;
  std::vector<std::vector<const Premise*>> unmet;  // for each property
  std::vector<bool> fails_in_the_end;              // likewise
};

/// As soon as a property has a violation or a witness, `found` gets its place in the list and a shortest
/// trace. `result` is set at the end.
Exploration scan(Protocol& protocol, const Starts& starts, std::vector<const Property*> properties,
                 std::function<void(std::size_t, std::shared_ptr<const Evidence>)> found, Scanned& result);

}  // namespace popcheck
