// A start for a population that is too large to be put together agent by agent.
#pragma once

#include "support/function_ref.hpp"
#include "support/random.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck {

/// Visits, in a random order, the configurations that satisfy every `init` and have the mobile agents sorted
/// by their states, until `visit` returns false. The base station, if there is one, takes one of `base`, and
/// every other agent one of `mobile`. Throws GaveUp if that takes too long.
void for_each_counted_start(Protocol& protocol, std::span<const LocalId> base,
                            std::span<const LocalId> mobile, Random& random,
                            FunctionRef<bool(const Configuration&)> visit);

}  // namespace popcheck
