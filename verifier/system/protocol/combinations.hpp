// The ways to give every agent one of its candidate local states.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/semantics.hpp"
#include "support/function_ref.hpp"
#include "system/schedule/symmetry.hpp"

namespace popcheck {

struct Combinations {
  const Model& model;
  /// For each agent. Agents of one class that share a list are not told apart.
  std::vector<const Candidates*> candidates;
  Symmetry symmetry;
  /// A combination is passed over if these cannot all be true of it. One that is visited may still fail them.
  std::span<const Node* const> conditions;
  /// If the caller keeps what it is shown: what to call that, in case it does not fit in memory.
  std::string kept_as;

  /// `visit` gets each agent's place in its list, and returns whether to go on. Agents are added one at a
  /// time, and the conditions are tried as they are, so the cost follows the combinations that come close.
  void for_each(FunctionRef<bool(std::span<const std::size_t>)> visit) const;
};

/// A StartSearch, for replay.
void search_for_start(const Model& model, const std::vector<const Candidates*>& candidates,
                      FunctionRef<bool(std::span<const std::size_t>)> visit);

}  // namespace popcheck
