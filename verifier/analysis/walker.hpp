// Random executions that are cheap enough to make by the thousand.
#pragma once

#include "protocol/protocol.hpp"
#include "schedule/random_scheduler.hpp"
#include "support/function_ref.hpp"

namespace popcheck {

class Walker {
 public:
  /// Under cover times, `period` keeps them.
  Walker(Protocol& protocol, const std::vector<Pair>& period);

  /// Returns whether to go on.
  using Visitor = FunctionRef<bool(ConfigurationView before, const Step&, ConfigurationView after)>;
  /// From zero ages. One seed always gives one execution. A fault ends it, and is not shown.
  void run(Configuration start, std::uint64_t seed, Visitor visit) const;

 private:
  Protocol& protocol_;
  RandomSchedules schedules_;
  std::vector<Step> actions_, fair_actions_;
};

}  // namespace popcheck
