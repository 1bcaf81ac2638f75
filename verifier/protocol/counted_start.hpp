// A start for a population that is too large to be put together agent by agent.
#pragma once

#include <optional>

#include "protocol/protocol.hpp"
#include "support/random.hpp"

namespace popcheck {

/// A configuration that satisfies every `init`, with the mobile agents sorted by their states; nothing if
/// there is none. The base station, if there is one, takes one of `base`, and every other agent one of
/// `mobile`.
std::optional<Configuration> counted_start(Protocol& protocol, std::span<const LocalId> base,
                                           std::span<const LocalId> mobile, Random& random);

}  // namespace popcheck
