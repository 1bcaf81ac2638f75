#pragma once

#include <span>
#include <vector>

namespace popcheck {

/// Agent i goes to place permutation[i].
using Permutation = std::vector<int>;

/// Classes of agents that can change places without changing what the system can do.
class Symmetry {
 public:
  /// Agents with equal keys share a class.
  explicit Symmetry(const std::vector<int>& keys);
  static Symmetry none(int agents);

  /// With each of these agents in a class of its own.
  Symmetry setting_apart(std::span<const int> agents) const;

  int agents() const { return static_cast<int>(class_of_.size()); }
  /// In the order of their first agents.
  const std::vector<std::vector<int>>& classes() const { return classes_; }
  int class_of(int agent) const { return class_of_[agent]; }
  bool is_alone(int agent) const { return classes_[class_of_[agent]].size() == 1; }

  /// The number of permutations.
  double order() const;
  /// All of them, the identity first. For small populations.
  std::vector<Permutation> permutations() const;

 private:
  std::vector<std::vector<int>> classes_;
  std::vector<int> class_of_;
};

template <class T>
void permute(const Permutation& places, std::span<const T> from, std::vector<T>& to) {
  to.resize(from.size());
  for (std::size_t i = 0; i < from.size(); ++i) to[places[i]] = from[i];
}

}  // namespace popcheck
