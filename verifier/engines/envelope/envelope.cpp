// Lower ages allow every meeting that higher ones do. So one vector of least ages for each configuration
// stands for all the states that have it: whatever one of them can do, the vector allows, and the vector
// after the step stands for the state after it. Each operation here returns a set that covers the true one in
// that sense, so an empty result is a proof, and anything else is only a suspicion.
#include "engines/envelope/envelope.hpp"

#include "engines/space/product.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

constexpr std::uint32_t kFar = ~std::uint32_t{0};

Set first_nodes(NodeId count, NodeId nodes) {
  Set set{.nodes = Bits(nodes)};
  for (NodeId node = 0; node < count; ++node) set.nodes.set(node);
  return set;
}

class NodeGuide final : public Guide {
 public:
  NodeGuide(const Envelope& space, NodeMap<std::uint32_t> distances)
      : space_(space), distances_(std::move(distances)) {}

  std::optional<std::uint32_t> distance(const State& state) const override {
    const std::optional<NodeId> node = space_.find(state);
    if (!node || !distances_.keys()[*node] || distances_[*node] == kFar) return std::nullopt;
    return distances_[*node];
  }

 private:
  const Envelope& space_;
  NodeMap<std::uint32_t> distances_;
};

// Gives the graph the edges among explored nodes in which every agent is set apart. See Envelope::Settings.
void add_packed_edges(Levels& levels, bool keeps_idle_meetings, Graph& graph) {
  limits::begin_phase("linking the configurations");
  KeySet& keys = levels.keys();
  keys.index();
  parallel_ranges(levels.size(), 256, [&](std::size_t begin, std::size_t end) {
    Levels::Cursor cursor(levels);
    std::vector<Edge> edges;
    std::vector<Word> targets;
    std::vector<std::size_t> unnumbered;  // places in `edges`
    for (NodeId node = begin; node < end; ++node) {
      cursor.go_to(node);
      std::optional<Step> idle = levels.idle_meeting();
      cursor.for_each_step([&](const Step& step, std::span<const Outcome> outcomes) {
        for (const Outcome& outcome : outcomes) {
          const bool is_idle = cursor.is_idle(step, outcome);
          if (is_idle && step.is_meeting() && outcomes.size() == 1 && !keeps_idle_meetings) {
            idle = step;
            return;
          }
          edges.push_back({is_idle ? node : kFaultNode, label_of(step)});
          if (is_idle || outcome.is_fault()) continue;
          unnumbered.push_back(edges.size() - 1);
          edges.back().label =
              Transfer::of(edges.back().label).with_turn(cursor.append_key(step, outcome, targets)).label();
        }
      });
      if (idle) edges.push_back({node, label_of(*idle)});
      keys.prefetch(targets);
      for (std::size_t i = 0; i < unnumbered.size(); ++i)
        edges[unnumbered[i]].target = keys.find(&targets[i * levels.words()]).value();
      graph.set_edges(node, edges);
      edges.clear();
      targets.clear();
      unnumbered.clear();
    }
    limits::add_states(end - begin);
  });
}

Symmetry usable(const Protocol& protocol, const Symmetry& symmetry, const Envelope::Settings& settings) {
  const Model& model = protocol.model();
  // Renumbering stamps changes agents that take no part in a step, which an edge's label cannot say.
  if (model.stamps > 0) return Symmetry::none(protocol.agents());
  // Only packed nodes can turn. What has to flow along the edges does not follow the turns.
  const bool can_turn = !protocol.has_ages() && !settings.near && !symmetry.has_crowds() &&
                        !model.assumption && std::ranges::none_of(model.actions, &Action::strongly);
  return can_turn ? symmetry : symmetry.without_turns();
}

}  // namespace

Envelope::Envelope(Protocol& protocol, const Symmetry& symmetry, Settings settings)
    : Space(protocol, usable(protocol, symmetry, settings),
            protocol.has_ages() ? Precision::Over : (settings.near ? Precision::Under : Precision::Exact)),
      nodes_(protocol, Space::symmetry()),
      format_{.has_ages = protocol.has_ages(), .ticks = true},
      settings_(settings) {
  settings_.keeps_idle_meetings |= protocol.has_ages() || blurs_initiators(protocol, nodes_);
}

