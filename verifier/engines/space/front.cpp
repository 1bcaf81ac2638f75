// What a node has in a layer depends only on what its sources had in the layer before, and on its sources by
// uncounted steps in the same layer. So only the nodes downstream of a change are worked out again, with all
// others as they are. In a long run a node changes in few layers, and the whole costs a few passes.
#include "engines/space/front.hpp"

#include "support/limits.hpp"

namespace popcheck {

Front::Front(Space& space, const Set& region, const EdgeMask& counted, bool grows, const Set& before,
             const Set& layer)
    : space_(space),
      region_(region),
      counted_(counted),
      grows_(grows),
      inflow_(counted.size(), 1),
      holder_(space.graph().nodes()) {
  for (const std::uint8_t counts : counted) uncounted_.push_back(counts == 0 ? 1 : 0);
  const Graph& graph = space.graph();
  std::vector<Arc> arcs;
  (grows ? space.reached() : region).nodes.for_each([&](NodeId from) {
    limits::check();
    graph.for_each(from, Direction::Forward, nullptr, [&](NodeId to, auto) {
      if (region.nodes[to] && (arcs.empty() || arcs.back() != Arc(to, from))) arcs.emplace_back(to, from);
    });
  });
  sources_ = Digraph::of(graph.nodes(), arcs);
  if (grows) {
    const auto outside = std::make_shared<const Set>(space.reached().without(region.nodes));
    outside->nodes.for_each([&](NodeId node) { holder_[node] = outside; });
  }
  nodes_ = before.nodes.count();
  replace(before, layer);
}

Set Front::part(const Bits& nodes) const {
  return space_.gathered(nodes_where(nodes, [&](NodeId node) { return holder_[node] != nullptr; }),
                         [&](NodeId node) -> const Set& { return *holder_[node]; });
}

void Front::replace(const Set& old, Set made) {
  Bits differing = space_.differing(old, made);
  changed_.clear();
  differing.for_each([&](NodeId node) { changed_.push_back(node); });
  was_ = old.only(differing);
  is_ = made.only(differing);
  nodes_ += made.nodes.count() - old.nodes.count();
  old.nodes.for_each([&](NodeId node) { holder_[node] = nullptr; });
  const auto holder = std::make_shared<const Set>(std::move(made));
  holder->nodes.for_each([&](NodeId node) { holder_[node] = holder; });
}

std::vector<NodeId> Front::downstream(Bits& marked) const {
  std::vector<NodeId> found;
  const auto follow_edges = [&](NodeId from, const EdgeMask& along) {
    space_.graph().for_each(from, Direction::Forward, &along, [&](NodeId to, auto) {
      if (marked[to] || !region_.nodes[to] || (!grows_ && !holder_[to])) return;
      marked.set(to);
      found.push_back(to);
    });
  };
  for (const NodeId node : changed_) follow_edges(node, counted_);
  for (std::size_t done = 0; done < found.size();) follow_edges(found[done++], uncounted_);
  return found;
}

void Front::advance() {
  limits::check();
  const Graph& graph = space_.graph();
  Bits open(graph.nodes());
  const std::vector<NodeId> nodes = downstream(open);
  Bits around = open;
  for (const NodeId node : nodes) {
    for (const NodeId source : sources_.from(node)) around.set(source);
  }
  // A shrinking node must not keep its states alive by steps that do not count.
  const auto set_inflow = [&](bool only_counted) {
    for (const NodeId node : grows_ ? std::span<const NodeId>() : nodes) {
      graph.for_each_numbered(
          node, [&](auto, std::size_t edge) { inflow_[edge] = only_counted ? counted_[edge] : 1; });
    }
  };
  const Set known = part(around);
  const Set within = region_.only(open);
  set_inflow(true);
  const Set entry = space_.image(known, within, &inflow_);
  set_inflow(false);
  replace(known.only(open), space_.reach(entry, within, grows_ ? &uncounted_ : nullptr));
}

}  // namespace popcheck
