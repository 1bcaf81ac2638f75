// Which cycles count. Fairness is read here, once, and every cycle finder takes the result as data.
#pragma once

#include <functional>
#include <memory>

#include "engines/space/graph.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck {

/// `after` is empty for a step with a fault.
using StepTest =
    std::function<bool(Stepper&, ConfigurationView before, const Step&, ConfigurationView after)>;

/// Some steps, both as a test and as the edges that pass it. Only a trace needs the test.
struct Steps {
  StepTest test;
  EdgeMask mask;

  bool any() const { return std::ranges::find(mask, 1) != mask.end(); }
};
using SharedSteps = std::shared_ptr<const Steps>;

/// A cycle counts if it does all of this. A further kind of duty is a further field.
struct Acceptance {
  /// Every pair meets.
  bool all_meet = false;
  /// Each agent that has one of these actions takes it, or is somewhere unable to. They are in order.
  std::vector<int> actions;
  /// More: the cycle has every outcome of those meetings and actions, from each of its states.
  bool is_closed = false;
  /// If given, it takes one of these steps.
  SharedSteps through;

  static Acceptance fair(const Protocol& protocol, SharedSteps through = nullptr) {
    Acceptance made{.all_meet = true,
                    .is_closed = protocol.fairness() == Fairness::Global,
                    .through = std::move(through)};
    for (int number = 0; const Action& action : protocol.model().actions) {
      if (action.fair) made.actions.push_back(number);
      ++number;
    }
    return made;
  }

  bool owes(const Step& step) const {
    return step.is_meeting() ? all_meet : std::ranges::binary_search(actions, step.action);
  }
  bool operator==(const Acceptance&) const = default;
};

}  // namespace popcheck
