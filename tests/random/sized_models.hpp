// Random models for every population: their ranges and rules read `n` and the cover times.
#pragma once

#include "generator.hpp"

namespace popcheck::testing {

/// It has the one property `p`, and the param `bias`, which changes its rules. Some have a part that comes
/// alive only in a large population; the setup then has that population.
RandomCase random_case_for_proofs(std::uint64_t seed);

}  // namespace popcheck::testing
