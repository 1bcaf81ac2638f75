// A model as the engines see it: each local state is a number, and a configuration has one for each agent.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernel/topology.hpp"
#include "kernel/trace.hpp"
#include "support/count.hpp"
#include "support/interner.hpp"
#include "system/protocol/stepper.hpp"
#include "system/schedule/symmetry.hpp"

namespace popcheck {

class Protocol {
 public:
  /// If it is told the start, it may find more symmetry.
  Protocol(std::shared_ptr<const Model> model, Fairness fairness, bool use_symmetry,
           std::optional<Start> start = std::nullopt);

  const Model& model() const { return *model_; }
  const std::shared_ptr<const Model>& shared_model() const { return model_; }
  int agents() const { return model_->agents(); }
  Fairness fairness() const { return fairness_; }
  const Topology& topology() const { return topology_; }
  /// Whether deadlines bind the schedule, so that a state has ages.
  bool has_ages() const { return topology_.has_deadlines(); }
  /// The classes alone. Starts are listed up to those.
  const Symmetry& symmetry() const { return symmetry_; }
  /// With the turns, for the engines that can use them.
  const Symmetry& whole_symmetry() const { return whole_symmetry_; }

  LocalId intern(std::span<const Value> state);
  Configuration intern(const Snapshot& snapshot);
  std::span<const Value> state(LocalId id) const { return locals_[id]; }
  Snapshot snapshot(ConfigurationView configuration) const;
  /// An order that does not depend on the numbering.
  bool precedes(LocalId a, LocalId b) const {
    return a != b && std::ranges::lexicographical_compare(state(a), state(b));
  }

  auto by_value() const {
    return [this](LocalId a, LocalId b) { return precedes(a, b); };
  }

  Stepper& stepper() { return steppers_.local(*this); }

  /// Of all steps taken so far. Not from a parallel loop.
  Effects effects();

 private:
  std::shared_ptr<const Model> model_;
  Fairness fairness_;
  Topology topology_;
  Symmetry symmetry_, whole_symmetry_;
  Interner<Value> locals_;
  PerThread<Stepper> steppers_;
};

/// Sorts each class's local states, which gives one configuration for each orbit of the classes.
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

/// The size of the orbit, under the classes, of a configuration in which equal states stand together in each
/// class.
Count orbit_size(const Symmetry& symmetry, ConfigurationView sorted);

}  // namespace popcheck
