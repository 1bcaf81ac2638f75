#pragma once

#include <memory>
#include <vector>

#include "support/random.hpp"
#include "system/schedule/automaton.hpp"
#include "system/schedule/periodic.hpp"

namespace popcheck {

/// Picks meetings at random, for ever.
class RandomScheduler {
 public:
  virtual ~RandomScheduler() = default;
  virtual Pair next(Random& random) = 0;
  /// A way to go on after the meetings so far, if it has one at hand.
  virtual std::optional<Schedule> continuation() const { return std::nullopt; }
};

/// What the schedulers of one topology share. For any threads; the topology must outlive it.
class RandomSchedules {
 public:
  enum class Kind {
    Free,     // any pair, at any time
    Booking,  // any pair, but where a deadline has claimed the meeting
    Walk,     // any pair after which the cover times can still be kept
    Detours,  // any pair, but where one periodic schedule has to catch up
  };

  /// Under cover times, `period` keeps them. Only if `is_thorough` does it try to build the age automaton.
  RandomSchedules(const Topology& topology, const std::vector<Pair>& period, bool is_thorough);

  Kind kind() const { return kind_; }
  /// From zero ages. It must not outlive this.
  std::unique_ptr<RandomScheduler> begin(Random& random) const;
  /// Whether it only repeats one schedule, though the cover times may allow others.
  bool is_rigid() const;

 private:
  const Topology& topology_;
  Kind kind_;
  std::vector<int> period_;
  std::vector<std::vector<std::pair<Row, Pair>>> moves_;  // of the automaton, by row
  Row start_ = 0;
};

}  // namespace popcheck
