#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "kernel/semantics.hpp"

namespace popcheck {

class Protocol;

/// A face is what some code can see of a local state: the slots that it reads. For one thread.
class Faces {
 public:
  Faces(const Protocol& protocol, std::vector<int> slots);

  /// Faces are numbered from 0. Only those of agents in one place may be compared.
  std::uint32_t of(std::uint32_t state) {
    return state < by_state_.size() && by_state_[state] != 0 ? by_state_[state] - 1 : add(state);
  }

 private:
  std::uint32_t add(std::uint32_t state);

  const Protocol& protocol_;
  std::vector<int> slots_;
  std::map<LocalState, std::uint32_t> numbers_;
  std::vector<std::uint32_t> by_state_;  // one more than its face's number, or 0
};

}  // namespace popcheck
