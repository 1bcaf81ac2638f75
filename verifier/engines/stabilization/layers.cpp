#include "engines/stabilization/layers.hpp"

#include "support/limits.hpp"

namespace popcheck {
namespace {

void extend(Layer& layer, StepTables::Index index, RowSets::Id rows) {
  if (layer.empty() || layer.back().end != index || layer.back().rows != rows)
    layer.push_back({index, index, rows});
  ++layer.back().end;
}

}  // namespace

// With the cursor there.
void Layers::for_each_counting(const Layer& layer, const auto& visit) {
  for (const auto [begin, end, rows] : layer) {
    for (StepTables::Index index = begin; index < end; ++index) {
      cursor_.move_to(index);
      if (counts_meetings(cursor_.digits())) visit(index, rows);
    }
  }
}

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
  for (StepTables::Index index = 0; index < tables.size(); ++index) {
    if (!barred[index]) extend(layers_[0], index, rows_.all());
  }
  for (;;) {
    for_each_counting(layers_.back(), [&](StepTables::Index, RowSets::Id rows) { meet(rows); });
    Layer next = closed();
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

inline void Layers::take(std::size_t step, RowSets::Id rows) {
  cursor_.for_each_target(step, [&](StepTables::Index index, std::uint32_t renaming) {
    add(index, rows_.renamed(rows, renaming));
  });
}

void Layers::meet(RowSets::Id rows) {
  for (int pair = 0; pair < pairs_; ++pair) {
    if (const RowSets::Id later = rows_.after(rows, pair); later != RowSets::kEmpty) take(pair, later);
  }
}

// Under the steps that do not count. That is enough, since a subset of a layer leads into the layer's image.
Layer Layers::closed() {
  const std::vector<Word>& words = pending_.words();
  for (bool is_open = true; std::exchange(is_open, false);) {
    for (std::uint32_t i = 0; i < words.size(); ++i) {
      for (; words[i] != 0; is_open = true) {
        const StepTables::Index index = i * 64 + std::countr_zero(words[i]);
        pending_.reset(index);
        const RowSets::Id rows = growing_[index];
        cursor_.move_to(index);
        for (std::size_t step = pairs_; step < tables_.steps().size(); ++step) take(step, rows);
        if (!counts_meetings(cursor_.digits())) meet(rows);
      }
    }
  }
  limits::check();
  limits::add_states(present_.count());
  Layer layer;
  present_.for_each([&](StepTables::Index index) {
    extend(layer, index, std::exchange(growing_[index], RowSets::kEmpty));
    present_.reset(index);
  });
  layer.shrink_to_fit();
  return layer;
}

Layer Layers::before_a_count(const Layer& layer) {
  for_each_counting(layer, [&](StepTables::Index index, RowSets::Id rows) { add(index, rows); });
  return closed();
}

RowGraph::RowGraph(const Topology& topology, const AgeAutomaton* automaton,
                   const std::vector<Permutation>& renamings)
    : pairs(topology.size()), maps(pairs + static_cast<int>(renamings.size())), next(maps) {
  if (automaton == nullptr) return;
  rows = automaton->rows();
  next.assign(std::size_t{rows} * maps, kNone);
  automaton->for_each_move([&](Row from, Row to, std::uint32_t label) {
    const Pair pair = automaton->labels()[label].pair;
    next[std::size_t{from} * maps + topology.number(pair.first, pair.second)] = to;
  });
  parallel_for(rows, 1024, [&](std::size_t row) {
    Ages ages(pairs);
    std::vector<const Permutation*> ways;
    for (std::size_t i = 1; i < renamings.size(); ++i) {
      for (int pair = 0; const Pair agents : topology.pairs())
        ages[topology.image(agents, renamings[i])] = automaton->ages(row)[pair++];
      next[row * maps + pairs + i] = automaton->find(ages, ways).value();
    }
  });
}

RowSets::RowSets(const RowGraph& graph) : graph_(graph), scratch_((graph.rows + 63) / 64) {
  sets_.intern(scratch_);
  for (Row row = 0; row < graph.rows; ++row) scratch_[row / 64] |= Word{1} << (row % 64);
  all_ = sets_.intern(scratch_).id;
}

RowSets::Id RowSets::compute_image(Id set, int map) {
  std::ranges::fill(scratch_, 0);
  for (std::uint32_t i = 0; i < scratch_.size(); ++i) {
    for_each_bit(sets_[set][i], i * 64, [&](Row row) {
      const Row to = graph_.after(row, map);
      if (to != RowGraph::kNone) scratch_[to / 64] |= Word{1} << (to % 64);
    });
  }
  images_.resize(std::size_t{sets_.size()} * graph_.maps, kUnknown);
  return images_[std::size_t{set} * graph_.maps + map] = sets_.intern(scratch_).id;
}

RowSets::Id RowSets::compute_union(Id a, Id b) {
  std::ranges::transform(sets_[a], sets_[b], scratch_.begin(), std::bit_or());
  return sets_.intern(scratch_).id;
}

}  // namespace popcheck
