#include "system/schedule/symmetry.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace popcheck {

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
  return Symmetry(keys);
}

double Symmetry::order() const {
  double total = 1;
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
  return all;
}

}  // namespace popcheck
