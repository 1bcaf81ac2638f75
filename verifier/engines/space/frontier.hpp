// The nodes that a search has found and not yet visited, in the order in which one thread would find them.
// Neighbours in that order are much alike, which suits the caches and the branch predictor. The nodes'
// numbers would not do: threads take them by turns, and that shuffles each level of a search more than the
// last.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "engines/space/graph.hpp"
#include "support/function_ref.hpp"

namespace popcheck {

class Frontier {
 public:
  using Visitor = FunctionRef<void(std::span<const NodeId>)>;

  /// From any thread.
  void add(NodeId node) { added_.local().push_back(node); }

  /// Visits pieces of `grain` nodes in parallel. What the visits add is queued in the order of the pieces.
  void visit(std::span<const NodeId> nodes, std::size_t grain, Visitor visitor);

  /// Removes up to `most` nodes from the front.
  std::vector<NodeId> take(std::size_t most);
  std::size_t size();

 private:
  void enqueue(std::vector<NodeId>& nodes);
  void gather();

  PerThread<std::vector<NodeId>> added_;
  std::vector<std::vector<NodeId>> added_by_piece_;
  std::deque<NodeId> queue_;
};

}  // namespace popcheck
