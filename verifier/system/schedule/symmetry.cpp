#include "system/schedule/symmetry.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace popcheck {

Permutation composed(const Permutation& second, Permutation first) {
  for (int& place : first) place = second[place];
  return first;
}

Symmetry::Symmetry(const std::vector<int>& keys) {
  std::map<int, int> numbers;
  for (const int key : keys) {
    const auto [entry, is_new] = numbers.emplace(key, classes_.size());
    if (is_new) classes_.emplace_back();
    classes_[entry->second].push_back(agents());
    class_of_.push_back(entry->second);
  }
}

Symmetry Symmetry::none(int agents) {
  std::vector<int> keys(agents);
  std::iota(keys.begin(), keys.end(), 0);
  return Symmetry(keys);
}

Symmetry Symmetry::setting_apart(std::span<const int> agents) const {
  std::vector<int> keys = class_of_;
  for (const int agent : agents) keys[agent] = -1 - agent;
  Symmetry finer(keys);
  for (const Permutation& turn : turns_) {
    if (std::ranges::all_of(agents, [&](int agent) { return turn[agent] == agent; }))
      finer.turns_.push_back(turn);
  }
  return finer;
}

Symmetry Symmetry::with_turns(std::vector<Permutation> turns) const {
  Symmetry made = *this;
  made.turns_ = std::move(turns);
  return made;
}

bool Symmetry::is_alone(int agent) const {
  return classes_[class_of_[agent]].size() == 1 &&
         std::ranges::all_of(turns_, [&](const Permutation& turn) { return turn[agent] == agent; });
}

std::vector<std::vector<int>> Symmetry::orbits() const {
  std::vector<int> keys = class_of_;
  for (const Permutation& turn : turns_) {
    for (int agent = 0; agent < agents(); ++agent)
      keys[agent] = std::min(keys[agent], class_of_[turn[agent]]);
  }
  return Symmetry(keys).classes_;
}

double Symmetry::order() const {
  auto total = static_cast<double>(turns_.size() + 1);
  for (const std::vector<int>& members : classes_)
    total *= std::tgamma(static_cast<double>(members.size()) + 1);
  return total;
}

std::vector<Permutation> Symmetry::permutations() const {
  std::vector<Permutation> all(1, Permutation(agents()));
  for (const std::vector<int>& members : classes_) {
    std::vector<Permutation> longer;
    std::vector<int> places = members;
    do {
      for (Permutation permutation : all) {
        for (std::size_t i = 0; i < members.size(); ++i) permutation[members[i]] = places[i];
        longer.push_back(std::move(permutation));
      }
    } while (std::next_permutation(places.begin(), places.end()));
    all = std::move(longer);
  }
  const std::size_t within_classes = all.size();
  for (const Permutation& turn : turns_) {
    for (std::size_t i = 0; i < within_classes; ++i) all.push_back(composed(turn, all[i]));
  }
  return all;
}

}  // namespace popcheck