Envelope::Envelope(const Envelope& inner, std::unique_ptr<Product> product)
    : Space(std::move(product)),
      nodes_(protocol(), symmetry()),
      format_(inner.format_),
      settings_(inner.settings_) {
  POPCHECK_ASSERT(settings_.keeps_idle_meetings);  // the monitor reads them too
  nodes_.mirror(inner.nodes_, Space::product()->origins());
}

std::unique_ptr<Space> Envelope::twin(std::unique_ptr<Product> product) const {
  return std::make_unique<Envelope>(*this, std::move(product));
}

Credit Envelope::credit() const {
  if (precision() != Precision::Over) return Space::credit();
  return {.name = "the envelope",
          .proof = {.engine = "envelope", .how = "proved by the envelope"},
          .execution = {.engine = "search", .how = "by a search guided by the envelope"}};
}

Flow Envelope::flow(const Bits* within, const EdgeMask* along) const {
  return {nodes_, graph(), {.format = format_, .within = within, .along = along}};
}

// Returns the nodes that are new, which last until this thread's next call.
std::span<const NodeId> Envelope::expand(std::span<const Expansion> expansions) {
  const Model& model = protocol().model();
  Stepper& stepper = protocol().stepper();
  const Topology& topology = protocol().topology();
  thread_local Multisets::Layout layout;
  thread_local Multisets::NewEdges found;
  thread_local std::vector<std::size_t> ends;  // of each node's edges
  found.clear();
  ends.clear();
  for (const Expansion& expansion : expansions) {
    const Groups groups = nodes_[expansion.node];
    nodes_.lay_out(expansion.node, layout);
    const auto count = static_cast<std::uint8_t>(groups.size());
    bool has_idle = false;
    for (std::uint8_t b = 0; b < count; ++b) {
      const std::uint8_t end = model.has_ordered_pairs ? count : b + 1;
      for (std::uint8_t a = 0; a < end; ++a) {
        if ((a == b && size_of(groups[b]) == 1) || !expansion.deadlines->allow(a, b)) continue;
        const Step step = layout.step({a, b, a, b});
        if (!topology.is_plain()) {
          const Step edge = model.has_ordered_pairs ? step : Step::meeting(step.first, step.second);
          if (topology.number(edge.first, edge.second) < 0) continue;
        }
        const std::span<const Outcome> outcomes = stepper.outcomes(layout.agents, step);
        if (outcomes.size() != 1 || !layout.is_idle(step, outcomes[0])) {
          nodes_.add_edges(expansion.node, layout, {a, b, a, b}, outcomes, found);
        } else if (settings_.keeps_idle_meetings || !std::exchange(has_idle, true)) {
          found.edges.push_back({expansion.node, Transfer{a, b, a, b}.label()});
        }
      }
      for (std::size_t action = 0; action < model.actions.size(); ++action) {
        if (!model.can_take(layout.members[b][0], model.actions[action])) continue;
        const Transfer transfer{b, Transfer::kAction, b, static_cast<std::uint8_t>(action)};
        const std::span<const Outcome> outcomes = stepper.outcomes(layout.agents, layout.step(transfer));
        if (!outcomes.empty()) nodes_.add_edges(expansion.node, layout, transfer, outcomes, found);
      }
    }
    ends.push_back(found.edges.size());
  }
  nodes_.number_targets(found);
  for (std::size_t i = 0, begin = 0; i < expansions.size(); begin = ends[i++])
    growing_graph().set_edges(expansions[i].node, std::span(found.edges).subspan(begin, ends[i] - begin));
  return found.new_nodes;
}

Exploration Envelope::explore(const Starts& starts) {
  limits::begin_phase(format_.has_ages ? "building the envelope" : "exploring configurations");
  if (format_.has_ages) return explore_with_ages(starts);
  return nodes_.has_crowds() || settings_.near ? explore_without_ages(starts) : explore_packed(starts);
}

