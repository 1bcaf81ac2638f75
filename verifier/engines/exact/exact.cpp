// What a meeting does to a configuration does not depend on the ages, and what it does to the ages does not
// depend on the configuration. So the states form a product, and a column of ages crosses an edge at once.
//
// A row stands for its orbit under symmetry. A move that leaves that orbit's representative renames the
// agents to get back to one, and the edge renames the column in the same way. So each bit is a real state,
// and each real state is a renaming of some bit.
#include "engines/exact/exact.hpp"

#include "engines/exact/spread.hpp"
#include "engines/space/product.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

class LayerGuide final : public Guide {
 public:
  explicit LayerGuide(const Exact& engine) : engine_(engine) {}

  void add(Spread::Layer&& layer, std::uint32_t distance) {
    for (auto& [node, rows] : layer) columns_[node].emplace_back(distance, std::move(rows));
  }

  std::optional<std::uint32_t> distance(const State& state) const override {
    const Exact::Cells cells = engine_.locate(state);
    std::optional<std::uint32_t> least;
    for (const NodeId node : cells.nodes) {
      const auto column = columns_.find(node);
      if (column == columns_.end()) continue;
      const auto found = std::ranges::find_if(
          column->second, [&](const auto& part) { return part.second.span().contains(cells.row); });
      if (found != column->second.end()) least = std::min(found->first, least.value_or(found->first));
    }
    return least;
  }

 private:
  const Exact& engine_;
  std::unordered_map<NodeId, std::vector<std::pair<std::uint32_t, RowSet>>>
      columns_;  // their rows, by distance
};

// Along a period, a node may go through its edges once for each that it gets. So the square of their number
// is the cost, where that is more than this.
constexpr std::size_t kWorkOfANode = 8192;

}  // namespace

Exact::Exact(Protocol& protocol, const Symmetry& symmetry, double max_rows)
    : Space(protocol, AgeAutomaton::usable(protocol.topology(), symmetry), Precision::Exact),
      matrix_(std::make_unique<AgeAutomaton>(protocol.topology(), Space::symmetry(), max_rows),
              growing_graph(), static_cast<int>(protocol.model().actions.size())),
      actions_(all_actions(protocol.model())) {}

Exact::Exact(Protocol& protocol, const Sample& sample)
    : Space(protocol, Symmetry::none(protocol.agents()), Precision::Under),
      matrix_(std::make_unique<AgeAutomaton>(protocol.topology(), sample.period), growing_graph(),
              static_cast<int>(protocol.model().actions.size())) {
  const Model& model = protocol.model();
  for (const Step& step : all_actions(model)) {
    if (model.actions[step.action].fair || step.first < model.first_mobile() + sample.free) {
      actions_.push_back(step);
    } else if (sample.others_insist) {
      urgent_actions_.push_back(step);
    }
  }
}

Exact::Exact(const Exact& inner, std::unique_ptr<Product> product)
    : Space(std::move(product)), matrix_(inner.matrix_, growing_graph()), explored_(inner.explored_) {}

std::unique_ptr<Space> Exact::twin(std::unique_ptr<Product> product) const {
  return std::make_unique<Exact>(*this, std::move(product));
}

void Exact::add_edges(NodeId node, std::uint32_t label, std::vector<Edge>& edges) {
  thread_local Configuration after;
  thread_local Configuration placed;
  const ConfigurationView before = columns_[node];
  const Step step = matrix_.step_of(label);
  Stepper& stepper = protocol().stepper();
  for (const Outcome& outcome : stepper.outcomes(before, step)) {
    if (outcome.is_fault()) {
      edges.push_back({kFaultNode, label});
      continue;
    }
    after.assign(before.begin(), before.end());
    stepper.apply(after, step, outcome);
    if (step.is_meeting()) {
      stepper.renamer().permute(matrix_.automaton().labels()[label].places, after, placed);
      after.swap(placed);
    }
    edges.push_back({std::ranges::equal(after, before) ? node : columns_.intern(after).id, label});
  }
}

// A column gets the edges for a label when one of its rows first needs them, so every edge is a real step.
void Exact::expand(NodeId node, std::span<const std::uint32_t> labels) {
  thread_local std::vector<Edge> edges;
  const std::span<const Edge> known = graph().edges(node);
  edges.clear();
  const auto urgent = std::ranges::find_if(urgent_actions_, [&](const Step& action) {
    return !protocol().stepper().outcomes(columns_[node], action).empty();
  });
  if (known.empty()) {
    for (const Step& action : actions_) add_edges(node, matrix_.label_of(action), edges);
    if (urgent != urgent_actions_.end()) add_edges(node, matrix_.label_of(*urgent), edges);
  }
  if (urgent != urgent_actions_.end()) labels = {};
  thread_local std::vector<bool> is_known;
  is_known.assign(matrix_.automaton().labels().size(), false);
  for (const Edge& edge : known) {
    if (edge.label < is_known.size()) is_known[edge.label] = true;
  }
  for (const std::uint32_t label : labels) {
    if (!is_known[label]) add_edges(node, label, edges);
  }
  if (!edges.empty()) growing_graph().add_edges(node, edges);
  if (precision() == Precision::Under) sample_work_ += edges.size() * (edges.size() + 2 * known.size());
}

