// The choices of a simulation.
#pragma once

#include "protocol/population.hpp"
#include "schedule/random_scheduler.hpp"

namespace popcheck {

/// For one run, on one thread.
class RandomSteps {
 public:
  /// Under cover times, `period` keeps them.
  RandomSteps(Protocol& protocol, std::vector<Pair> period, Random& random);

  /// For an arbitrary one, all but the fixed variables are drawn anew.
  Configuration start(Start kind, Configuration clean);
  /// A step that may have a fault has it.
  std::pair<Step, Outcome> next(const Configuration& now);

  /// Whether leap() can be used: only meetings happen, each drawn uniformly, and `now` has a census.
  bool can_leap(const Population& now) const;
  /// Draws at once how many meetings pass in which nothing can change, and the one that follows them. Nothing
  /// if none does.
  std::optional<std::pair<double, Step>> leap(const Population& now);
  Outcome outcome(const Configuration& now, const Step& step);

 private:
  Step step(const Configuration& now);
  Step any_meeting();
  int any_mobile();

  Protocol& protocol_;
  Random& random_;
  std::unique_ptr<RandomScheduler> scheduler_;
  Stepper* stepper_ = nullptr;
};

}  // namespace popcheck
