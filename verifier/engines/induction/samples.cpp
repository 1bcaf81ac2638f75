// Each sample differs from the source in some literals, and the clause needs one of them: it is a hitting
// set. The samples nearest to the source decide nearly all, so the search branches on a few, and takes in
// another only when a clause that hits them all fails on it.
#include "engines/induction/samples.hpp"

#include <bit>

#include "support/limits.hpp"

namespace popcheck::proof {
namespace {

int count_both(const Row& a, const Row& b) {
  int count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) count += (a[i] & b[i]) == 0 ? 0 : std::popcount(a[i] & b[i]);
  return count;
}

bool intersect(const Row& a, const Row& b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if ((a[i] & b[i]) != 0) return true;
  }
  return false;
}

// Stops when `visit` returns false.
template <class Visit>
void for_each_bit(const Row& row, const Visit& visit) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    for (std::uint64_t word = row[i]; word != 0; word &= word - 1) {
      if (!visit(i * 64 + std::countr_zero(word))) return;
    }
  }
}

}  // namespace

class Samples::Cover {
 public:
  struct Best {
    std::optional<Clause> clause;
    int cost = std::numeric_limits<int>::max();
    const Cover* cover = nullptr;
  };

  Cover(const Samples& samples, const Row& source) : samples_(samples), candidates_(source.size()) {
    for (std::size_t i = 0; i < samples.false_in_.size(); ++i) {
      if (!has_bit(source, i)) set_bit(candidates_, i);
    }
  }

  bool is_possible() const {
    return std::ranges::all_of(samples_.rows_, [&](const Row& row) { return intersect(row, candidates_); });
  }

  /// Returns whether it has tried all clauses of that length.
  bool search(std::size_t length, Best& best) {
    constexpr int kMostNodes = 20'000;
    nodes_ = kMostNodes;
    Clause clause;
    extend(clause, candidates_, 0, length, best);
    return nodes_ >= 0;
  }

  void be_greedy(std::size_t longest, Best& best) const {
    Clause clause;
    for (Row left = samples_.breaking(clause); intersect(left, left); left = samples_.breaking(clause)) {
      std::pair<double, std::size_t> choice{std::numeric_limits<double>::infinity(), 0};
      const int all = count_both(left, left);
      for_each_bit(candidates_, [&](std::size_t i) {
        const int missed = count_both(left, samples_.false_in_[i]);
        if (missed < all) choice = std::min(choice, {(missed + 0.5) * std::pow(cost_of(i), 3), i});
        return true;
      });
      clause.push_back(choice.second);
    }
    for (std::size_t i = 0; i < clause.size();) {
      Clause shorter = clause;
      shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
      samples_.allow(shorter) ? void(clause = shorter) : void(++i);
    }
    int cost = 0;
    for (const std::size_t literal : clause) cost += cost_of(literal);
    if (clause.size() <= longest && cost < best.cost) best = {clause, cost, this};
  }

  // Of the bounds on one number, only the tightest that is true is likely to be kept by every step.
  void tighten(Clause& clause) const {
    const auto& literals = samples_.vocabulary_->literals;
    for (std::size_t& own : clause) {
      for_each_bit(candidates_, [&](std::size_t other) {
        const Row& weaker = samples_.false_in_[own];
        const Row& stronger = samples_.false_in_[other];
        if (literals[other].subject != literals[own].subject || literals[own].subject.empty() ||
            weaker == stronger || count_both(weaker, stronger) != count_both(weaker, weaker))
          return true;
        const std::size_t before = std::exchange(own, other);
        if (!samples_.allow(clause)) own = before;
        return true;
      });
    }
  }

 private:
  int cost_of(std::size_t literal) const { return samples_.vocabulary_->literals[literal].cost; }