// Every edge is a real step, so every node is reached. The initial ones come first.
void Envelope::end_without_ages(NodeId initial) {
  growing_graph().seal(nodes_.size());
  set_explored(first_nodes(initial, nodes_.size()), first_nodes(nodes_.size(), nodes_.size()));
}

Exploration Envelope::explore_with_ages(const Starts& starts) {
  Flow all(nodes_, graph(), {.format = format_, .expand = [&](auto expansions) { expand(expansions); }});
  Flow first = flow(nullptr, nullptr);
  parallel_for(starts.size(), 256, [&](std::size_t i) {
    for_each_arrangement(protocol().symmetry(), symmetry(), starts[i],
                         [&](const Configuration& configuration) {
                           const NodeId node = nodes_.intern(configuration);
                           std::vector<LeastAge> ages(format_.size(nodes_[node].size()));
                           zero_ages(nodes_, nodes_[node], ages.data());
                           all.offer(node, ages.data());
                           first.offer(node, ages.data());
                         });
  });
  for (NodeId reported = 0; all.step();) {
    limits::add_states(nodes_.size() - std::exchange(reported, nodes_.size()));
    co_yield nodes_.size();
  }
  growing_graph().seal(nodes_.size());
  set_explored(first.result(), all.result());
}

Exploration Envelope::explore_packed(const Starts& starts) {
  auto levels = std::make_unique<Levels>(protocol(), symmetry(), settings_.keeps_idle_meetings);
  const Levels::Observer nobody;
  for (Exploration search = levels->explore(starts, nobody); search.step();) co_yield search.nodes();
  add_packed_edges(*levels, settings_.keeps_idle_meetings, growing_graph());
  const NodeId initial = levels->bounds()[1];
  nodes_.adopt(std::move(levels));
  end_without_ages(initial);
}

// Stopping only between levels keeps a partial graph the same whatever the threads do.
Exploration Envelope::explore_without_ages(const Starts& starts) {
  parallel_for(starts.size(), 256, [&](std::size_t i) {
    for_each_arrangement(protocol().symmetry(), symmetry(), starts[i],
                         [&](const Configuration& start) { nodes_.intern(start); });
  });
  const NodeId initial = nodes_.size();
  constexpr std::size_t kBatch = 16384;
  const Deadlines none(nodes_, {}, nullptr);
  Frontier frontier;
  for (NodeId node = 0; node < nodes_.size(); ++node) frontier.add(node);
  while (frontier.size() > 0 && (!settings_.near || nodes_.size() < *settings_.near)) {
    for (std::size_t left_in_level = frontier.size(); left_in_level > 0;) {
      const NodeId before = nodes_.size();
      const std::vector<NodeId> batch = frontier.take(std::min(left_in_level, kBatch));
      frontier.visit(batch, 32, [&](std::span<const NodeId> nodes) {
        std::vector<Expansion> expansions;
        for (const NodeId node : nodes) expansions.push_back({node, &none});
        for (const NodeId node : expand(expansions)) frontier.add(node);
      });
      left_in_level -= batch.size();
      limits::add_states(nodes_.size() - before);
      co_yield nodes_.size();
    }
  }
  end_without_ages(initial);
}

Counts Envelope::count(const Set& set) const {
  if (!nodes_.has_crowds()) {
    const Count all = nodes_.packed() != nullptr ? nodes_.packed()->count(&set.nodes) : set.nodes.count();
    return {.configurations = all, .states = all, .stored = set.nodes.count()};
  }
  // An orbit's size depends only on how each class is divided, so each division is multiplied out once.
  Interner<std::uint32_t> divisions;
  PerThread<std::vector<std::uint32_t>> tallies;  // by division
  PagedArray<NodeId> examples;
  parallel_for_each(set.nodes, [&](NodeId node) {
    thread_local std::vector<std::uint32_t> division;
    division.clear();
    for (const Group group : nodes_[node].subspan(nodes_.set_apart()))
      division.push_back(static_cast<std::uint32_t>(nodes_.crowd_of(state_of(group))[0]) << 8U |
                         size_of(group));
    std::ranges::sort(division);
    const auto [number, is_new] = divisions.intern(division);
    if (is_new) examples[number] = node;
    std::vector<std::uint32_t>& tally = tallies.local();
    if (number >= tally.size()) tally.resize(number + 1);
    ++tally[number];
  });
  std::vector<std::uint32_t> nodes(divisions.size());
  tallies.for_each(
      [&](const auto& tally) { std::ranges::transform(tally, nodes, nodes.begin(), std::plus()); });
  PerThread<Count> totals;
  parallel_for(divisions.size(), 256, [&](std::uint32_t number) {
    thread_local Configuration agents;
    configuration(examples[number], agents);
    totals.local() += orbit_size(symmetry(), agents) *= nodes[number];
  });
  Counts counts;
  totals.for_each([&](const Count& part) { counts.configurations += part; });
  counts.states = counts.configurations;
  counts.stored = set.nodes.count();
  return counts;
}

