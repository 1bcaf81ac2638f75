#pragma once

#include "engines/stabilization/step_tables.hpp"
#include "support/bits.hpp"
#include "support/caches.hpp"
#include "system/schedule/automaton.hpp"

namespace popcheck {

// Sets of rows of the age automaton, by number. Few distinct ones occur, so their operations are remembered.

/// Maps from rows to rows: first the meetings, and then the renamings of agents. Without deadlines there is
/// one row.
struct RowGraph {
  static constexpr Row kNone = ~Row{0};

  /// The automaton has no symmetry. It is null without deadlines.
  RowGraph(const Topology& topology, const AgeAutomaton* automaton,
           const std::vector<Permutation>& renamings);

  Row after(Row row, std::size_t map) const { return next[std::size_t{row} * maps + map]; }

  Row rows = 1;
  int pairs, maps;
  std::vector<Row> next;  // by row and map
};

/// For one thread.
class RowSets {
 public:
  using Id = std::uint32_t;
  static constexpr Id kEmpty = 0;

  explicit RowSets(const RowGraph& graph);

  Id all() const { return all_; }
  bool contains(Id set, Row row) const { return (sets_[set][row / 64] >> (row % 64) & 1U) != 0; }

  Id after(Id set, int map) {
    const std::size_t at = std::size_t{set} * graph_.maps + map;
    return at < images_.size() && images_[at] != kUnknown ? images_[at] : compute_image(set, map);
  }
  Id renamed(Id set, std::uint32_t renaming) {
    return renaming == 0 ? set : after(set, graph_.pairs + static_cast<int>(renaming));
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

  Id compute_image(Id set, int map);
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

/// Adjacent orbits with the same rows. There are many such, since the lead's last variables seldom matter.
struct Stretch {
  StepTables::Index begin, end;
  RowSets::Id rows;
  bool operator==(const Stretch&) const = default;
};

using Layer = std::vector<Stretch>;  // in order

inline RowSets::Id rows_at(const Layer& layer, StepTables::Index index) {
  const auto found = std::ranges::upper_bound(layer, index, {}, &Stretch::end);
  return found != layer.end() && found->begin <= index ? found->rows : RowSets::kEmpty;
}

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
  void take(std::size_t step, RowSets::Id rows);
  void meet(RowSets::Id rows);
  void for_each_counting(const Layer& layer, const auto& visit);
  Layer closed();

  const StepTables& tables_;
  int pairs_;
  const Bits& barred_;
  bool counts_all_;
  RowSets rows_;
  Cursor cursor_{tables_};
  std::vector<Layer> layers_;

  // The set that is being built.
  std::vector<RowSets::Id> growing_;
  Bits present_, pending_;
};

}  // namespace popcheck
