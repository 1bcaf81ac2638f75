// Agent i meets every other agent in each window of cover[i] meetings. So each pair has a deadline, the
// lesser of its two cover times, and an age: the meetings since its own last one, which must stay below the
// deadline.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace popcheck {

constexpr int kMaxAgents = 1000;
constexpr int kMaxCover = 1'000'000;

using Age = std::uint32_t;
using Ages = std::vector<Age>;  // one for each pair

struct Pair {
  int first;
  int second;
  bool operator==(const Pair&) const = default;
};

constexpr int pair_count(int agents) { return agents * (agents - 1) / 2; }

/// Pairs are numbered (0, 1), (0, 2), ..., (1, 2), ...
constexpr int pair_number(int agents, int a, int b) {
  return a < b ? a * agents - a * (a + 1) / 2 + b - a - 1 : pair_number(agents, b, a);
}

std::vector<Pair> all_pairs(int agents);

class CoverTimes {
 public:
  explicit CoverTimes(std::vector<int> cover);

  const std::vector<int>& cover() const { return cover_; }
  int agents() const { return static_cast<int>(cover_.size()); }
  const std::vector<Pair>& pairs() const { return pairs_; }
  int size() const { return static_cast<int>(pairs_.size()); }
  int number(int a, int b) const { return pair_number(agents(), a, b); }
  int deadline(int pair) const { return deadlines_[pair]; }
  /// The pair must meet within this many meetings.
  int slack(std::span<const Age> ages, int pair) const {
    return deadlines_[pair] - static_cast<int>(ages[pair]);
  }

  /// The share of all meetings that the deadlines claim.
  double density() const;
  bool allows_round_robin() const;

  /// The most slack that the pair to meet next may have. For each k at most k pairs can be due within k
  /// meetings, and where k are, one of those comes next. Where round robin is allowed this excludes every
  /// dead end.
  int urgency(std::span<const Age> ages) const;

  static void advance(std::span<Age> ages, int pair);

 private:
  std::vector<int> cover_;
  std::vector<Pair> pairs_;
  std::vector<int> deadlines_;
};

/// The items of "4,4,4", "4, 4, 4" or "(4,4,4)".
std::vector<std::string> vector_items(std::string_view text);
/// Reads such a vector. `what` names the option in an error.
std::vector<int> parse_cover(std::string_view text, std::string_view what);
std::string show_cover(const std::vector<int>& cover);

}  // namespace popcheck
