// A schedule exists just if the ages can come round to a vector that they have had before. A pair with the
// deadline d takes at least 1/d of all meetings, so shares that add up to more than 1 rule it out. Otherwise
// two constructions are tried, which are quick and may fail. The search that follows is complete: there are
// finitely many ages, and among pairs with one deadline it never helps to take any but the oldest.
#include "system/schedule/periodic.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "support/interner.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxPeriod = 2'000'000;
constexpr std::size_t kSearchBudget = 60'000'000;  // ages stored

// Pairs with one deadline. They lose nothing by taking turns, the oldest first.
struct Group {
  int deadline;
  std::vector<int> pairs;
};

std::vector<Group> groups_of(const Topology& topology) {
  std::map<int, std::vector<int>> by_deadline;
  for (int pair = 0; pair < topology.size(); ++pair) by_deadline[topology.deadline(pair)].push_back(pair);
  std::vector<Group> groups;
  for (auto& [deadline, pairs] : by_deadline) groups.push_back({deadline, std::move(pairs)});
  return groups;
}

// Rounds each deadline down to `base` times a power of two. Such periods nest, and fit if their density does.
std::vector<Pair> nested_periods(const Topology& topology, const std::vector<Group>& groups, int base) {
  const auto rounded = [&](int deadline) {
    return static_cast<std::size_t>(base) * std::bit_floor(static_cast<unsigned>(deadline / base));
  };
  const std::size_t length = rounded(groups.back().deadline);
  std::size_t needed = 0;
  for (const Group& group : groups) needed += group.pairs.size() * (length / rounded(group.deadline));
  if (needed > length) return {};
  std::vector<int> slots(length, -1);
  std::size_t free = 0;
  for (const Group& group : groups) {
    for (const int pair : group.pairs) {
      while (slots[free] >= 0) ++free;
      for (std::size_t slot = free; slot < length; slot += rounded(group.deadline)) slots[slot] = pair;
    }
  }
  std::vector<Pair> period;
  for (const int pair : slots) {
    if (pair >= 0) period.push_back(topology.pairs()[pair]);
  }
  return period;
}

// Spreads each group's share of about `length` meetings evenly, and repeats that until all turns come out.
std::vector<Pair> even_shares(const Topology& topology, const std::vector<Group>& groups,
                              std::size_t length) {
  std::vector<std::pair<double, std::size_t>> word;
  std::vector<std::size_t> shares;
  std::size_t repeats = 1;
  for (const Group& group : groups) {
    const std::size_t size = group.pairs.size();
    shares.push_back((length * size + group.deadline - 1) / group.deadline);
    repeats = std::lcm(repeats, size / std::gcd(size, shares.back()));
    if (repeats * length > kMaxPeriod) return {};
  }
  if (std::reduce(shares.begin(), shares.end()) > length) return {};
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const double phase = (static_cast<double>(g) + 0.5) / static_cast<double>(groups.size());
    for (std::size_t i = 0; i < shares[g]; ++i)
      word.emplace_back((static_cast<double>(i) + phase) / static_cast<double>(shares[g]), g);
  }
  std::ranges::sort(word);
  std::vector<std::vector<std::size_t>> places(groups.size());
  for (std::size_t i = 0; i < word.size(); ++i) places[word[i].second].push_back(i);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    for (std::size_t i = 0; i < shares[g]; ++i) {
      const std::size_t again = i + groups[g].pairs.size();
      const std::size_t gap = again / shares[g] * word.size() + places[g][again % shares[g]] - places[g][i];
      if (gap > static_cast<std::size_t>(groups[g].deadline)) return {};
    }
  }
  std::vector<Pair> period;
  std::vector<std::size_t> turns(groups.size());
  for (std::size_t i = 0; i < repeats * word.size(); ++i) {
    const std::size_t g = word[i % word.size()].second;
    period.push_back(topology.pairs()[groups[g].pairs[turns[g]++ % groups[g].pairs.size()]]);
  }
  return period;
}

std::vector<Pair> construct(const Topology& topology) {
  if (topology.allows_round_robin()) return topology.pairs();
  const std::vector<Group> groups = groups_of(topology);
  const int least = groups.front().deadline;
  std::vector<Pair> period;
  for (int base = least; period.empty() && 2 * base > least; --base)
    period = nested_periods(topology, groups, base);
  for (std::size_t length = 2; period.empty() && length < 3000; ++length)
    period = even_shares(topology, groups, length);
  return period;
}

// Depth first through the ages, the most urgent group first, until they repeat.
class Search {
 public:
  explicit Search(const Topology& topology) : topology_(topology), groups_(groups_of(topology)) {}

  bool gave_up() const {
    return seen_.size() * static_cast<std::size_t>(topology_.size() + 8) > kSearchBudget;
  }
  std::size_t states() const { return seen_.size(); }

