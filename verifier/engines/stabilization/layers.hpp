// Layer k has the states that an execution can be in after k counted meetings or more. It may start anywhere,
// so the layers shrink, and soon are far smaller than the set of all states. In the end they stop changing.
#pragma once

#include "engines/stabilization/row_sets.hpp"
#include "engines/stabilization/step_tables.hpp"

namespace popcheck {

struct Cell {
  StepTables::Index index;
  RowSets::Id rows;
  bool operator==(const Cell&) const = default;
};

using Layer = std::vector<Cell>;  // by index

class Layers {
 public:
  /// No execution enters a configuration of `barred`. Unless `counts_all`, a meeting does not count while a
  /// fair action is enabled.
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
