// The plain evaluator: a walk of the tree, written to be read. Replay and constants use it. The engines run
// bytecode instead, and the tests compare the two.
#pragma once

#include <span>
#include <vector>

#include "model/scene.hpp"

namespace popcheck {

/// One thread at a time.
class Evaluator {
 public:
  explicit Evaluator(const Model& model);

  /// Starts a step or a test.
  void begin(const Scene& scene);
  void set(int slot, Value value) { frame_[slot] = value; }
  void set(const std::vector<Parameter>& parameters, std::span<const Value> arguments);
  Value local(int slot) const { return frame_[slot]; }

  /// May throw Fault.
  Value run(const Node& code);
  bool another_way() { return ways_.another_way(); }

 private:
  Value statement(const Node& node);
  Value store(const Node& node);
  Value checked(const Node& node);
  Value arithmetic(const Node& node);
  Value sum(const Node& node);
  Value choice(const Node& node);
  template <class Visit>
  bool for_each(std::span<const Binding> bindings, const Visit& visit);

  const Model& model_;
  Scene scene_;
  std::vector<Value> frame_;
  Ways ways_;
  Value clock_ = 0;
  Value epoch_ = 1;  // counts the calls of begin()
};

}  // namespace popcheck
