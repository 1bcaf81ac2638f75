// What a stabilization time is the time of, and four ways to find it.
#pragma once

#include <optional>

#include "engines/space/space.hpp"
#include "kernel/replay.hpp"
#include "system/protocol/protocol.hpp"
#include "system/protocol/universe.hpp"
#include "system/schedule/random_scheduler.hpp"

namespace popcheck {

/// Whether stabilization time is about this property, where no legitimate configurations are given.
inline bool stabilizes(const Property& property) {
  return property.is_invariant() || property.question.lasting != nullptr;
}

/// The steps that show that a system has not yet stabilized. Either one of some properties is false where
/// the step starts, or of the step; or it starts in a configuration that is not legitimate.
class Unrest {
 public:
  /// The properties are the model's `convergence` alone, or else such as stabilize.
  explicit Unrest(std::vector<const Property*> properties);

  /// If given, nothing counts once this has been true.
  const std::optional<Condition>& legitimate() const { return legitimate_; }
  bool has_conditions_on_steps() const { return !on_steps_.empty(); }
  bool is_in(Stepper& stepper, ConfigurationView configuration) const;
  /// By the conditions on steps alone.
  bool is_of(Stepper& stepper, ConfigurationView before, const Step& step, ConfigurationView after) const;

  /// For a trace that ends with such a step. Null if no way to go on is found.
  std::shared_ptr<const Evidence> evidence(Protocol& protocol, Trace trace) const;

 private:
  std::vector<const Property*> properties_;
  std::optional<Condition> legitimate_;
  std::vector<Condition> on_states_, on_steps_;
};

inline bool is_counted(Stepper& stepper, ConfigurationView before, const Step& step) {
  return step.is_meeting() && !stepper.fair_action_enabled(before);
}

/// The most meetings that start in a state from which there can still be unrest. Not set if there is no most.
struct Slowest {
  std::optional<Value> counted;  // those at which no fair action is enabled
  std::optional<Value> total;
  std::optional<Trace> trace;  // it ends with unrest
};

/// In an engine's space, which is exact, and starts from every configuration.
Slowest slowest_in(Space& space, const Unrest& unrest);

/// In by_tables.cpp. For a protocol that StepTables suit, and that has no faults.
Slowest slowest_by_tables(Protocol& protocol, Universe& universe, const Unrest& unrest);

/// In by_sat.cpp. Under cover times, for a protocol with no faults. Each trace that is the slowest so far
/// goes to `witness`, which says whether the schedule can go on.
Slowest slowest_by_sat(Protocol& protocol, Universe& universe, const Unrest& unrest,
                       FunctionRef<bool(Trace)> witness);

/// In by_search.cpp: a lower bound, by climbing from random executions to longer ones.
class SlowSearch {
 public:
  /// Under cover times, `period` keeps them.
  SlowSearch(Protocol& protocol, const std::vector<Pair>& period, const Unrest& unrest)
      : protocol_(protocol), schedules_(protocol.topology(), period, false), unrest_(unrest) {}

  /// Takes so many more steps, in twenty executions or more. Returns a trace if one is the slowest so far.
  std::optional<Trace> run(std::size_t steps);

 private:
  struct Attempt {
    Configuration start;
    std::uint64_t seed = 0;
    Value counted = 0;
    std::size_t length = 0;  // up to the last unrest
  };

  Attempt measure(Configuration start, std::uint64_t seed, std::size_t most_steps);

  Protocol& protocol_;
  RandomSchedules schedules_;
  const Unrest& unrest_;
  Universe universe_{protocol_};
  Random random_{0};
  std::size_t spent_ = 0;
  Attempt best_, climber_;
  int failures_ = 0;  // since the climber last got higher
};

}  // namespace popcheck
