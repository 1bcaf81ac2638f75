// Tables of the steps in one family of configurations.
#pragma once

#include "engines/stabilization/orbits.hpp"
#include "system/protocol/universe.hpp"

namespace popcheck {

class StepTables {
 public:
  using Index = Orbits::Index;
  using Digits = Orbits::Digits;

  /// Whether the steps are local, and the tables of a fair size.
  static bool suit(Protocol& protocol, const Universe& universe);

  /// No step may have a fault.
  StepTables(Protocol& protocol, Universe& universe, const Configuration& family);

  const Orbits& orbits() const { return orbits_; }
  Index size() const { return static_cast<Index>(orbits_.size()); }
  /// The meetings come first, in the order of the pairs.
  const std::vector<Step>& steps() const { return steps_; }

  void write(const Digits& digits, Configuration& configuration) const;
  /// Nothing for a configuration of another family.
  std::optional<Index> index_of(ConfigurationView configuration) const;

  /// Calls visit(first, second) with the digits of the step's agents after each outcome.
  template <class Visit>
  void for_each_outcome(std::size_t step, const Digits& digits, const Visit& visit) const {
    unpack(forward_[step], steps_[step], digits, visit);
  }
  std::vector<Digits> after(std::size_t step, const Digits& digits) const {
    return changed(forward_, step, digits);
  }
  /// The ways in which the step leads here. Its first use is for one thread.
  std::vector<Digits> before(std::size_t step, const Digits& digits);

  bool fair_action_enabled(const Digits& digits) const {
    return std::ranges::any_of(
        fair_, [&](std::size_t step) { return !forward_[step].from(digits[steps_[step].first]).empty(); });
  }

 private:
  // A table leads from an entry to the same two digits, packed.
  std::uint32_t entry(const Step& step, std::uint32_t first, std::uint32_t second) const {
    return step.is_meeting() ? second * orbits_.radix(step.first) + first : first;
  }
  unsigned bits_of(const Step& step) const { return std::bit_width(orbits_.radix(step.first)); }

  template <class Visit>
  void unpack(const Digraph& table, const Step& step, const Digits& digits, const Visit& visit) const {
    const unsigned bits = bits_of(step);
    for (const std::uint32_t both : table.from(entry(step, digits[step.first], digits[step.second])))
      visit(both & ((1U << bits) - 1), both >> bits);
  }
  std::vector<Digits> changed(const std::vector<Digraph>& tables, std::size_t step,
                              const Digits& digits) const;
  Digraph tabulate(const Step& step) const;

  Protocol& protocol_;
  Orbits orbits_;
  std::vector<const std::vector<LocalId>*> states_;  // by agent
  std::vector<LocalSpace> spaces_;
  std::vector<Step> steps_;
  std::vector<std::size_t> fair_;
  std::vector<Digraph> forward_, backward_;  // by step
};

/// The steps from one index after another. Within a block, little has to be worked out again.
class Cursor {
 public:
  using Index = Orbits::Index;

  explicit Cursor(const StepTables& tables);

  void move_to(Index index) {
    if (index - block_ >= block_size_) enter(index);
    if (has_lead_) digits_[0] = lead_ = index - block_;
  }
  const Orbits::Digits& digits() const { return digits_; }

  /// Calls visit(index, renaming) for each outcome.
  template <class Visit>
  void for_each_target(std::size_t number, const Visit& visit) {
    const Step& step = tables_.steps()[number];
    if (!has_lead_ || step.first != 0) {
      for (const Orbits::Place& place : without_lead(number)) visit(place.block + lead_, place.renaming);
    } else if (!step.is_meeting()) {
      tables_.for_each_outcome(number, digits_,
                               [&](std::uint32_t lead, std::uint32_t) { visit(block_ + lead, 0); });
    } else {
      tables_.for_each_outcome(number, digits_, [&](std::uint32_t lead, std::uint32_t digit) {
        Known<Orbits::Place>& known = with_digit_[step.second][digit];
        if (known.block != block_) known = {block_, place_with(step.second, digit)};
        visit(known.value.block + lead, known.value.renaming);
      });
    }
  }

 private:
  template <class T>
  struct Known {
    Index block = kNoVertex;
    T value;
  };

  void enter(Index index);
  Orbits::Place place_with(int agent, std::uint32_t digit);
  const std::vector<Orbits::Place>& without_lead(std::size_t step) {
    if (targets_[step].block != block_) find_targets(step);
    return targets_[step].value;
  }
  void find_targets(std::size_t number);

  const StepTables& tables_;
  const bool has_lead_ = tables_.orbits().has_lead();
  const Index block_size_ = tables_.orbits().block_size();
  Index block_ = 0, lead_ = 0;
  Orbits::Digits digits_, scratch_;
  std::vector<std::vector<Known<Orbits::Place>>> with_digit_;  // by agent, and the digit that it takes
  std::vector<Known<std::vector<Orbits::Place>>> targets_;     // by step
};

}  // namespace popcheck
