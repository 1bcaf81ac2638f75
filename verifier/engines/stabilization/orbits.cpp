// A sorted list of digits is numbered in the combinatorial number system, and the permutation that sorts it
// by its inversions.
#include "engines/stabilization/orbits.hpp"

namespace popcheck {
namespace {

Symmetry symmetry_within(const Symmetry& whole, const Configuration& family) {
  std::vector<int> keys;
  for (int agent = 0; agent < whole.agents(); ++agent) {
    keys.push_back(*std::ranges::find_if(whole.classes()[whole.class_of(agent)],
                                         [&](int other) { return family[other] == family[agent]; }));
  }
  return Symmetry(keys);
}

}  // namespace

Orbits::Orbits(const Protocol& protocol, const Configuration& family)
    : symmetry_(symmetry_within(protocol.symmetry(), family)),
      has_lead_(symmetry_.is_alone(0) &&
                std::ranges::count(protocol.topology().pairs(), 0, &Pair::second) == 0) {
  for (const LocalId shape : family) radices_.push_back(LocalSpace(protocol, shape).size());
  for (const std::vector<int>& members : symmetry_.classes()) {
    const std::uint32_t radix = radices_[members[0]];
    double multisets = 1;
    for (double i = 0; i < static_cast<double>(members.size()); ++i)
      multisets = multisets * (radix + i) / (i + 1);
    const double weight = std::exchange(size_, size_ * multisets);
    if (size_ >= kNoVertex || (members[0] == 0 && has_lead())) continue;
    Class& own =
        classes_.emplace_back(Class{members, static_cast<Index>(multisets), static_cast<Index>(weight)});
    own.below.resize(members.size());
    for (std::size_t i = 1; i < members.size(); ++i) {
      own.below[i].resize(radix);
      for (std::uint32_t digit = 1; digit < radix; ++digit)
        own.below[i][digit] = own.below[i][digit - 1] + (i == 1 ? digit : own.below[i - 1][digit]);
    }
  }
}

void Orbits::decode(Index index, Digits& digits) const {
  digits.resize(radices_.size());
  digits[0] = index % block_size();
  for (const auto& [members, size, weight, below] : classes_) {
    Index rest = index / weight % size;
    for (std::size_t i = members.size() - 1; i > 0; --i) {
      digits[members[i]] = std::ranges::upper_bound(below[i], rest) - below[i].begin() - 1;
      rest -= below[i][digits[members[i]]];
    }
    digits[members[0]] = rest;
  }
}

Orbits::Place Orbits::place(const Digits& digits) const {
  Place found{0, 0};
  for (const auto& [members, size, weight, below] : classes_) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      const std::uint32_t digit = digits[members[i]];
      std::uint32_t rank = 0;
      std::uint32_t inversions = 0;
      for (std::size_t j = 0; j < i; ++j) rank += digits[members[j]] <= digit ? 1 : 0;
      for (std::size_t j = i + 1; j < members.size(); ++j) inversions += digits[members[j]] < digit ? 1 : 0;
      rank += inversions;
      found.block += weight * (rank == 0 ? digit : below[rank][digit]);
      found.renaming = found.renaming * (members.size() - i) + inversions;
    }
  }
  return found;
}

std::vector<Permutation> Orbits::renamings() const {
  const std::vector<Permutation> all = symmetry_.permutations();
  std::vector<Permutation> numbered(all.size());
  for (const Permutation& places : all) {
    std::size_t number = 0;
    for (const Class& own : classes_) {
      for (auto member = own.members.begin(); member != own.members.end(); ++member) {
        number = number * (own.members.end() - member) +
                 std::count_if(member, own.members.end(),
                               [&](int later) { return places[later] < places[*member]; });
      }
    }
    numbered[number] = places;
  }
  return numbered;
}

}  // namespace popcheck
