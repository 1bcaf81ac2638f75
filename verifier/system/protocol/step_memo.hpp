// A condition on steps is asked of every edge of a graph, but reads so few slots that most edges look alike
// to it. So its answers are remembered by the agents' faces.
#pragma once

#include <span>
#include <unordered_map>

#include "support/caches.hpp"
#include "system/protocol/faces.hpp"

namespace popcheck {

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
