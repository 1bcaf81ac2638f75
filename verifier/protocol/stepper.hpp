// Steps and conditions on numbered local states, where each step is evaluated once and then remembered.
#pragma once

#include <span>
#include <vector>

#include "protocol/semantics.hpp"

namespace popcheck {

/// The numbers depend on the threads' timing. Nothing that a user sees may depend on their order.
using LocalId = std::uint32_t;
using Configuration = std::vector<LocalId>;
using ConfigurationView = std::span<const LocalId>;

constexpr unsigned kLocalIdBits = 24;

class Protocol;

/// The new local states of a step's agents.
struct Outcome {
  static constexpr LocalId kFault = ~LocalId{0};
  LocalId first;
  LocalId second;
  bool is_fault() const { return first == kFault; }
};

/// A condition of a property, with values for the property's arguments. No values if it binds them itself.
struct Condition {
  const Property* property;
  const Node* code;
  std::vector<Value> arguments;
};

/// A condition has a run-time error in some configuration.
class ConditionError : public ModelError {
 public:
  using ModelError::ModelError;
};

/// The rules and actions that have changed something in some step.
struct Effects {
  RuleSet rules;
  std::bitset<kMaxActions> actions;
};

/// Takes steps and tests conditions. Each thread has its own.
class Stepper {
 public:
  explicit Stepper(Protocol& protocol);

  /// Each outcome, in the order of the evaluator, then one for all faults. Empty for an action that is not
  /// enabled. The result lasts until the next call.
  std::span<const Outcome> outcomes(ConfigurationView before, const Step& step);
  /// A fault leaves no agents.
  void apply(Configuration& configuration, const Step& step, const Outcome& outcome);
  bool fair_action_enabled(ConfigurationView configuration);

  Value evaluate(const Condition& condition, ConfigurationView configuration);
  bool holds(const Condition& condition, ConfigurationView configuration) {
    return evaluate(condition, configuration) != 0;
  }
  bool holds(const Condition& condition, ConfigurationView before, const Step& step, ConfigurationView after);
  bool satisfies_inits(ConfigurationView configuration);

  Semantics& semantics() { return semantics_; }
  /// Of this thread's steps. Whoever takes one through semantics() adds to them.
  Effects& effects() { return effects_; }

 private:
  // Most steps have one outcome, which is kept in place to spare a second wait for memory.
  struct Cached {
    static constexpr LocalId kList = LocalId{1} << 30U;
    std::uint64_t key = ~std::uint64_t{0};
    Outcome outcome{};  // or else kList plus how many there are, and where in outcomes_ they begin
  };

  Cached& cached(std::uint64_t key);
  void compute(ConfigurationView before, const Step& step);
  void look_at(ConfigurationView configuration, std::vector<const Value*>& view) const;
  Scene scene(const Condition* condition, ConfigurationView before, const Step* step,
              ConfigurationView after);
  Value evaluate(const Condition& condition, const Scene& scene);
  void renumber(Configuration& configuration);

  Protocol& protocol_;
  Semantics semantics_;
  std::vector<Step> fair_actions_;
  std::vector<Cached> cache_;  // by the agents' local states, where a step reads no others
  std::size_t cached_ = 0;
  std::vector<Outcome> outcomes_;
  std::vector<const Value*> before_, after_;
  std::vector<int> run_end_;
  std::array<std::vector<int>, 2> stamp_slots_;  // of a mobile agent and of the base station
  std::vector<Value> ranks_;
  LocalState scratch_;
  Effects effects_;
};

}  // namespace popcheck