Exploration Exact::explore(const Starts& starts) {
  limits::begin_phase(precision() == Precision::Exact ? "exploring states" : "trying a periodic schedule");
  POPCHECK_ASSERT(rows() > 0);  // the cover times are acceptable
  Spread all(matrix_, {.expand = [&](NodeId node, auto labels) { expand(node, labels); }});
  const Row start = matrix_.automaton().start();
  const Word bit = Word{1} << (start % 64);
  const RowSpan zero_ages{&bit, start / 64, start / 64 + 1};
  const Symmetry concrete = Symmetry::none(protocol().agents());
  parallel_for(starts.size(), 256, [&](std::size_t i) {
    for_each_arrangement(
        precision() == Precision::Exact ? protocol().symmetry() : concrete, concrete, starts[i],
        [&](const Configuration& configuration) { all.offer(columns_.intern(configuration).id, zero_ages); });
  });
  const NodeId initial_columns = columns_.size();
  while (all.step()) co_yield std::max<std::size_t>(columns_.size(), sample_work_ / kWorkOfANode);
  growing_graph().seal(columns_.size());
  Bits first(columns_.size());
  for (NodeId node = 0; node < initial_columns; ++node) first.set(node);
  set_explored(matrix_.make_set(first, [&](NodeId, RowBuffer& rows) { rows.add(zero_ages); }),
               all.result(columns_.size()));
}

Counts Exact::count(const Set& set) const {
  const AgeAutomaton& automaton = matrix_.automaton();
  const std::uint32_t plain_words = automaton.first_transient() / 64;
  std::atomic<std::uint64_t> stored = 0;
  std::atomic<std::uint64_t> states = 0;
  std::vector<RowSpan> columns;
  set.nodes.for_each([&](NodeId node) { columns.push_back(rows_in(set, node)); });
  std::ranges::sort(columns, {}, &RowSpan::words);  // those that share their words are counted together
  parallel_for(columns.size(), 64, [&](std::size_t i) {
    const RowSpan rows = columns[i];
    if (i > 0 && rows.words == columns[i - 1].words) return;
    std::uint64_t sharers = 1;
    while (i + sharers < columns.size() && columns[i + sharers].words == rows.words) ++sharers;
    const std::uint64_t plain = rows.clipped(0, plain_words).count();
    const RowSpan rest = rows.clipped(plain_words, rows.end);
    std::uint64_t weight = plain * automaton.orbit(0);
    rest.for_each([&](Row row) { weight += automaton.orbit(row); });
    stored += sharers * (plain + rest.count());
    states += sharers * weight;
  });
  Counts counts{0, states.load(), stored};
  const Starts orbits = configurations(set);
  for (std::size_t i = 0; i < orbits.size(); ++i)
    counts.configurations += orbit_size(protocol().symmetry(), orbits[i]);
  return counts;
}

void Exact::configuration(NodeId node, Configuration& result) const {
  result.assign(column(node).begin(), column(node).end());
}

void Exact::for_each_step(const Set& set, NodeId node, StepVisitor visit) const {
  thread_local Configuration after;
  const RowSpan rows = rows_in(set, node);
  Renamer& renamer = protocol().stepper().renamer();
  graph().for_each_numbered(node, [&](const Edge& edge, std::size_t number) {
    if (edge.target == kDeadNode || !matrix_.can_take(rows, edge.label)) return;
    const Step step = matrix_.step_of(edge.label);
    if (edge.target == kFaultNode) return visit(number, column(node), step, {});
    const ConfigurationView target = column(edge.target);
    if (!step.is_meeting()) return visit(number, column(node), step, target);
    renamer.undo(matrix_.automaton().labels()[edge.label].places, target, after);
    visit(number, column(node), step, after);
  });
}

Set Exact::spread(const Set& from, const Set& within, const EdgeMask* along, Direction direction) {
  Spread states(matrix_, {.direction = direction, .within = &within, .along = along});
  states.offer(from);
  states.run();
  return states.result(graph().nodes());
}

Set Exact::image(const Set& from, const Set& within, const EdgeMask* along) {
  Spread states(matrix_, {.direction = Direction::Forward, .within = &within});
  states.pass_on(from, along);
  return states.settle();
}

Set Exact::preimage(const Set* to, const Set& within, const EdgeMask& along) {
  if (to != nullptr) {
    Spread states(matrix_, {.direction = Direction::Backward, .within = &within});
    states.pass_on(*to, &along);
    return states.settle();
  }
  const RowMoves& moves = matrix_.moves(Direction::Forward);
  return matrix_.make_set(within.nodes, [&](NodeId node, RowBuffer& rows) {
    const RowSpan mine = rows_in(within, node);
    graph().for_each_numbered(node, [&](const Edge& edge, std::size_t number) {
      if (along[number] == 0) return;
      rows.add(matrix_.is_meeting(edge.label) ? moves.sources(edge.label).clipped(mine.begin, mine.end)
                                              : mine);
    });
    rows.keep(mine);
  });
}

