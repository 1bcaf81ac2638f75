// The search for real executions along periodic schedules, where the age automaton is too large to build.
// Along one schedule the automaton is a single cycle, and the exact engine does the rest.
#pragma once

#include "check/ledger.hpp"

namespace popcheck {

class Sampler {
 public:
  /// `period` keeps the cover times.
  Sampler(Protocol& protocol, Ledger& ledger, Start start, std::vector<Pair> period)
      : protocol_(protocol), ledger_(ledger), start_(start), period_(std::move(period)) {}

  /// Tries further schedules until no task is wanted, or `budget` configurations have been
  /// explored. For an arbitrary start, `starts` are where fair cycles are likely.
  void run(const Starts& starts, std::size_t budget, Wanted wanted);
  std::size_t tried() const { return tried_; }

 private:
  std::vector<Pair> next_period();

  Protocol& protocol_;
  Ledger& ledger_;
  Start start_;
  std::vector<Pair> period_;
  std::size_t tried_ = 0;
};

}  // namespace popcheck
