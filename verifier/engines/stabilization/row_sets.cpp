#include "engines/stabilization/row_sets.hpp"

namespace popcheck {

RowGraph::RowGraph(const Topology& topology, double max_rows) : pairs(topology.size()), next(pairs) {
  if (!topology.has_deadlines()) return;
  const AgeAutomaton automaton(topology, Symmetry::none(topology.agents()), max_rows);
  rows = automaton.rows();
  next.assign(std::size_t{rows} * pairs, kNone);
  automaton.for_each_move([&](Row from, Row to, std::uint32_t label) {
    const Pair pair = automaton.labels()[label].pair;
    next[std::size_t{from} * pairs + topology.number(pair.first, pair.second)] = to;
  });
}

RowSets::RowSets(const RowGraph& graph) : graph_(graph), scratch_((graph.rows + 63) / 64) {
  sets_.intern(scratch_);
  for (Row row = 0; row < graph.rows; ++row) scratch_[row / 64] |= Word{1} << (row % 64);
  all_ = sets_.intern(scratch_).id;
}

RowSets::Id RowSets::compute_image(Id set, int pair) {
  std::ranges::fill(scratch_, 0);
  for (std::uint32_t i = 0; i < scratch_.size(); ++i) {
    for_each_bit(sets_[set][i], i * 64, [&](Row row) {
      const Row to = graph_.next[std::size_t{row} * graph_.pairs + pair];
      if (to != RowGraph::kNone) scratch_[to / 64] |= Word{1} << (to % 64);
    });
  }
  images_.resize(std::size_t{sets_.size()} * graph_.pairs, kUnknown);
  return images_[std::size_t{set} * graph_.pairs + pair] = sets_.intern(scratch_).id;
}

RowSets::Id RowSets::compute_union(Id a, Id b) {
  std::ranges::transform(sets_[a], sets_[b], scratch_.begin(), std::bit_or());
  return sets_.intern(scratch_).id;
}

}  // namespace popcheck
