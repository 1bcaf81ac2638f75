// A model as the engines see it: each local state is a number, and a configuration is one number for each
// agent.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "protocol/semantics.hpp"
#include "schedule/cover_times.hpp"
#include "schedule/symmetry.hpp"
#include "support/count.hpp"
#include "support/interner.hpp"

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
  /// For steps taken through semantics(), which the protocol would not hear of.
  void note_effects(const RuleSet& rules, const std::bitset<kMaxActions>& actions);

 private:
  struct Cached {
    std::uint64_t key = ~std::uint64_t{0};
    std::uint32_t begin = 0;
    std::uint32_t size = 0;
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
  RuleSet rules_seen_;
  std::bitset<kMaxActions> actions_seen_;
};

class Protocol {
 public:
  Protocol(std::shared_ptr<const Model> model, Fairness fairness, bool use_symmetry);

  const Model& model() const { return *model_; }
  const std::shared_ptr<const Model>& shared_model() const { return model_; }
  int agents() const { return model_->agents(); }
  Fairness fairness() const { return fairness_; }
  /// Null unless cover times bind the schedule.
  const CoverTimes* times() const { return times_ ? &*times_ : nullptr; }
  const Symmetry& symmetry() const { return symmetry_; }

  LocalId intern(std::span<const Value> state);
  Configuration intern(const Snapshot& snapshot);
  std::span<const Value> state(LocalId id) const { return locals_[id]; }
  Snapshot snapshot(ConfigurationView configuration) const;
  /// An order that does not depend on the numbering.
  bool precedes(LocalId a, LocalId b) const {
    return a != b && std::ranges::lexicographical_compare(state(a), state(b));
  }

  Stepper& stepper() { return steppers_.local(*this); }

  /// Which rules and actions have changed something in a step taken so far.
  void note_effects(const RuleSet& rules, const std::bitset<kMaxActions>& actions);
  bool rule_had_effect(std::size_t rule) const { return rules_seen_[rule]; }
  bool action_had_effect(std::size_t action) const { return actions_seen_[action]; }

 private:
  std::shared_ptr<const Model> model_;
  Fairness fairness_;
  std::optional<CoverTimes> times_;
  Symmetry symmetry_;
  Interner<Value> locals_;
  PerThread<Stepper> steppers_;
  std::mutex effects_mutex_;
  RuleSet rules_seen_;
  std::bitset<kMaxActions> actions_seen_;
};

/// Sorts each class's local states, which gives one configuration for each orbit.
template <class Order = std::less<>>
void sort_classes(const Symmetry& symmetry, Configuration& configuration, const Order& order = {}) {
  thread_local Configuration states;
  for (const std::vector<int>& members : symmetry.classes()) {
    if (members.size() == 1) continue;
    states.clear();
    for (const int agent : members) states.push_back(configuration[agent]);
    std::ranges::sort(states, order);
    for (std::size_t i = 0; i < members.size(); ++i) configuration[members[i]] = states[i];
  }
}

/// The size of the orbit of a configuration in which equal states stand together in each class.
Count orbit_size(const Symmetry& symmetry, ConfigurationView sorted);

}  // namespace popcheck
