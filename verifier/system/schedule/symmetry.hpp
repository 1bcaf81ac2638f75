#pragma once

#include <span>
#include <vector>

namespace popcheck {

/// Agent i goes to place permutation[i].
using Permutation = std::vector<int>;

Permutation composed(const Permutation& second, Permutation first);

/// The ways in which agents can change places without changing what the system can do: freely within each
/// class, and by *turns*, such as the rotations of a ring, which take classes to classes in their order.
class Symmetry {
 public:
  /// Agents with equal keys share a class.
  explicit Symmetry(const std::vector<int>& keys);
  static Symmetry none(int agents);

  /// They must make a group with the identity, which is not among them.
  Symmetry with_turns(std::vector<Permutation> turns) const;
  Symmetry without_turns() const { return with_turns({}); }
  /// With each of these agents in a class of its own, which no turn moves.
  Symmetry setting_apart(std::span<const int> agents) const;

  int agents() const { return static_cast<int>(class_of_.size()); }
  /// In the order of their first agents.
  const std::vector<std::vector<int>>& classes() const { return classes_; }
  int class_of(int agent) const { return class_of_[agent]; }
  bool has_crowds() const { return classes_.size() < class_of_.size(); }
  const std::vector<Permutation>& turns() const { return turns_; }
  /// Whether it always keeps its place.
  bool is_alone(int agent) const;
  /// The sets of places that an agent can come to.
  std::vector<std::vector<int>> orbits() const;

  /// The number of permutations.
  double order() const;
  /// All of them, the identity first. For small populations.
  std::vector<Permutation> permutations() const;

 private:
  std::vector<std::vector<int>> classes_;
  std::vector<int> class_of_;
  std::vector<Permutation> turns_;
};

}  // namespace popcheck
