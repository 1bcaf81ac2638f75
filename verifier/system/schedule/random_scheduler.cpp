// A random meeting may leave no way to keep the cover times, and that may show only much later. So each
// scheduler here holds a proof that it can go on: a booked meeting for every pair, a row of the age
// automaton, or a place in a periodic schedule. It draws freely only among the meetings that keep its proof,
// and never has to go back.
#include "system/schedule/random_scheduler.hpp"

#include <map>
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
  Walk(const std::vector<std::vector<std::pair<Row, Pair>>>& moves, Row start) : moves_(moves), row_(start) {}

  Pair next(Random& random) override {
    const auto [to, pair] = moves_[row_][random.below(moves_[row_].size())];
    row_ = to;
    return pair;
  }

 private:
  const std::vector<std::vector<std::pair<Row, Pair>>>& moves_;
  Row row_;
};

// It holds on to a place in a periodic schedule from which every deadline would be kept. While each pair
// could wait one meeting longer for its turn there, any pair may meet. Otherwise the schedule moves on, and
// passes over a pair that can wait for its turn after that.
class Detours final : public RandomScheduler {
 public:
  Detours(const Topology& topology, const std::vector<int>& period, Random& random)
      : topology_(topology), gaps_(period.size()), turn_(topology.size()), due_(topology.size()) {
    // Pairs with one deadline can stand in for each other, and from zero ages the period can begin anywhere.
    std::map<int, std::vector<int>> alike;
    for (int pair = 0; pair < topology.size(); ++pair) alike[topology.deadline(pair)].push_back(pair);
    for (auto& [deadline, pairs] : alike) random.shuffle(pairs);
    std::vector<int> stand_in;
    for (int pair = 0; pair < topology.size(); ++pair) {
      stand_in.push_back(alike[topology.deadline(pair)].back());
      alike[topology.deadline(pair)].pop_back();
    }
    for (const int pair : period) period_.push_back(stand_in[pair]);
    std::rotate(period_.begin(), period_.begin() + static_cast<std::ptrdiff_t>(random.below(period.size())),
                period_.end());

    for (std::int64_t place = 2 * std::ssize(period_); place-- > 0;) {
      gaps_[place % period_.size()] = turn_[at(place)] - place;
      turn_[at(place)] = place;
    }
    for (int pair = 0; pair < topology.size(); ++pair) {
      due_[pair] = topology.deadline(pair) - 1;
      leeways_.insert(leeway(pair));
    }
  }

  Pair next(Random& random) override {
    for (std::size_t passed = 0;; ++passed) {
      const bool is_free = *leeways_.begin() > now_ - place_;
      const int pair = is_free ? static_cast<int>(random.below(topology_.size())) : at(place_);
      auto entry = leeways_.extract(leeway(pair));
      if (!is_free) turn_[pair] += gaps_[place_++ % period_.size()];
      // If the period would serve from any place, each pair in turn could wait, for ever.
      const bool meets = is_free || leeway(pair) < now_ - place_ || passed == period_.size();
      if (meets) due_[pair] = now_++ + topology_.deadline(pair);
      entry.value() = leeway(pair);
      leeways_.insert(std::move(entry));
      free_meetings_ += is_free ? 1 : 0;
      if (meets) return topology_.pairs()[pair];
    }
  }

  std::optional<Schedule> continuation() const override {
    Schedule rest;
    for (std::int64_t i = 0; i < std::ssize(period_); ++i)
      rest.meetings.push_back(topology_.pairs()[at(place_ + i)]);
    return rest;
  }

  std::uint64_t free_meetings() const { return free_meetings_; }

 private:
  int at(std::int64_t place) const { return period_[place % period_.size()]; }
  // How far the meetings may run ahead of the places.
  std::int64_t leeway(int pair) const { return due_[pair] - turn_[pair]; }

  const Topology& topology_;
  std::vector<int> period_;
  std::vector<std::int64_t> gaps_;        // from each place to the next one of its pair
  std::int64_t now_ = 0, place_ = 0;      // the coming meeting, and the coming place
  std::vector<std::int64_t> turn_, due_;  // by pair: its next place, and the latest meeting that it can take
  std::multiset<std::int64_t> leeways_;
  std::uint64_t free_meetings_ = 0;
};

}  // namespace

RandomSchedules::RandomSchedules(const Topology& topology, const std::vector<Pair>& period, bool is_thorough)
    : topology_(topology), kind_(topology.has_deadlines() ? Kind::Booking : Kind::Free) {
  if (!topology.has_deadlines() || topology.allows_round_robin()) return;
  kind_ = Kind::Detours;
  for (const auto& [a, b] : period) period_.push_back(topology.number(a, b));
  if (!is_thorough) return;
  limits::attempt([&] {
    const AgeAutomaton automaton(topology, Symmetry::none(topology.agents()), kMaxRows);
    moves_.resize(automaton.rows());
    automaton.for_each_move([&](Row from, Row to, std::uint32_t label) {
      moves_[from].emplace_back(to, automaton.labels()[label].pair);
    });
    for (auto& moves : moves_) std::ranges::sort(moves, {}, &std::pair<Row, Pair>::first);
    start_ = automaton.start();
    kind_ = Kind::Walk;
  });
}

std::unique_ptr<RandomScheduler> RandomSchedules::begin(Random& random) const {
  if (kind_ == Kind::Free) return std::make_unique<Free>(topology_);
  if (kind_ == Kind::Booking) return std::make_unique<Booking>(topology_, random);
  if (kind_ == Kind::Walk) return std::make_unique<Walk>(moves_, start_);
  if (period_.empty()) throw GaveUp(Cause::TooLarge, "no schedule was found for these cover times");
  return std::make_unique<Detours>(topology_, period_, random);
}

// Zero ages give some leeway at first, so it looks at what comes later.
bool RandomSchedules::is_rigid() const {
  if (kind_ != Kind::Detours || period_.empty()) return false;
  Random random(1);
  Detours trial(topology_, period_, random);
  for (std::size_t i = 0; i < 2 * period_.size(); ++i) trial.next(random);
  const std::uint64_t at_first = trial.free_meetings();
  for (std::size_t i = 0; i < 2 * period_.size() && trial.free_meetings() == at_first; ++i)
    trial.next(random);
  return trial.free_meetings() == at_first;
}

}  // namespace popcheck
