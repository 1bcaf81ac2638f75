// The chances of a meeting's outcomes as the manual defines them, by the plain evaluator.
#pragma once

#include <map>

#include "generator.hpp"
#include "kernel/semantics.hpp"

namespace popcheck::testing {

/// The meeting must have no fault.
std::map<Snapshot, double> chances_after(const Model& model, const Snapshot& before, const Step& meeting);

/// With no action and no property, under the random scheduler, and with a rule whose choices often coincide.
RandomCase with_choices(RandomCase random, std::uint64_t seed);

}  // namespace popcheck::testing
