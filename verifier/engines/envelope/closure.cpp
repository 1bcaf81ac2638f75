#include "engines/envelope/closure.hpp"

#include "engines/envelope/multisets.hpp"
#include "engines/space/product.hpp"
#include "support/bottom_components.hpp"
#include "support/components.hpp"

namespace popcheck {
namespace {

bool is_owed(const Acceptance& accepted, std::uint32_t label) {
  const Transfer transfer = Transfer::of(label);
  return transfer.is_meeting() || accepted.owes(Step::of_action(0, transfer.second_after));
}

}  // namespace

Bits bottom_nodes(const Graph& graph, const Bits& within) {
  Bits bottom(graph.nodes());
  const auto all_targets = [&](NodeId node, const auto& take) {
    return std::ranges::all_of(
        graph.edges(node), [&](const Edge& edge) { return edge.target == kFaultNode || take(edge.target); });
  };
  for_each_bottom_component(graph.nodes(), within, all_targets, [&](const std::deque<NodeId>& members) {
    for (const NodeId node : members) bottom.set(node);
  });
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
