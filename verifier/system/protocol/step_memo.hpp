#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "kernel/semantics.hpp"
#include "support/caches.hpp"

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

// A condition on steps is asked of every edge of a graph, but reads so few slots that most edges look alike
// to it. So its answers are remembered by the agents' faces.

struct Condition;

/// For one thread. It serves one condition at a time, once that has been asked many times in a row.
class StepMemo {
 public:
  struct Entry {
    std::uint64_t faces = 0;
    std::uint64_t step : 62 = 0;
    bool is_known : 1 = false;
    bool holds : 1 = false;
  };

  explicit StepMemo(const Protocol& protocol) : protocol_(protocol) {}

  /// Where the answer is, or is to be put before the next call. Null if it will not be kept.
  Entry* find(const Condition& condition, std::span<const std::uint32_t> before, const Step& step,
              std::span<const std::uint32_t> after);

 private:
  struct Reader {
    Faces faces;
    bool tells_steps_apart;  // by who takes part
  };

  void begin(const Condition& condition);

  const Protocol& protocol_;
  std::unordered_map<const Node*, Reader> readers_;
  const Node* code_ = nullptr;
  std::vector<Value> arguments_;
  std::uint64_t in_a_row_ = 0;
  Reader* reader_ = nullptr;  // null while it does not serve
  unsigned face_bits_ = 0;
  std::uint64_t misses_ = 0;
  Memo<Entry> table_;
};

}  // namespace popcheck
