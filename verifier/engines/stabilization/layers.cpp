#include "engines/stabilization/layers.hpp"

#include "support/limits.hpp"

namespace popcheck {

Layers::Layers(const StepTables& tables, const RowGraph& graph, const Bits& barred, bool counts_all)
    : tables_(tables),
      pairs_(graph.pairs),
      barred_(barred),
      counts_all_(counts_all),
      rows_(graph),
      layers_(1),
      growing_(tables.size()),
      present_(tables.size()),
      pending_(tables.size()) {
  // Zero ages allow all that higher ones do, so it makes no difference to start from any.
  layers_[0].reserve(tables.size());
  for (StepTables::Index index = 0; index < tables.size(); ++index) {
    if (!barred[index]) layers_[0].push_back({index, rows_.all()});
  }
  StepTables::Digits digits;
  for (;;) {
    for (const Cell& cell : layers_.back()) {
      limits::check();
      tables.decode(cell.index, digits);
      if (counts_meetings(digits)) meet(cell, digits);
    }
    Layer next = closed();
    limits::add_states(next.size());
    if (next == layers_.back()) break;
    layers_.push_back(std::move(next));
  }
}

inline void Layers::add(StepTables::Index index, RowSets::Id rows) {
  const RowSets::Id both = rows_.join(growing_[index], rows);
  if (both == growing_[index] || barred_[index]) return;
  growing_[index] = both;
  present_.set(index);
  pending_.set(index);
}

void Layers::meet(const Cell& cell, const StepTables::Digits& digits) {
  for (int pair = 0; pair < pairs_; ++pair) {
    const RowSets::Id rows = rows_.after(cell.rows, pair);
    if (rows == RowSets::kEmpty) continue;
    for (const std::uint32_t shift : tables_.shifts(pair, digits)) add(cell.index + shift, rows);
  }
}

// Under the steps that do not count. That is enough, since a subset of a layer leads into the layer's image.
Layer Layers::closed() {
  StepTables::Digits digits;
  const std::vector<Word>& words = pending_.words();
  for (bool is_open = true; std::exchange(is_open, false);) {
    for (std::uint32_t i = 0; i < words.size(); ++i) {
      for (; words[i] != 0; is_open = true) {
        limits::check();
        const StepTables::Index index = i * 64 + std::countr_zero(words[i]);
        pending_.reset(index);
        const Cell cell{index, growing_[index]};
        tables_.decode(index, digits);
        for (std::size_t step = pairs_; step < tables_.steps().size(); ++step) {
          for (const std::uint32_t shift : tables_.shifts(step, digits)) add(index + shift, cell.rows);
        }
        if (!counts_meetings(digits)) meet(cell, digits);
      }
    }
  }
  Layer layer;
  layer.reserve(present_.count());
  present_.for_each([&](StepTables::Index index) {
    layer.push_back({index, std::exchange(growing_[index], RowSets::kEmpty)});
    present_.reset(index);
  });
  return layer;
}

Layer Layers::before_a_count(const Layer& layer) {
  StepTables::Digits digits;
  for (const Cell& cell : layer) {
    tables_.decode(cell.index, digits);
    if (counts_meetings(digits)) add(cell.index, cell.rows);
  }
  return closed();
}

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
