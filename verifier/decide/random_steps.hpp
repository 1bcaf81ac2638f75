// The choices of a simulation.
#pragma once

#include "protocol/protocol.hpp"
#include "schedule/random_scheduler.hpp"

namespace popcheck {

/// For one run, on one thread.
class RandomSteps {
 public:
  /// Under cover times, `period` keeps them.
  RandomSteps(Protocol& protocol, std::vector<Pair> period, Random& random);

  Configuration start(Start kind);
  /// A step that may have a fault has it.
  std::pair<Step, Outcome> next(const Configuration& now);

 private:
  Step step(const Configuration& now);

  Protocol& protocol_;
  Random& random_;
  std::unique_ptr<RandomScheduler> scheduler_;
  Stepper* stepper_ = nullptr;
};

}  // namespace popcheck
