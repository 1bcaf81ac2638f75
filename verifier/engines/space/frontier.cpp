#include "engines/space/frontier.hpp"

namespace popcheck {

void Frontier::enqueue(std::vector<NodeId>& nodes) {
  queue_.insert(queue_.end(), nodes.begin(), nodes.end());
  nodes.clear();
}

// What was added outside a visit.
void Frontier::gather() {
  added_.for_each([&](std::vector<NodeId>& nodes) { enqueue(nodes); });
}

void Frontier::visit(std::span<const NodeId> nodes, std::size_t grain, Visitor visitor) {
  gather();
  added_by_piece_.resize((nodes.size() + grain - 1) / grain);
  parallel_for(added_by_piece_.size(), 1, [&](std::size_t piece) {
    visitor(nodes.subspan(piece * grain, std::min(grain, nodes.size() - piece * grain)));
    added_by_piece_[piece].swap(added_.local());
  });
  for (std::vector<NodeId>& added : added_by_piece_) enqueue(added);
}

std::size_t Frontier::size() {
  gather();
  return queue_.size();
}

std::vector<NodeId> Frontier::take(std::size_t most) {
  const auto count = static_cast<std::ptrdiff_t>(std::min(most, size()));
  std::vector<NodeId> nodes(queue_.begin(), queue_.begin() + count);
  queue_.erase(queue_.begin(), queue_.begin() + count);
  return nodes;
}

}  // namespace popcheck