void Envelope::configuration(NodeId node, Configuration& result) const {
  thread_local Multisets::Layout layout;
  nodes_.lay_out(node, layout);
  result.swap(layout.agents);
}

// A node has just the edges that the ages which it was explored with allow.
Deadlines Envelope::deadlines_of_edges(const Set& set, NodeId node) const {
  if (set.contents == reached().contents && !cyclic()) return {nodes_, {}, nullptr};
  return {nodes_, nodes_[node], ages_in(set, node)};
}

void Envelope::for_each_step(const Set& set, NodeId node, StepVisitor visit) const {
  thread_local Multisets::Layout layout;
  thread_local Configuration after;
  nodes_.lay_out(node, layout);
  const Deadlines deadlines = deadlines_of_edges(set, node);
  graph().for_each_numbered(node, [&](const Edge& edge, std::size_t number) {
    if (edge.target == kDeadNode || !deadlines.allow(Transfer::of(edge.label))) return;
    const Step step = layout.step(Transfer::of(edge.label));
    if (edge.target == kFaultNode) return visit(number, layout.agents, step, {});
    after = layout.agents;
    nodes_.follow(step, edge, after);
    visit(number, layout.agents, step, after);
  });
}

Set Envelope::reach(const Set& from, const Set& within, const EdgeMask* along) {
  // No edge can lower the ages that a node is reached with, so none need be followed to one that has them.
  const Bits open = from.contents == reached().contents ? within.nodes - from.nodes : within.nodes;
  Flow ages = flow(&open, along);
  parallel_for_each(from.nodes & within.nodes, [&](NodeId node) { ages.offer(node, ages_in(from, node)); });
  ages.run();
  return ages.result();
}

Set Envelope::image(const Set& from, const Set& within, const EdgeMask* along) {
  Flow ages = flow(&within.nodes, along);
  parallel_for_each(from.nodes, [&](NodeId node) {
    if (along == nullptr || graph().has_edge(node, *along)) ages.pass_on(node, ages_in(from, node));
  });
  return ages.result();
}

Set Envelope::preimage(const Set* to, const Set& within, const EdgeMask& along) {
  Bits sources(nodes_.size());
  parallel_for_each(within.nodes, [&](NodeId node) {
    if (!graph().has_edge(node, along)) return;
    std::optional<Deadlines> deadlines;
    graph().for_each_numbered(node, [&](const Edge& edge, std::size_t number) {
      if (along[number] == 0 || sources[node] || (to != nullptr && !to->nodes[edge.target])) return;
      if (!deadlines) deadlines = deadlines_of_edges(within, node);
      if (deadlines->allow(Transfer::of(edge.label))) sources.set(node);
    });
  });
  return within.only(sources);
}

Bits Envelope::differing(const Set& a, const Set& b) const {
  POPCHECK_ASSERT(!format_.has_ages || a.empty() || b.empty() || (a.contents && b.contents));
  return nodes_where(a.nodes | b.nodes, [&](NodeId node) {
    if (a.nodes[node] != b.nodes[node]) return true;
    return format_.has_ages &&
           !std::equal(ages_in(a, node), ages_in(a, node) + age_count(nodes_[node].size()), ages_in(b, node));
  });
}

