// What the envelope keeps for a node: for each two groups, a lower bound on the ages of their pairs.
// Ordered pairs share one for both orders.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "engines/envelope/multisets.hpp"

namespace popcheck {

/// It saturates, which leaves it a lower bound.
using LeastAge = std::uint16_t;
constexpr LeastAge kNeverMet = 0xFFFF;  // also where there is no pair, as inside a group of one

constexpr unsigned age_count(std::size_t groups) { return static_cast<unsigned>(groups * (groups + 1) / 2); }
constexpr unsigned age_index(unsigned a, unsigned b) { return age_count(std::max(a, b)) + std::min(a, b); }

/// The entries of a node. After the ages come `marks` entries for each group, which travel with its agents.
struct AgeFormat {
  bool has_ages = false;
  bool ticks = false;  // whether meetings make the other pairs older
  unsigned marks = 0;

  unsigned size(std::size_t groups) const {
    return has_ages ? age_count(groups) + marks * static_cast<unsigned>(groups) : 0;
  }
};

/// Zero for each pair that the groups have.
void zero_ages(const Multisets& nodes, Groups groups, LeastAge* ages);
/// How many entries have no pair.
unsigned count_void(const Multisets& nodes, Groups groups);

/// The entries after an edge: each is the least over the agents or pairs that the edge takes there.
void carry(const AgeFormat& format, unsigned set_apart, Groups from, Groups to, Transfer transfer,
           const LeastAge* before, LeastAge* after);

/// Which meetings some ages allow. Like Topology::urgency, it allows no fewer when the ages are lower.
class Deadlines {
 public:
  Deadlines(const Multisets& nodes, Groups groups, const LeastAge* ages);

  bool feasible() const { return urgency_ > 0; }
  bool allow_all() const { return urgency_ == std::numeric_limits<int>::max(); }
  bool allow(unsigned a, unsigned b) const { return allow_all() || slack(a, b) <= urgency_; }
  bool allow(Transfer transfer) const {
    return !transfer.is_meeting() || allow(transfer.first, transfer.second);
  }

 private:
  int slack(unsigned a, unsigned b) const { return std::min(cover_[a], cover_[b]) - ages_[age_index(a, b)]; }

  const LeastAge* ages_;  // null if there are no deadlines
  std::array<int, kMaxMultisetAgents> cover_;
  int urgency_;
};

}  // namespace popcheck
