#include "engines/envelope/closure.hpp"

#include <deque>

#include "engines/envelope/multisets.hpp"
#include "engines/space/product.hpp"
#include "support/components.hpp"

namespace popcheck {
namespace {

bool is_owed(const Acceptance& accepted, std::uint32_t label) {
  const Transfer transfer = Transfer::of(label);
  return transfer.is_meeting() || accepted.owes(Step::of_action(0, transfer.second_after));
}

}  // namespace

// Tarjan's search, but a path that finds a way out or to a finished node is given up whole. Most nodes then
// cost an edge or two.
Bits bottom_nodes(const Graph& graph, const Bits& within) {
  struct Frame {
    NodeId node;
    std::uint32_t least, done = 0;
  };
  Bits bottom(graph.nodes());
  Bits unfinished = within;
  std::vector<std::uint32_t> index(graph.nodes());  // one more than its place in `open`
  std::deque<NodeId> open;
  std::deque<Frame> path;
  const auto enter = [&](NodeId node) {
    if (node % 1024 == 0) limits::check();
    open.push_back(node);
    path.push_back({node, index[node] = open.size()});
  };
  for (NodeId root = graph.nodes(); root-- > 0;) {
    if (unfinished[root]) enter(root);
    while (!path.empty()) {
      Frame& top = path.back();
      const std::span<const Edge> rest = graph.edges(top.node).subspan(top.done);
      const auto leaves = [&](const Edge& edge) {
        return edge.target != kFaultNode && !unfinished[edge.target];
      };
      if (top.done == 0 && std::ranges::any_of(rest, leaves)) break;
      if (!rest.empty()) {
        ++top.done;
        if (rest[0].target == kFaultNode) continue;
        if (index[rest[0].target] == 0) {
          enter(rest[0].target);
        } else {
          top.least = std::min(top.least, index[rest[0].target]);
        }
      } else if (const std::uint32_t least = top.least; least < index[top.node]) {
        path.pop_back();
        path.back().least = std::min(path.back().least, least);
      } else {
        for (std::size_t i = least - 1; i < open.size(); ++i) bottom.set(open[i]);
        break;
      }
    }
    for (const NodeId node : open) unfinished.reset(node);
    open.clear();
    path.clear();
  }
  return bottom;
}

bool drop_strays(const Space& space, const Acceptance& accepted, const std::vector<std::uint32_t>& component,
                 Bits& nodes) {
  const std::span<const NodeId> origins = space.product()->origins();
  Graph& whole = space.product()->whole_graph();
  whole.index_backward(false);
  const Digraph members = members_of(nodes, component);
  std::vector<std::uint32_t> owner(whole.nodes(),
                                   kNoVertex);  // the component in hand, if it has the configuration
  std::vector<NodeId> gone;
  bool has_dropped = false;
  for (std::uint32_t number = 0; number < members.size(); ++number) {
    limits::check();
    for (const NodeId node : members.from(number)) owner[origins[node]] = number;
    for (const NodeId node : members.from(number)) {
      whole.for_each(origins[node], Direction::Forward, nullptr, [&](NodeId target, std::uint32_t label) {
        if (owner[target] != number && owner[origins[node]] == number && is_owed(accepted, label))
          owner[gone.emplace_back(origins[node])] = kNoVertex;
      });
    }
    while (!gone.empty()) {
      const NodeId lost = gone.back();
      gone.pop_back();
      whole.for_each(lost, Direction::Backward, nullptr, [&](NodeId source, std::uint32_t label) {
        if (owner[source] == number && is_owed(accepted, label)) owner[gone.emplace_back(source)] = kNoVertex;
      });
    }
    for (const NodeId node : members.from(number)) {
      if (owner[origins[node]] == number) continue;
      nodes.reset(node);
      has_dropped = true;
    }
  }
  return has_dropped;
}

void keep_certain(const Space& space, const Acceptance& accepted, const std::vector<std::uint32_t>& component,
                  const EdgeMask& live, Bits& nodes) {
  const std::span<const NodeId> origins = space.product()->origins();
  const Graph& whole = space.product()->whole_graph();
  const Bits partial = nodes_where(nodes, [&](NodeId node) {
    thread_local std::vector<std::pair<NodeId, std::uint32_t>> followed;
    followed.clear();
    space.graph().for_each(node, Direction::Forward, &live, [&](NodeId target, std::uint32_t label) {
      followed.emplace_back(origins[target], label);
    });
    std::ranges::sort(followed);
    bool lacks_one = false;
    whole.for_each(origins[node], Direction::Forward, nullptr, [&](NodeId target, std::uint32_t label) {
      lacks_one |=
          is_owed(accepted, label) && !std::ranges::binary_search(followed, std::pair(target, label));
    });
    return lacks_one;
  });
  if (partial.none()) return;
  std::vector<bool> is_in_doubt(space.graph().nodes());
  partial.for_each([&](NodeId node) { is_in_doubt[component[node]] = true; });
  nodes = nodes_where(nodes, [&](NodeId node) { return !is_in_doubt[component[node]]; });
  if (nodes.none() || !accepted.one_will_do) throw NeedsAgentsApart();
}

}  // namespace popcheck