Set Envelope::gathered(const Bits& nodes, FunctionRef<const Set&(NodeId)> source) const {
  Flow ages = flow(&nodes, nullptr);
  parallel_for_each(nodes, [&](NodeId node) { ages.offer(node, ages_in(source(node), node)); });
  return ages.result();
}

Set Envelope::recurrent(const Set& set, const Acceptance& accepted) {
  return find_components(*this, nodes_, growing_graph(), set, accepted).states;
}

Set Envelope::component(const Set& set, const Acceptance& accepted) {
  POPCHECK_ASSERT(precision() != Precision::Over);
  const Components found = find_components(*this, nodes_, growing_graph(), set, accepted);
  if (found.states.empty()) return found.states;
  const std::uint32_t chosen = found.number[least_node(found.states, true).first];
  return found.states.only(
      nodes_where(found.states.nodes, [&](NodeId node) { return found.number[node] == chosen; }));
}

// Breadth first and backward, over the edges that the ages of `within` allow.
NodeMap<std::uint32_t> Envelope::distances(const Set& to, const Set& within, const EdgeMask* along) {
  growing_graph().index_backward(false);
  NodeMap<std::uint32_t> distance(within.nodes, kFar);
  std::vector<NodeId> level;
  (to.nodes & within.nodes).for_each([&](NodeId node) { distance[level.emplace_back(node)] = 0; });
  Bits open = within.nodes - to.nodes;
  PerThread<std::vector<NodeId>> found;
  for (std::uint32_t steps = 1; !level.empty(); ++steps) {
    parallel_ranges(level.size(), 256, [&](std::size_t begin, std::size_t end) {
      std::vector<NodeId>& sources = found.local();
      for (std::size_t i = begin; i < end; ++i) {
        if (i + 4 < end) __builtin_prefetch(graph().edges_to(level[i + 4]).data());
        for (const auto [source, index] : graph().edges_to(level[i])) {
          if (!open[source] || (along != nullptr && (*along)[graph().first_edge(source) + index] == 0))
            continue;
          const Deadlines deadlines = deadlines_of_edges(within, source);
          if (deadlines.allow_all() || deadlines.allow(Transfer::of(graph().edges(source)[index].label)))
            sources.push_back(source);
        }
      }
    });
    level.clear();
    found.for_each([&](std::vector<NodeId>& nodes) {
      for (const NodeId node : nodes) {
        if (!open[node]) continue;
        open.reset(level.emplace_back(node));
        distance[node] = steps;
      }
      nodes.clear();
    });
  }
  return distance;
}

Set Envelope::coreach(const Set& to, const Set& within) {
  const NodeMap<std::uint32_t> distance = distances(to, within, nullptr);
  return within.only(nodes_where(within.nodes, [&](NodeId node) { return distance[node] != kFar; }));
}

Directions Envelope::directions(const Set& from, const Set& to, const Set& within, const EdgeMask* along) {
  NodeMap<std::uint32_t> distance = distances(to, within, along);
  const Bits candidates = from.nodes & within.nodes;
  std::uint32_t least = kFar;
  candidates.for_each([&](NodeId node) { least = std::min(least, distance[node]); });
  // Where the shortest way may not be real, every start stays a candidate.
  const std::uint32_t most = precision() == Precision::Over ? kFar - 1 : std::min(least, kFar - 1);
  const Bits starts = nodes_where(candidates, [&](NodeId node) { return distance[node] <= most; });
  return {std::make_unique<NodeGuide>(*this, std::move(distance)), from.only(starts)};
}

State Envelope::pick(const Set& set) const {
  auto [node, agents] = least_node(set, true);
  return {std::move(agents), Ages(format_.has_ages ? protocol().topology().size() : 0), phase(node)};
}

Set Envelope::singleton(const State& state) const {
  Bits one(nodes_.size());
  if (const std::optional<NodeId> node = find(state)) one.set(*node);
  return reached().only(one);
}

bool Envelope::contains(const Set& set, const State& state) const {
  const std::optional<NodeId> node = find(state);
  return node && set.nodes[*node];
}

}  // namespace popcheck
