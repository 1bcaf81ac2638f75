#include "schedule/random_scheduler.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "support/limits.hpp"

namespace popcheck {
namespace {

constexpr double kMaxRows = 200'000;

class Free final : public RandomScheduler {
 public:
  explicit Free(const Topology& topology) : pairs_(topology.pairs()) {}
  Pair next(Random& random) override { return pairs_[random.below(pairs_.size())]; }

 private:
  const std::vector<Pair>& pairs_;
};

// Each pair books the latest free meeting before its deadline; a meeting that nobody has booked goes to any
// pair. No deadline is below the number of pairs, so there always is a free one.
class Booking final : public RandomScheduler {
 public:
  Booking(const Topology& topology, Random& random)
      : topology_(topology), booked_(topology.size()), owners_(std::ranges::max(topology.cover()) + 1, -1) {
    for (std::uint64_t slot = 1; slot <= owners_.size(); ++slot) free_.insert(free_.end(), slot);
    std::vector<int> order(topology.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    for (const int pair : order) book(pair);
  }

  Pair next(Random& random) override {
    ++now_;
    const int pair = owner(now_) >= 0 ? owner(now_) : static_cast<int>(random.below(topology_.size()));
    owner(booked_[pair]) = -1;
    free_.insert({booked_[pair], now_ + owners_.size()});
    free_.erase(now_);
    book(pair);
    return topology_.pairs()[pair];
  }

 private:
  int& owner(std::uint64_t slot) { return owners_[slot % owners_.size()]; }

  void book(int pair) {
    booked_[pair] = free_.extract(std::prev(free_.upper_bound(now_ + topology_.deadline(pair)))).value();
    owner(booked_[pair]) = pair;
  }

  const Topology& topology_;
  std::uint64_t now_ = 0;
  std::vector<std::uint64_t> booked_;  // by pair
  std::vector<int> owners_;            // of the coming meetings, in a ring
  std::set<std::uint64_t> free_;
};

class Walk final : public RandomScheduler {
 public:
  explicit Walk(const AgeAutomaton& automaton) : moves_(automaton.rows()), row_(automaton.start()) {
    automaton.for_each_move([&](Row from, Row to, std::uint32_t label) {
      moves_[from].emplace_back(to, automaton.labels()[label].pair);
    });
    for (auto& moves : moves_) std::ranges::sort(moves, {}, &std::pair<Row, Pair>::first);
  }

  Pair next(Random& random) override {
    const auto [to, pair] = moves_[row_][random.below(moves_[row_].size())];
    row_ = to;
    return pair;
  }

 private:
  std::vector<std::vector<std::pair<Row, Pair>>> moves_;
  Row row_;
};

class Repeat final : public RandomScheduler {
 public:
  Repeat(std::vector<Pair> period, Random& random)
      : period_(std::move(period)), at_(random.below(period_.size())) {}
  Pair next(Random&) override { return period_[at_++ % period_.size()]; }

 private:
  std::vector<Pair> period_;
  std::size_t at_;
};

}  // namespace

std::unique_ptr<RandomScheduler> free_scheduler(const Topology& topology) {
  return std::make_unique<Free>(topology);
}

std::unique_ptr<RandomScheduler> covering_scheduler(const Topology& topology, std::vector<Pair> period,
                                                    Random& random) {
  std::unique_ptr<RandomScheduler> walk;
  limits::attempt([&] {
    if (!topology.allows_round_robin())
      walk = std::make_unique<Walk>(AgeAutomaton(topology, Symmetry::none(topology.agents()), kMaxRows));
  });
  return walk ? std::move(walk) : quick_scheduler(topology, std::move(period), random);
}

std::unique_ptr<RandomScheduler> quick_scheduler(const Topology& topology, std::vector<Pair> period,
                                                 Random& random) {
  if (topology.allows_round_robin()) return std::make_unique<Booking>(topology, random);
  if (period.empty()) throw GaveUp(Cause::TooLarge, "no schedule was found for these cover times");
  return std::make_unique<Repeat>(std::move(period), random);
}

}  // namespace popcheck
