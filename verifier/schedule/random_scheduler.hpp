#pragma once

#include <memory>
#include <vector>

#include "schedule/automaton.hpp"
#include "support/random.hpp"

namespace popcheck {

/// Picks meetings at random, for ever.
class RandomScheduler {
 public:
  virtual ~RandomScheduler() = default;
  virtual Pair next(Random& random) = 0;
};

/// Any pair, at any time. The topology must outlive it.
std::unique_ptr<RandomScheduler> free_scheduler(const Topology& topology);
/// Within the cover times, which `period` keeps. They must outlive it.
std::unique_ptr<RandomScheduler> covering_scheduler(const Topology& topology, std::vector<Pair> period,
                                                    Random& random);

/// The same, but it builds no automaton: where that would be needed, it repeats the period.
std::unique_ptr<RandomScheduler> quick_scheduler(const Topology& topology, std::vector<Pair> period,
                                                 Random& random);

}  // namespace popcheck
