// The configurations of one family, numbered in mixed radix by their local states, with tables of steps.
#pragma once

#include "system/protocol/universe.hpp"

namespace popcheck {

class StepTables {
 public:
  using Index = std::uint32_t;
  using Digits = std::vector<std::uint32_t>;  // each agent's local state, by its number in its LocalSpace

  /// Whether the steps are local, and the tables of a fair size.
  static bool suit(Protocol& protocol, const Universe& universe);

  /// No step may have a fault.
  StepTables(Protocol& protocol, Universe& universe, const Configuration& family);

  Index size() const { return size_; }
  /// The meetings come first, in the order of the pairs.
  const std::vector<Step>& steps() const { return steps_; }

  void decode(Index index, Digits& digits) const {
    digits.resize(radices_.size());
    for (std::size_t agent = radices_.size() - 1; agent > 0; --agent) {
      digits[agent] = index % radices_[agent];
      index /= radices_[agent];
    }
    digits[0] = index;
  }
  void write(Index index, Configuration& configuration) const;
  /// Nothing for a configuration of another family.
  std::optional<Index> index_of(ConfigurationView configuration) const;

  /// What each outcome adds to the index, modulo 2^32.
  std::span<const std::uint32_t> shifts(std::size_t step, const Digits& digits) const {
    return forward_[step].from(entry(steps_[step], digits));
  }
  /// The same for the ways in which the step leads here. Its first use is for one thread.
  std::span<const std::uint32_t> shifts_back(std::size_t step, const Digits& digits);

  bool fair_action_enabled(const Digits& digits) const {
    for (const std::size_t step : fair_) {
      if (!shifts(step, digits).empty()) return true;
    }
    return false;
  }

 private:
  std::uint32_t entry(const Step& step, const Digits& digits) const {
    return step.is_meeting() ? digits[step.first] * radices_[step.second] + digits[step.second]
                             : digits[step.first];
  }
  Index part_of(const Step& step, std::uint32_t entry) const;
  Digraph tabulate(const Step& step) const;

  Protocol& protocol_;
  std::vector<const std::vector<LocalId>*> states_;  // by agent
  std::vector<LocalSpace> spaces_;
  std::vector<std::uint32_t> radices_, weights_;
  Index size_ = 1;
  std::vector<Step> steps_;
  std::vector<std::size_t> fair_;
  std::vector<Digraph> forward_, backward_;  // by step, from an entry to its shifts
};

}  // namespace popcheck
