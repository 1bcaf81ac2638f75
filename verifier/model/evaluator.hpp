#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace popcheck {

/// A meeting of two agents, or an action of one.
struct Step {
  static constexpr int kMeeting = -1;
  int first = 0;
  int second = 0;  // an action repeats `first` here
  int action = kMeeting;

  static Step meeting(int a, int b) { return {std::min(a, b), std::max(a, b), kMeeting}; }
  static Step of_action(int agent, int action) { return {agent, agent, action}; }
  bool is_meeting() const { return action == kMeeting; }
  bool involves(int agent) const { return agent == first || agent == second; }
  bool operator==(const Step&) const = default;
};

/// A run-time error of the model, such as a value out of its range. Thrown by the evaluator.
struct Fault {
  Location at;
  std::string message;
};

/// What code can see and write.
struct Scene {
  const Value* const* agents = nullptr;  // each agent's local state
  const Value* const* next = nullptr;    // the same after the step, for a condition on steps
  Step step;
  bool changed = false;
  std::array<Value*, 2> writable{};  // the states of step.first and step.second, for a rule or an action
  /// Optional. Agents i to run_end[i] - 1 cannot be told apart, so a quantifier need try only one of them.
  const int* run_end = nullptr;
};

/// Runs checked code. One thread at a time.
///
/// Nondeterminism is by running again: `do { ... run(code) ... } while (another_way())` takes every way
/// through the code's choices once.
class Evaluator {
 public:
  explicit Evaluator(const Model& model);

  /// Starts a step or a test.
  void begin(const Scene& scene);
  void set(int slot, Value value) { frame_[slot] = value; }
  void set(const std::vector<Parameter>& parameters, std::span<const Value> arguments);
  Value local(int slot) const { return frame_[slot]; }
  Value run(const Node& code);
  bool another_way();

 private:
  struct Fork {
    std::uint64_t taken;
    std::uint64_t ways;
  };

  Value get(const Node& node);
  bool test(const Node& condition);
  Value rare(const Node& node);
  Value store(const Node& node);
  Value checked(const Node& node);
  Value arithmetic(const Node& node);
  Value sum(const Node& node);
  Value choice(const Node& node);
  template <class Visit>
  bool for_each(std::span<const Binding> bindings, const Visit& visit);
  std::uint64_t fork(std::uint64_t ways);
  void tick(const Node* place);

  const Model& model_;
  Scene scene_;
  std::vector<Value> frame_;
  std::vector<int> held_;  // for each agent, how many open quantifiers stand on it
  bool holding_ = false;
  std::vector<Fork> forks_;
  std::size_t next_fork_ = 0;
  Value clock_ = 0;
  Value epoch_ = 1;  // counts the calls of begin()
  std::uint32_t ticks_ = 0;
};

}  // namespace popcheck
