// Evaluates conditions where some variables are known only to lie in a range. Every value that the plain
// evaluator could compute lies in the range computed here, so a definite answer holds for all of them.
#pragma once

#include <span>
#include <vector>

#include "kernel/model.hpp"
#include "kernel/scene.hpp"
#include "support/function_ref.hpp"

namespace popcheck {

/// The local states that lie, slot by slot, between two.
struct StateRange {
  const Value* low = nullptr;
  const Value* high = nullptr;
  bool operator==(const StateRange&) const = default;
};

enum class Certainty { Never, Maybe, Always };

struct Interval {
  Value low = 0;
  Value high = 0;
  bool is_point() const { return low == high; }
  Interval joined(Interval other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
};

/// A population of which only some agents are given. The others have null ranges, and are known by which
/// local states can occur together.
class Crowd {
 public:
  /// A sum, as so many terms in one range and so many in another.
  using Terms = std::array<std::pair<Interval, Value>, 2>;

  virtual ~Crowd() = default;
  virtual std::span<const StateRange> before() const = 0;
  virtual std::span<const StateRange> after() const = 0;
  /// Of `term` over the agents that are not given. While it is asked about an agent, that one is.
  virtual Terms sum(FunctionRef<Interval(int agent)> term) = 0;
};

class RangeEvaluator {
 public:
  explicit RangeEvaluator(const Model& model);

  /// Of conditions on one configuration, taken in turn. It is Maybe wherever one may have a run-time error.
  Certainty test(std::span<const Node* const> conditions, std::span<const StateRange> agents);

  /// Of a condition on the crowd, or on its step.
  Certainty test(const Node& condition, Crowd& crowd, const Step& step, bool changed);

  /// False if a rule, run for these two agents, surely writes no variable and has no error.
  bool may_act(const Node& body, int x, int y, std::span<const StateRange> agents);

  /// False if a condition on one configuration surely has no error with these arguments.
  bool may_fail(const Node& condition, const std::vector<Parameter>& parameters,
                std::span<const Value> arguments, std::span<const StateRange> agents);

 private:
  void begin(std::span<const StateRange> agents);
  Interval run(const Node& code);
  Interval read(const Node& code);
  Interval checked(const Node& code);
  Interval either(const Node& code);
  Interval arithmetic(Op op, Interval a, Interval b);
  Interval sum(const Node& code);
  Interval of_step(const Node& code);
  Interval give_up();

  std::span<const StateRange> agents_;
  Crowd* crowd_ = nullptr;
  Step step_;
  bool changed_ = false;
  std::vector<Interval> frame_;
  std::vector<std::uint64_t> written_;  // for each slot, the last test that wrote it
  std::uint64_t tests_ = 0;
  int open_branches_ = 0;  // that may or may not be taken
  bool returned_ = false;
  std::vector<int> run_end_, held_;  // as in Scene and Evaluator
  std::size_t work_ = 0;
  bool unsure_ = false;
};

}  // namespace popcheck
