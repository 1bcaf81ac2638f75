#pragma once

#include <deque>
#include <span>
#include <vector>

#include "engines/space/graph.hpp"
#include "support/bits.hpp"
#include "support/function_ref.hpp"

namespace popcheck {

// The nodes that a search has found and not yet visited, in the order in which one thread would find them.
// Neighbours in that order are much alike, which suits the caches and the branch predictor. The nodes'
// numbers would not do: threads take them by turns, and that shuffles each level more than the last.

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

// The order of work for every fixpoint. Nodes are numbered as they are found, which is roughly the order in
// which states flow through them, so taking the earliest first lets changes gather before a node is visited.
// A fixpoint does not depend on the order, and so not on the threads.

class Worklist {
 public:
  /// Up to `batch` nodes are visited at once; backward, the latest come first.
  Worklist(Direction direction, std::size_t batch) : direction_(direction), batch_(batch) {}

  /// From any thread. The node is visited again if its visit has already begun.
  void push(NodeId node) { pushed_.local().push_back(node); }
  /// For a node that has just been found, and is not pushed before its visit. It waits behind all others.
  void push_new(NodeId node) { frontier_.add(node); }

  /// Visits a batch, if anything waits. Each call gets a few nodes, and no other call has them meanwhile.
  bool step(Frontier::Visitor visit);
  /// What waits now, leaving none.
  std::vector<NodeId> take_all();

  /// The nodes below `size` that have been visited or taken.
  Bits touched(std::size_t size) const;

 private:
  void make_room(NodeId node);
  void gather();
  std::vector<NodeId> take(std::size_t most);

  Direction direction_;
  std::size_t batch_;
  PerThread<std::vector<NodeId>> pushed_;
  // The queue: a bit for each node, and above them a bit for each word that is not zero.
  std::vector<Word> queued_, occupied_, touched_;
  std::size_t begin_ = ~std::size_t{0}, end_ = 0;  // occupied_ is zero outside these
  Frontier frontier_;
};

}  // namespace popcheck
