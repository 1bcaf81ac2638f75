// The choices of a random run.
#pragma once

#include "protocol/population.hpp"
#include "schedule/random_scheduler.hpp"

namespace popcheck {

/// For one run, on one thread.
class RandomSteps {
 public:
  RandomSteps(Protocol& protocol, const RandomSchedules& schedules, Random& random);

  /// A step that may have a fault has it.
  std::pair<Step, Outcome> next(const Configuration& now);
  const RandomScheduler& scheduler() const { return *scheduler_; }

  /// Whether leap() can be used: only meetings can happen, each drawn uniformly, and `now` has a census.
  bool can_leap(const Population& now);
  /// Draws at once how many meetings pass that change nothing and keep these conditions on steps, and the one
  /// that follows them. Nothing if none does.
  std::optional<std::pair<double, Step>> leap(Population& now, std::span<const Condition> kept);
  Outcome outcome(const Configuration& now, const Step& step);

 private:
  Step step(const Configuration& now);
  const std::vector<Step>& enabled_actions(ConfigurationView now, int agent);
  Step any_meeting();
  int any_mobile();

  Protocol& protocol_;
  Random& random_;
  Random for_actions_;  // apart, so that a model's meetings are the same with an action that is never enabled
  std::unique_ptr<RandomScheduler> scheduler_;
  Stepper& stepper_;
  std::vector<Step> enabled_;
};

}  // namespace popcheck
