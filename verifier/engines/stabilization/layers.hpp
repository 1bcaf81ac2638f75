#pragma once

#include "engines/stabilization/step_tables.hpp"
#include "support/bits.hpp"
#include "support/caches.hpp"
#include "system/schedule/automaton.hpp"

namespace popcheck {

// Sets of rows of the age automaton, by number. Few distinct ones occur, so their operations are remembered.

/// The meetings between rows. Without deadlines there is one row.
struct RowGraph {
  static constexpr Row kNone = ~Row{0};

  RowGraph(const Topology& topology, double max_rows);

  Row rows = 1;
  int pairs;
  std::vector<Row> next;  // by row and pair
};

/// For one thread.
class RowSets {
 public:
  using Id = std::uint32_t;
  static constexpr Id kEmpty = 0;

  explicit RowSets(const RowGraph& graph);

  Id all() const { return all_; }
  bool contains(Id set, Row row) const { return (sets_[set][row / 64] >> (row % 64) & 1U) != 0; }

  Id after(Id set, int pair) {
    const std::size_t at = std::size_t{set} * graph_.pairs + pair;
    return at < images_.size() && images_[at] != kUnknown ? images_[at] : compute_image(set, pair);
  }

  Id join(Id a, Id b) {
    if (a == b || a == kEmpty) return b;
    Join& known = joins_.slot(0, std::uint64_t{a} << 32U | b);
    if (known.a != a || known.b != b) known = {a, b, compute_union(a, b)};
    return known.both;
  }

 private:
  static constexpr Id kUnknown = ~Id{0};
  struct Join {
    Id a = kEmpty, b = kEmpty, both = kEmpty;
  };

  Id compute_image(Id set, int pair);
  Id compute_union(Id a, Id b);

  const RowGraph& graph_;
  Interner<Word> sets_;
  Id all_;
  std::vector<Id> images_;
  Memo<Join> joins_{1U << 14U};
  std::vector<Word> scratch_;
};

// Layer k has the states that an execution can be in after k counted meetings or more. It may start anywhere,
// so the layers shrink, and soon are far smaller than the set of all states. In the end they stop changing.

struct Cell {
  StepTables::Index index;
  RowSets::Id rows;
  bool operator==(const Cell&) const = default;
};

using Layer = std::vector<Cell>;  // by index

class Layers {
 public:
  /// No execution enters `barred`. Unless `counts_all`, no meeting counts while a fair action is enabled.
  Layers(const StepTables& tables, const RowGraph& graph, const Bits& barred, bool counts_all);

  /// The last one repeats for ever.
  const std::vector<Layer>& all() const { return layers_; }
  RowSets& rows() { return rows_; }
  bool counts_meetings(const StepTables::Digits& digits) const {
    return counts_all_ || !tables_.fair_action_enabled(digits);
  }
  /// What those of its states in which a meeting counts reach without one.
  Layer before_a_count(const Layer& layer);

 private:
  void add(StepTables::Index index, RowSets::Id rows);
  void meet(const Cell& cell, const StepTables::Digits& digits);
  Layer closed();

  const StepTables& tables_;
  int pairs_;
  const Bits& barred_;
  bool counts_all_;
  RowSets rows_;
  std::vector<Layer> layers_;

  // The set that is being built.
  std::vector<RowSets::Id> growing_;
  Bits present_, pending_;
};

}  // namespace popcheck