  // Null if the clause is true of all. Where very many break it, only some are looked at.
  const Row* nearest_breaking(const Clause& clause) {
    const Row left = samples_.breaking(clause);
    const int stride = count_both(left, left) / 2000 + 1;
    const Row* nearest = nullptr;
    int least = std::numeric_limits<int>::max();
    int number = 0;
    for_each_bit(left, [&](std::size_t i) {
      if (number++ % stride != 0) return true;
      if (const int distance = count_both(samples_.rows_[i], candidates_); distance < least)
        std::tie(least, nearest) = std::pair(distance, &samples_.rows_[i]);
      return true;
    });
    return nearest == nullptr ? nullptr : near_.emplace_back(nearest);
  }

  void extend(Clause& clause, Row allowed, int cost, std::size_t length, Best& best) {
    if (--nodes_ < 0) return;
    const auto is_missed = [&](const Row* row) {
      return std::ranges::none_of(clause, [&](std::size_t i) { return has_bit(*row, i); });
    };
    const Row* narrowest = nullptr;
    int fewest = std::numeric_limits<int>::max();
    for (const Row* row : near_) {
      if (!is_missed(row)) continue;
      if (clause.size() == length) return;
      for (std::size_t i = 0; clause.size() + 1 == length && i < allowed.size(); ++i)
        allowed[i] &= (*row)[i];  // the last must hit them all
      const int count = count_both(*row, allowed);
      if (count == 0) return;
      if (count < fewest) std::tie(fewest, narrowest) = std::pair(count, row);
    }
    if (narrowest == nullptr) narrowest = nearest_breaking(clause);
    if (narrowest == nullptr) return void(best = {clause, cost, this});
    if (clause.size() == length) return;
    for_each_bit(*narrowest, [&](std::size_t literal) {
      if (!has_bit(allowed, literal)) return true;
      if (cost + cost_of(literal) + 100 * static_cast<int>(length - clause.size() - 1) >= best.cost)
        return false;
      allowed[literal / 64] ^= std::uint64_t{1} << (literal % 64);
      clause.push_back(literal);
      extend(clause, allowed, cost + cost_of(literal), length, best);
      clause.pop_back();
      return true;
    });
  }

  const Samples& samples_;
  Row candidates_;
  std::vector<const Row*> near_;
  int nodes_ = 0;
};

void Samples::add(const Row& row) {
  if (!seen_.insert(row).second) return;
  for (std::size_t i = 0; i < false_in_.size(); ++i) {
    false_in_[i].resize(rows_.size() / 64 + 1);
    if (!has_bit(row, i)) set_bit(false_in_[i], rows_.size());
  }
  rows_.push_back(row);
}

Row Samples::breaking(const Clause& clause) const {
  Row left((rows_.size() + 63) / 64, ~std::uint64_t{0});
  if (rows_.size() % 64 != 0) left.back() >>= 64 - rows_.size() % 64;
  for (const std::size_t literal : clause) {
    for (std::size_t i = 0; i < left.size(); ++i) left[i] &= false_in_[literal][i];
  }
  return left;
}

bool Samples::allow(const Clause& clause) const {
  const Row left = breaking(clause);
  return !intersect(left, left);
}

std::optional<Clause> Samples::separate(std::vector<Row> sources, std::size_t longest) const {
  std::sort(sources.begin(), sources.end());
  sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
  std::deque<Cover> covers;
  for (const Row& source : sources) {
    if (!covers.emplace_back(*this, source).is_possible()) covers.pop_back();
  }
  Cover::Best best;
  bool is_thorough = true;
  for (std::size_t length = 1; length <= longest && is_thorough && 100 * static_cast<int>(length) < best.cost;
       ++length) {
    limits::check();
    for (Cover& cover : covers) is_thorough &= cover.search(length, best);
  }
  for (std::size_t i = 0, all = best.clause || is_thorough ? 0 : covers.size(); i < all; ++i)
    covers[i].be_greedy(longest, best);
  if (!best.clause) return std::nullopt;
  best.cover->tighten(*best.clause);
  std::sort(best.clause->begin(), best.clause->end());
  return best.clause;
}

}  // namespace popcheck::proof