Set Exact::common(const Set& a, const Set& b) const {
  return matrix_.make_set(a.nodes & b.nodes, [&](NodeId node, RowBuffer& rows) {
    rows.add(rows_in(a, node));
    rows.keep(rows_in(b, node));
  });
}

Set Exact::minus(const Set& a, const Set& b) const {
  return matrix_.make_set(a.nodes, [&](NodeId node, RowBuffer& rows) {
    rows.add(rows_in(a, node));
    rows.remove(rows_in(b, node));
  });
}

Bits Exact::differing(const Set& a, const Set& b) const {
  return nodes_where(a.nodes | b.nodes, [&](NodeId node) { return rows_in(a, node) != rows_in(b, node); });
}

Set Exact::gathered(const Bits& nodes, FunctionRef<const Set&(NodeId)> source) const {
  return matrix_.make_set(nodes,
                          [&](NodeId node, RowBuffer& rows) { rows.add(rows_in(source(node), node)); });
}

Set Exact::recurrent(const Set& set, const Acceptance& accepted) {
  return cycle_hull(*this, matrix_, set, accepted, Direction::Forward);
}

Set Exact::viable(const Set& set, const Acceptance& accepted) {
  return coreach(cycle_hull(*this, matrix_, recurrent(set, accepted), accepted, Direction::Backward), set);
}

// Every state of a backward hull reaches such a cycle. So a state's own component has one, or else what lies
// beyond that component does. Under strong fairness only a part of it may be fair.
Set Exact::component(const Set& set, const Acceptance& accepted) {
  for (Set rest = set;;) {
    rest = cycle_hull(*this, matrix_, recurrent(rest, accepted), accepted, Direction::Backward);
    if (rest.empty()) return rest;
    const Set seed = set_of(least_cell(rest));
    const Set ahead = reach(seed, rest, nullptr);
    Set own = coreach(seed, ahead);
    const Set part = recurrent(own, accepted);
    if (!part.empty() && (accepted.strong_actions.empty() || same(part, own))) return own;
    rest = part.empty() ? minus(ahead, own) : part;
  }
}

Directions Exact::directions(const Set& from, const Set& to, const Set& within, const EdgeMask* along) {
  Spread states(matrix_, {.direction = Direction::Backward, .within = &within});
  states.offer(to);
  auto guide = std::make_unique<LayerGuide>(*this);
  for (std::uint32_t distance = 0;; ++distance) {
    Spread::Layer layer = states.settle_layer();
    const auto has_start = [&](const auto& column) {
      return column.second.span().intersects(rows_in(from, column.first));
    };
    if (!layer.empty() && std::ranges::none_of(layer, has_start)) {
      states.pass_on(layer, along);
      guide->add(std::move(layer), distance);
      continue;
    }
    Bits nodes(graph().nodes());
    for (const auto& [node, rows] : layer) nodes.set(node);
    const auto last = std::make_shared<RowMap>(nodes);
    for (const auto& [node, rows] : layer) (*last)[node].add(rows.span());
    guide->add(std::move(layer), distance);
    return {std::move(guide), common({nodes, last}, from)};
  }
}

Exact::Cells Exact::least_cell(const Set& set) const {
  const NodeId node = least_node(set, false).first;
  const RowSpan rows = rows_in(set, node);
  POPCHECK_ASSERT(!rows.empty() && rows.words[0] != 0);  // columns are trimmed
  return {rows.begin * 64 + static_cast<Row>(std::countr_zero(rows.words[0])), {node}};
}

State Exact::pick(const Set& set) const {
  const Cells cell = least_cell(set);
  const std::span<const Age> ages = matrix_.automaton().ages(cell.row);
  State state{{}, {ages.begin(), ages.end()}, phase(cell.nodes[0])};
  configuration(cell.nodes[0], state.agents);
  return state;
}

Exact::Cells Exact::locate(const State& state) const {
  Cells cells;
  std::vector<const Permutation*> ways;
  cells.row = matrix_.automaton().find(state.ages, ways).value_or(0);
  Configuration placed;
  for (const Permutation* places : ways) {
    protocol().stepper().renamer().permute(*places, state.agents, placed);
    if (const std::optional<NodeId> node = node_of(explored_.columns_.find(placed), state.phase))
      cells.nodes.push_back(*node);
  }
  return cells;
}

Set Exact::set_of(const Cells& cells) const {
  Bits nodes(graph().nodes());
  for (const NodeId node : cells.nodes) nodes.set(node);
  const Word bit = Word{1} << (cells.row % 64);
  return matrix_.make_set(nodes, [&](NodeId, RowBuffer& rows) {
    rows.add({&bit, cells.row / 64, cells.row / 64 + 1});
  });
}

}  // namespace popcheck
