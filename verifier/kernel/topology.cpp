#include "kernel/topology.hpp"

#include <algorithm>
#include <limits>

namespace popcheck {

Topology::Topology(int agents) : agents_(agents) {
  for (int a = 0; a < agents; ++a) {
    for (int b = a + 1; b < agents; ++b) pairs_.push_back({a, b});
  }
}

Topology::Topology(std::vector<int> cover) : Topology(static_cast<int>(cover.size())) {
  set_cover(std::move(cover));
}

Topology::Topology(int agents, std::vector<Pair> pairs, std::vector<int> cover)
    : agents_(agents), pairs_(std::move(pairs)), numbers_(static_cast<std::size_t>(agents) * agents, -1) {
  for (int pair = 0; pair < size(); ++pair)
    numbers_[pairs_[pair].first * agents + pairs_[pair].second] = pair;
  if (!cover.empty()) set_cover(std::move(cover));
}

void Topology::set_cover(std::vector<int> cover) {
  cover_ = std::move(cover);
  has_one_cover_time_ = std::ranges::count(cover_, cover_[0]) == agents_;
  for (const auto& [a, b] : pairs_) deadlines_.push_back(std::min(cover_[a], cover_[b]));
}

double Topology::density() const {
  long double total = 0;
  for (const int deadline : deadlines_) total += 1.0L / deadline;
  return static_cast<double>(total);
}

bool Topology::allows_round_robin() const { return std::ranges::min(deadlines_) >= size(); }

int Topology::urgency(std::span<const Age> ages) const {
  thread_local std::vector<int> due;
  due.assign(size() + 1, 0);
  for (int pair = 0; pair < size(); ++pair) {
    if (const int left = slack(ages, pair); left <= size()) ++due[std::max(left, 0)];
  }
  int most = std::numeric_limits<int>::max();
  for (int k = 0, total = 0; k <= size(); ++k) {
    total += due[k];
    if (total > k) return std::numeric_limits<int>::min();
    if (total == k && k > 0) most = std::min(most, k);
  }
  return most;
}

void Topology::advance(std::span<Age> ages, int pair) {
  for (Age& age : ages) ++age;
  ages[pair] = 0;
}

}  // namespace popcheck
