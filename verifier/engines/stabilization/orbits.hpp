// The configurations of one family up to symmetry, numbered densely.
#pragma once

#include "system/protocol/local_sweep.hpp"

namespace popcheck {

/// An index is a *block* times the radix of the *lead*, plus the lead's digit. The lead is agent 0, if
/// symmetry leaves it alone and it is the first agent of all its steps. A block has a multiset of digits for
/// each other class.
class Orbits {
 public:
  using Index = std::uint32_t;
  using Digits = std::vector<std::uint32_t>;  // each agent's local state, by its number in its LocalSpace

  /// Where some digits belong.
  struct Place {
    Index block;             // its first index
    std::uint32_t renaming;  // takes them there; 0 is the identity
  };

  Orbits(const Protocol& protocol, const Configuration& family);

  /// It may be more than an index can hold; nothing else may then be used.
  double size() const { return size_; }
  const Symmetry& symmetry() const { return symmetry_; }
  std::uint32_t radix(int agent) const { return radices_[agent]; }
  bool has_lead() const { return has_lead_; }
  std::uint32_t block_size() const { return has_lead() ? radices_[0] : 1; }
  /// By their numbers.
  std::vector<Permutation> renamings() const;

  void decode(Index index, Digits& digits) const;
  Place place(const Digits& digits) const;
  Index index(const Digits& digits) const { return place(digits).block + (has_lead() ? digits[0] : 0); }

 private:
  struct Class {
    std::vector<int> members;
    Index size, weight;
    /// [i][d]: how many multisets of i + 1 digits lie below d. The first is left out, since that is d.
    std::vector<std::vector<Index>> below;
  };

  Symmetry symmetry_;
  bool has_lead_;
  std::vector<std::uint32_t> radices_;
  std::vector<Class> classes_;  // but for the lead's
  double size_ = 1;
};

}  // namespace popcheck
