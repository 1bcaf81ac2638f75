// Self-stabilization in the paper's sense: that a property holds from the starts, at zero ages.
#pragma once

#include "check/case.hpp"

namespace popcheck {

/// Whether it would add something to ask a space that starts from the seeds.
bool wants_proof_from_seeds(const Case& one, const Task& task);

/// Marks the tasks whose verdicts say as much by themselves.
void mark_implied(Case& one);

/// Marks each `reachable` that holds, if a random execution finds its witness from every start.
void mark_reachable(Case& one, const std::vector<Pair>& period);

}  // namespace popcheck
