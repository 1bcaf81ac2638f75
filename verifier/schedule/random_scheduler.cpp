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
  explicit Free(int agents) : pairs_(all_pairs(agents)) {}
  Pair next(Random& random) override { return pairs_[random.below(pairs_.size())]; }

 private:
  std::vector<Pair> pairs_;
};

// Each pair books the latest free meeting before its deadline; a meeting that nobody has booked goes to any
// pair. No deadline is below the number of pairs, so there always is a free one.
class Booking final : public RandomScheduler {
 public:
  Booking(const CoverTimes& times, Random& random)
      : times_(times), booked_(times.size()), owners_(std::ranges::max(times.cover()) + 1, -1) {
    for (std::uint64_t slot = 1; slot <= owners_.size(); ++slot) free_.insert(free_.end(), slot);
    std::vector<int> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    for (const int pair : order) book(pair);
  }

  Pair next(Random& random) override {
    ++now_;
    const int pair = owner(now_) >= 0 ? owner(now_) : static_cast<int>(random.below(times_.size()));
    owner(booked_[pair]) = -1;
    free_.insert({booked_[pair], now_ + owners_.size()});
    free_.erase(now_);
    book(pair);
    return times_.pairs()[pair];
  }

 private:
  int& owner(std::uint64_t slot) { return owners_[slot % owners_.size()]; }

  void book(int pair) {
    booked_[pair] = free_.extract(std::prev(free_.upper_bound(now_ + times_.deadline(pair)))).value();
    owner(booked_[pair]) = pair;
  }

  const CoverTimes& times_;
  std::uint64_t now_ = 0;
  std::vector<std::uint64_t> booked_;  // by pair
  std::vector<int> owners_;            // of the coming meetings, in a ring
  std::set<std::uint64_t> free_;
};

class Walk final : public RandomScheduler {
 public:
  explicit Walk(const AgeAutomaton& automaton) : moves_(automaton.rows()), row_(automaton.start()) {
    for (const auto& [from, to, label] : automaton.moves())
      moves_[from].emplace_back(to, automaton.labels()[label].pair);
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

std::unique_ptr<RandomScheduler> free_scheduler(int agents) { return std::make_unique<Free>(agents); }

std::unique_ptr<RandomScheduler> covering_scheduler(const CoverTimes& times, std::vector<Pair> period,
                                                    Random& random) {
  if (times.allows_round_robin()) return std::make_unique<Booking>(times, random);
  std::unique_ptr<RandomScheduler> walk;
  limits::attempt(
      [&] { walk = std::make_unique<Walk>(AgeAutomaton(times, Symmetry::none(times.agents()), kMaxRows)); });
  if (walk) return walk;
  if (period.empty()) throw LimitReached("no schedule was found for these cover times");
  return std::make_unique<Repeat>(std::move(period), random);
}

}  // namespace popcheck
