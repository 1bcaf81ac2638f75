// A lower bound on the stabilization time, by climbing from random executions to longer ones.
#pragma once

#include "engines/stabilization/unrest.hpp"
#include "system/protocol/universe.hpp"
#include "system/schedule/random_scheduler.hpp"

namespace popcheck {

class SlowSearch {
 public:
  /// Under cover times, `period` keeps them.
  SlowSearch(Protocol& protocol, const std::vector<Pair>& period, const Unrest& unrest);

  /// Goes on for so many more steps, in twenty executions or more. Returns a trace if it has found a slower
  /// execution than before.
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
