// The least fixpoint of ages over the graph of multisets.
#pragma once

#include <functional>
#include <memory>

#include "analysis/set.hpp"
#include "analysis/worklist.hpp"
#include "envelope/least_ages.hpp"

namespace popcheck {

/// The contents of the envelope's sets.
struct AgeMap : NodeMap<const LeastAge*> {
  using NodeMap::NodeMap;
  std::shared_ptr<PerThread<Arena<LeastAge>>> storage;
};

/// Null where there are no ages.
inline const LeastAge* ages_in(const Set& set, NodeId node) {
  return set.contents ? static_cast<const AgeMap&>(*set.contents)[node] : nullptr;
}

class Flow {
 public:
  struct Settings {
    AgeFormat format;
    const Bits* within = nullptr;
    const EdgeMask* along = nullptr;
    bool obeys_deadlines = true;
    /// For each action, the mark that taking it sets to zero, or -1.
    std::vector<int> mark_of_action;
    /// If given, it is told of each node before its edges are used, and again if they no longer cover what is
    /// allowed.
    std::function<void(NodeId, const Deadlines&)> expand;
  };

  Flow(const Protocol& protocol, const Multisets& nodes, const Graph& graph, Settings settings);

  /// Lowers the node's entries to these. From any thread.
  void offer(NodeId node, const LeastAge* entries);
  /// Offers what the node's edges make of these entries.
  void pass_on(NodeId node, const LeastAge* entries);
  void run(FunctionRef<void()> between_batches = [] {});
  /// Ends the flow.
  Set result();

 private:
  struct Cell {
    LeastAge* entries = nullptr;
    std::uint16_t expanded = 0;  // one more than the meetings that were allowed at the last expansion
    bool reached = false;
    SpinLock lock;
  };

  bool lower(NodeId node, const LeastAge* entries, unsigned size);
  void visit(NodeId node);
  void send(NodeId node, Groups groups, const LeastAge* entries, const Deadlines& deadlines, bool skip_idle);
  Deadlines deadlines_of(Groups groups, const LeastAge* entries) const;

  const Protocol& protocol_;
  const Multisets& nodes_;
  const Graph& graph_;
  Settings settings_;
  PagedArray<Cell> cells_;
  std::shared_ptr<PerThread<Arena<LeastAge>>> storage_ = std::make_shared<PerThread<Arena<LeastAge>>>();
  Worklist worklist_;
};

}  // namespace popcheck