  std::optional<Schedule> run(Ages ages) {
    enter(seen_.intern(ages).id);
    while (!stack_.empty() && !gave_up()) {
      limits::check();
      Frame& top = stack_.back();
      if (top.options.empty()) {
        depth_[top.state] = kDead;
        stack_.pop_back();
        continue;
      }
      top.taken = top.options.back();
      top.options.pop_back();
      std::ranges::copy(seen_[top.state], ages.begin());
      Topology::advance(ages, top.taken);
      const auto [state, is_new] = seen_.intern(ages);
      if (is_new) {
        enter(state);
      } else if (depth_[state] != kDead) {
        Schedule found{{}, depth_[state]};
        for (const Frame& frame : stack_) found.meetings.push_back(topology_.pairs()[frame.taken]);
        return found;
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t kDead = ~std::size_t{0};
  struct Frame {
    std::uint32_t state;
    std::vector<int> options;
    int taken;
  };

  // Like Topology::urgency, but it counts a pair each time that it falls due, and so sees more dead ends.
  int urgency(std::span<const Age> ages) {
    const int horizon = std::min(2 * groups_.back().deadline, 8 * topology_.size());
    due_.assign(horizon + 1, 0);
    for (int pair = 0; pair < topology_.size(); ++pair) {
      for (int at = topology_.slack(ages, pair); at <= horizon; at += topology_.deadline(pair)) ++due_[at];
    }
    int most = kMaxCover;
    for (int k = 0, total = 0; k <= horizon; ++k) {
      total += due_[k];
      if (total > k) return -1;
      if (total == k && k > 0) most = std::min(most, k);
    }
    return most;
  }

  void enter(std::uint32_t state) {
    const std::span<const Age> ages = seen_[state];
    const int most = urgency(ages);
    std::vector<int> options;
    for (const Group& group : groups_) {
      const int oldest = std::ranges::max(group.pairs, {}, [&](int pair) { return ages[pair]; });
      if (topology_.slack(ages, oldest) <= most) options.push_back(oldest);
    }
    std::ranges::stable_sort(options, {},
                             [&](int pair) { return (ages[pair] + 1.0) / topology_.deadline(pair); });
    depth_.push_back(stack_.size());
    stack_.push_back({state, std::move(options), 0});
  }

  const Topology& topology_;
  std::vector<Group> groups_;
  Interner<Age> seen_;
  std::vector<std::size_t> depth_;  // of each state on the stack
  std::vector<Frame> stack_;
  std::vector<int> due_;
};

std::string show_density(const Topology& topology) {
  std::vector<std::string> terms;
  for (const Group& group : groups_of(topology))
    terms.push_back(fmt::format("{}/{}", group.pairs.size(), group.deadline));
  if (terms.size() > 8) terms = {terms.front(), "...", terms.back()};
  return fmt::format("{} = {:.4g}", join(terms, " + "), topology.density());
}

}  // namespace

bool keeps_cover_times(const Topology& topology, const std::vector<Pair>& period, const Ages& ages) {
  std::vector<std::int64_t> due(topology.size());
  for (int pair = 0; pair < topology.size(); ++pair) due[pair] = topology.slack(ages, pair);
  std::vector<bool> met(topology.size());
  for (std::int64_t now = 1; now <= 2 * std::ssize(period); ++now) {
    const Pair& meeting = period[static_cast<std::size_t>(now - 1) % period.size()];
    const int pair = topology.number(meeting.first, meeting.second);
    if (now > due[pair]) return false;
    due[pair] = now + topology.deadline(pair);
    met[pair] = true;
  }
  return !has_item(met, false);
}

std::optional<bool> acceptable_by_density(std::vector<int> cover) {
  std::ranges::sort(cover);
  long double density = 0;
  for (std::size_t i = 0; i < cover.size(); ++i)
    density += static_cast<long double>(cover.size() - 1 - i) / cover[i];
  if (cover[0] >= pair_count(static_cast<int>(cover.size())) || density <= 5.0 / 6 - 1e-12) return true;
  return density > 1 + 1e-12 ? std::optional(false) : std::nullopt;
}

Acceptability examine(const Topology& topology) {
  if (topology.allows_round_robin()) {
    return {true, topology.pairs(),
            fmt::format("no cover time is below the {}, so round robin keeps them all",
                        counted(topology.size(), "pair"))};
  }
  const std::string shares = fmt::format(
      "a pair whose lesser cover time is d needs at least 1/d of all meetings, and these shares add up to {}",
      show_density(topology));
  if (topology.density() > 1 + 1e-12) return {false, {}, shares + ", which is more than 1"};
  if (std::vector<Pair> period = construct(topology); !period.empty())
    return {true, std::move(period), shares};

  Search search(topology);
  if (const std::optional<Schedule> found = search.run(Ages(topology.size()))) {
    return {true,
            {found->meetings.begin() + static_cast<std::ptrdiff_t>(found->loop), found->meetings.end()},
            shares};
  }
  if (!search.gave_up()) {
    return {
        false,
        {},
        fmt::format("{}; but they cannot be interleaved: every order of meetings misses a deadline", shares)};
  }
  if (topology.density() <= 5.0 / 6 - 1e-12)
    return {true, {}, shares + ", and 5/6 or less always fits (Kawamura 2024)"};
  return {std::nullopt,
          {},
          fmt::format("{}; a search of {} found neither a schedule nor that there is none", shares,
                      counted(search.states(), "state"))};
}

std::optional<Schedule> continue_from(const Topology& topology, const Ages& ages) {
  if (topology.allows_round_robin()) {
    std::vector<Pair> order = topology.pairs();
    std::ranges::stable_sort(
        order, {}, [&](Pair pair) { return topology.slack(ages, topology.number(pair.first, pair.second)); });
    return keeps_cover_times(topology, order, ages) ? std::optional(Schedule{order, 0}) : std::nullopt;
  }
  std::vector<Pair> period = construct(topology);
  for (std::size_t turn = 0; turn < std::min<std::size_t>(period.size(), 5000); ++turn) {
    if (keeps_cover_times(topology, period, ages)) return Schedule{period, 0};
    std::rotate(period.begin(), period.begin() + 1, period.end());
    limits::check();
  }
  return Search(topology).run(ages);
}

}  // namespace popcheck
