#include "analysis/graph.hpp"

#include <numeric>

#include "support/limits.hpp"

namespace popcheck {

void Graph::seal(NodeId nodes) {
  POPCHECK_ASSERT(edge_count() == 0);
  first_edge_.assign(std::size_t{nodes} + 1, 0);
  std::atomic<bool> faults = false;
  parallel_for(nodes, 4096, [&](NodeId node) {
    first_edge_[node + 1] = edges(node).size();
    if (std::ranges::count(edges(node), kFaultNode, &Edge::target) > 0) faults = true;
  });
  std::partial_sum(first_edge_.begin(), first_edge_.end(), first_edge_.begin());
  has_faults_ = faults;
}

void Graph::index_backward() {
  if (!first_in_.empty()) return;
  std::vector<std::size_t> first(std::size_t{nodes()} + 1);
  for (NodeId node = 0; node < nodes(); ++node) {
    limits::check();
    for_each(node, Direction::Forward, nullptr, [&](NodeId target, std::uint32_t) { ++first[target]; });
  }
  std::partial_sum(first.begin(), first.end(), first.begin());
  in_.resize(first.back());
  for (NodeId node = 0; node < nodes(); ++node) {
    limits::check();
    const std::span<const Edge> out = edges(node);
    for (std::uint32_t i = 0; i < out.size(); ++i) {
      if (out[i].target != kFaultNode) in_[--first[out[i].target]] = {node, i};
    }
  }
  first_in_ = std::move(first);
}

}  // namespace popcheck
