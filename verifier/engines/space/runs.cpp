// Layer k has the states that a run reaches with k counted steps behind it, so the count needs no place in a
// state, and any engine's sets will do. The most steps of a run is the last layer that is not empty, and the
// fewest of a complete run is the first layer from which the region can be left.
#include "engines/space/route.hpp"
#include "support/components.hpp"

namespace popcheck {
namespace {

// A run may start anywhere in the region, so "k steps" includes "more than k", and the layers shrink. They
// end empty, or else they stop changing, and then there is no bound. Layer k is kept to `within(k)`.
Runs count_layers(Space& space, FunctionRef<Set(Value)> within, const SharedSteps& counted, bool keep_legs) {
  Runs runs;
  Set entry = within(0);
  Set layer = entry;
  for (Value count = 0;; ++count) {
    const Set allowed = within(count + 1);
    Set next_entry = space.image(layer, allowed, &counted->mask);
    const bool goes_on = !next_entry.empty() || !space.preimage(nullptr, layer, counted->mask).empty();
    if (keep_legs) runs.legs.push_back({entry, layer, nullptr, goes_on ? counted : nullptr});
    if (!goes_on) {
      runs.figure = count;
      return runs;
    }
    entry = std::move(next_entry);
    Set next = space.reach(entry, allowed, nullptr);
    if (space.same(next, layer)) return runs;
    layer = std::move(next);
  }
}

// For each node of the region, the most counted edges on a path from it at any ages. Nothing if unbounded.
std::optional<std::vector<std::uint32_t>> most_ahead(const Graph& graph, const Bits& region,
                                                     const EdgeMask& counted) {
  const auto has_counted_loop = [&](NodeId node) {
    bool found = false;
    if (region[node])
      graph.for_each(node, Direction::Forward, &counted, [&](NodeId to, auto) { found |= to == node; });
    return found;
  };
  if (find_first(graph.nodes(), has_counted_loop)) return std::nullopt;
  std::vector<std::uint32_t> component = lean_components(
      graph.nodes(), [&](NodeId node) { return region[node]; },
      [&](NodeId node, std::uint32_t& done) {
        for (const std::span<const Edge> edges = graph.edges(node); done < edges.size();) {
          if (const NodeId target = edges[done++].target; target != node && region[target]) return target;
        }
        return kNoVertex;
      });
  std::vector<std::uint32_t> most(region.count() + 1);  // by component
  bool is_bounded = true;
  const std::vector<NodeId> order = members_of(region, component).targets;
  for (std::size_t i = 0; i < order.size(); ++i) {
    limits::check();
    if (i + 8 < order.size()) __builtin_prefetch(graph.edges(order[i + 8]).data());
    const NodeId node = order[i];
    std::uint32_t& own = most[component[node]];
    graph.for_each_numbered(node, [&](const Edge& edge, std::size_t number) {
      const bool stays = region[edge.target];
      if (edge.target == node) return;
      if (stays && component[edge.target] == component[node]) {
        is_bounded &= counted[number] == 0;
      } else {
        own = std::max(own, counted[number] + (stays ? most[component[edge.target]] : 0));
      }
    });
  }
  if (!is_bounded) return std::nullopt;
  parallel_for_each(region, [&](NodeId node) { component[node] = most[component[node]]; });
  return component;
}

}  // namespace

// The graph alone often has the figure. A run that attains it is, after k steps, at a node with just the rest
// ahead, so in a search for such a run each node lies in one layer only.
Runs longest_run(Space& space, const Set& region, const SharedSteps& counted, bool keep_legs) {
  if (const auto ahead = most_ahead(space.graph(), region.nodes, counted->mask)) {
    Value most = 0;
    region.nodes.for_each([&](NodeId node) { most = std::max<Value>(most, (*ahead)[node]); });
    const auto on_course = [&](Value count) {
      return region.only(
          nodes_where(region.nodes, [&](NodeId node) { return (*ahead)[node] == most - count; }));
    };
    if (Runs runs = count_layers(space, on_course, counted, keep_legs); runs.figure == most) return runs;
  }
  return count_layers(
      space, [&](Value) { return region; }, counted, keep_legs);
}

Runs shortest_complete_run(Space& space, const Set& region, const SharedSteps& counted, bool keep_legs) {
  const SharedSteps uncounted =
      select_steps(space, region, [counted](Stepper& stepper, auto before, const Step& step, auto after) {
        return !after.empty() && !counted->test(stepper, before, step, after);
      });
  const Set outside = space.reached().without(region.nodes);
  Runs runs;
  Set entry = space.image(outside, region, nullptr);
  if (space.image(space.reach(entry, region, nullptr), outside, nullptr).empty()) return runs;

  // Only an envelope's layers can go round without ever leaving; a repeat of a remembered one shows it.
  Set remembered;
  for (Value count = 0; !entry.empty(); ++count) {
    const Set layer = space.reach(entry, region, &uncounted->mask);
    if (count > 0 && space.same(layer, remembered)) break;
    if ((count & (count - 1)) == 0) remembered = layer;
    for (const SharedSteps& last : {uncounted, counted}) {
      if (space.image(layer, outside, &last->mask).empty()) continue;
      if (keep_legs) runs.legs.push_back({entry, layer, uncounted, last});
      runs.figure = count + (last == counted ? 1 : 0);
      return runs;
    }
    if (keep_legs) runs.legs.push_back({entry, layer, uncounted, counted});
    entry = space.image(layer, region, &counted->mask);
  }
  return runs;
}

}  // namespace popcheck
