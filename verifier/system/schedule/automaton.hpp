// The age automaton: its states are the ages from which a schedule can go on for ever, and its moves are
// meetings. With symmetry one state stands for each orbit, and a move also says how the agents change places.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel/topology.hpp"
#include "support/interner.hpp"
#include "system/schedule/symmetry.hpp"

namespace popcheck {

using Row = std::uint32_t;  // a state of the automaton; it is a row of the exact engine's matrix

class AgeAutomaton {
 public:
  static constexpr double kMaxRows = 1e9;

  /// Moves with one label act alike on configurations.
  struct Label {
    Pair pair;
    Permutation places;
  };
  struct Move {
    Row from;
    Row to;
    std::uint32_t label;
  };

  /// All schedules. Throws GaveUp beyond `max_rows`. It has no rows if the vector is not acceptable.
  AgeAutomaton(const Topology& topology, const Symmetry& symmetry, double max_rows);
  /// Only the schedule that repeats `period`.
  AgeAutomaton(const Topology& topology, const std::vector<Pair>& period);

  /// The part of a symmetry that is worth giving it.
  static Symmetry usable(const Topology& topology, Symmetry symmetry);
  /// Tight unequal deadlines leave far fewer.
  static double estimate_rows(const Topology& topology, const Symmetry& symmetry);
  static double bytes_for(double rows);
  /// Throws GaveUp if an estimate says that there is no point in trying.
  static void check_size(const Topology& topology, const Symmetry& symmetry, double max_rows);

  Row rows() const { return static_cast<Row>(ids_.size()); }
  Row start() const { return row_of_[0]; }
  std::span<const Age> ages(Row row) const { return states_[ids_[row]]; }
  /// Calls visit(from, to, label).
  template <class Visit>
  void for_each_move(const Visit& visit) const {
    for (const std::vector<Move>& piece : moves_) {
      for (const Move& move : piece) visit(move.from, move.to, move.label);
    }
  }
  const std::vector<Label>& labels() const { return labels_; }

  /// Rows from here on have pairs that have yet to meet. They are passed once, and alone have stabilizers.
  Row first_transient() const { return first_transient_; }
  /// How many age vectors the row stands for.
  std::uint32_t orbit(Row row) const { return orbits_[ids_[row]]; }
  std::uint64_t states() const;

  /// The row of these ages, if they have one, with each permutation that takes them there.
  std::optional<Row> find(std::span<const Age> ages, std::vector<const Permutation*>& ways) const;

 private:
  struct Canonical;
  struct Worker;

  void sort_permutations(const Symmetry& symmetry);
  void canonicalize(std::span<const Age> ages, Canonical& result) const;
  void expand(std::uint32_t begin, std::uint32_t end, Worker& worker);
  void explore(double max_rows);
  std::vector<std::uint8_t> without_dead_ends() const;
  void number_rows(const std::vector<std::uint8_t>& alive);
  void number_labels();

  Topology topology_;
  std::vector<Permutation> permutations_;
  // For each permutation, the pair that comes to each pair's place.
  std::vector<std::vector<int>> pair_sources_;
  // Those sort the permutations. Being a group, they fall into equal blocks that agree up to a place.
  struct Fork {
    std::uint32_t place;
    std::uint32_t block;
  };
  std::vector<Fork> forks_;
  Interner<Age> states_;
  std::vector<std::uint32_t> orbits_;     // by id in states_
  std::vector<Row> row_of_;               // by id in states_
  std::vector<std::uint32_t> ids_;        // by row
  std::vector<std::vector<Move>> moves_;  // in the pieces that the threads made
  std::vector<Label> labels_;
  Row first_transient_ = 0;
};

}  // namespace popcheck
