// Which agents can meet, and how soon they must.
//
// Under cover times, agent i meets every other agent in each window of cover[i] meetings. So each pair has a
// deadline, the lesser of its two cover times, and an age: the meetings since its own last one, which must
// stay below the deadline.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace popcheck {

constexpr int kMaxAgents = 1000;
/// For a simulation in which all agents can meet and none has an id, so that no pair need be listed.
constexpr int kMaxAnonymousAgents = 100'000;

constexpr int kMaxCover = 1'000'000;

using Age = std::uint32_t;
using Ages = std::vector<Age>;  // one for each pair

struct Pair {
  int first;
  int second;
  bool operator==(const Pair&) const = default;
};

/// Meetings, of which those from `loop` on repeat for ever.
struct Schedule {
  std::vector<Pair> meetings;
  std::size_t loop = 0;
};

constexpr int pair_count(int agents) { return agents * (agents - 1) / 2; }

class Topology {
 public:
  /// Every two agents are a pair, with no deadline.
  explicit Topology(int agents);
  /// With a cover time for each agent.
  explicit Topology(std::vector<int> cover);
  /// With only these pairs, which are in order, and a cover time for each agent or for none.
  Topology(int agents, std::vector<Pair> pairs, std::vector<int> cover);

  /// For more than kMaxAgents. It has no list of pairs, and only a simulation can do without.
  static Topology unlisted(int agents) {
    Topology made(0);
    made.agents_ = agents;
    return made;
  }

  int agents() const { return agents_; }
  /// Those that can meet, and so are owed a meeting. They are numbered in order: (0, 1), (0, 2), ...
  const std::vector<Pair>& pairs() const { return pairs_; }
  int size() const { return static_cast<int>(pairs_.size()); }
  /// Whether every two agents are one pair.
  bool is_plain() const { return numbers_.empty(); }
  /// -1 if they are no pair. Unless it is plain, their order matters.
  int number(int a, int b) const {
    if (!is_plain()) return numbers_[a * agents_ + b];
    return a < b ? a * agents_ - a * (a + 1) / 2 + b - a - 1 : number(b, a);
  }

  /// That of the pair which an automorphism makes of this one.
  int image(Pair pair, std::span<const int> places) const {
    const int same_order = number(places[pair.first], places[pair.second]);
    return same_order >= 0 ? same_order : number(places[pair.second], places[pair.first]);
  }
  /// How many pairs two agents make: 2 if either can be the initiator.
  int pairs_of(int a, int b) const {
    return is_plain() ? 1 : (number(a, b) >= 0 ? 1 : 0) + (number(b, a) >= 0 ? 1 : 0);
  }

  /// The rest is only for one that has.
  bool has_deadlines() const { return !cover_.empty(); }
  const std::vector<int>& cover() const { return cover_; }
  bool has_one_cover_time() const { return has_one_cover_time_; }
  int deadline(int pair) const { return deadlines_[pair]; }
  /// The pair must meet within this many meetings.
  int slack(std::span<const Age> ages, int pair) const {
    return deadlines_[pair] - static_cast<int>(ages[pair]);
  }

  /// The share of all meetings that the deadlines claim.
  double density() const;
  bool allows_round_robin() const;

  /// The most slack that the pair to meet next may have. For each k at most k pairs can be due within k
  /// meetings, and where k are, one of those comes next. If round robin is allowed, this leaves no dead end.
  int urgency(std::span<const Age> ages) const;

  static void advance(std::span<Age> ages, int pair);

 private:
  void set_cover(std::vector<int> cover);
  int agents_;
  std::vector<int> cover_;
  std::vector<Pair> pairs_;
  std::vector<int> numbers_;  // by both agents
  std::vector<int> deadlines_;
  bool has_one_cover_time_ = false;
};

}  // namespace popcheck
