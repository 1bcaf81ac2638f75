// What the ways to list or draw initial configurations share.
#pragma once

#include <map>

#include "system/protocol/combinations.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck {

using StateLists = std::vector<const std::vector<LocalId>*>;  // one for each agent

/// Each agent's declared initial states. Agents that have the same share a list.
class InitialStates {
 public:
  explicit InitialStates(Protocol& protocol);
  InitialStates(const InitialStates&) = delete;
  InitialStates& operator=(const InitialStates&) = delete;

  const StateLists& lists() const { return lists_; }
  void change(FunctionRef<void(std::vector<LocalId>&)> one_list);

 private:
  std::map<LocalState, std::vector<LocalId>> shared_;
  StateLists lists_;
};

bool has_ranked_stamps(const Protocol& protocol, const Configuration& configuration);

/// Visits those whose stamps are ranks, until `visit` returns false. It fills in the candidates.
void combine(Protocol& protocol, const StateLists& lists, Combinations combinations,
             FunctionRef<bool(const Configuration&)> visit);

[[noreturn]] void no_start(const Model& model);

}  // namespace popcheck
