// The least fixpoint of ages over the graph of multisets.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "engines/envelope/least_ages.hpp"
#include "engines/envelope/multisets.hpp"
#include "engines/space/space.hpp"
#include "engines/space/worklist.hpp"

namespace popcheck {

/// The contents of the envelope's sets.
struct AgeMap : NodeMap<const LeastAge*> {
  using NodeMap::NodeMap;
  std::shared_ptr<PerThread<Arena<LeastAge>>> storage;
};

/// Null where there are no ages.
inline const LeastAge* ages_in(const Set& set, NodeId node) {
  return set.contents ? static_cast<const NodeMap<const LeastAge*>&>(*set.contents)[node] : nullptr;
}

/// A node that needs the edges that these deadlines allow.
struct Expansion {
  NodeId node;
  const Deadlines* deadlines;
};

class Flow {
 public:
  struct Settings {
    AgeFormat format;
    const Bits* within = nullptr;
    const EdgeMask* along = nullptr;
    bool obeys_deadlines = true;
    /// For each action, the mark that taking it sets to zero, or -1.
    std::vector<int> mark_of_action;
    /// If given, it is told of each node before its edges are used, and again once more edges are allowed.
    std::function<void(std::span<const Expansion>)> expand;
  };

  Flow(const Multisets& nodes, const Graph& graph, Settings settings)
      : nodes_(nodes), graph_(graph), settings_(std::move(settings)) {}

  /// Lowers the node's entries to these. From any thread.
  void offer(NodeId node, const LeastAge* entries);
  /// Offers what the node's edges make of these entries.
  void pass_on(NodeId node, const LeastAge* entries);
  /// Toward the fixpoint. Returns false once it is there.
  bool step();
  void run() {
    while (step()) {
    }
  }
  /// Ends the flow.
  Set result();

 private:
  static constexpr std::size_t kBatch = 2048;

  struct Cell {
    std::atomic<LeastAge*> entries = nullptr;
    std::uint16_t expanded = 0;  // one more than the meetings that were allowed at the last expansion
    bool reached = false;
    bool waiting = false;  // for a visit
    SpinLock lock;
  };
  // A node in hand, with a copy of its entries.
  struct Visit {
    NodeId node = 0;
    Groups groups;
    std::vector<LeastAge> entries;
    std::optional<Deadlines> deadlines;
    bool lowered = false;
  };
  struct Delivery {
    const Visit* source;
    Edge edge;
  };
  struct Worker {
    std::vector<Visit> visits;
    std::vector<Visit*> unsettled;
    std::vector<Expansion> expansions;
    std::vector<Delivery> deliveries;
    std::vector<LeastAge> carried;
  };

  bool lower(Cell& cell, const LeastAge* entries, unsigned size);
  void offer(NodeId node, const LeastAge* entries, unsigned size);
  void visit(std::span<const NodeId> nodes);
  void set_deadlines(Visit& visit) const;
  bool needs_edges(const Visit& visit);
  bool meet_in_place(Visit& visit) const;
  void post(const Visit& visit, bool skip_idle, Worker& worker) const;
  void deliver(Worker& worker);

  const Multisets& nodes_;
  const Graph& graph_;
  Settings settings_;
  PagedArray<Cell> cells_;
  std::shared_ptr<PerThread<Arena<LeastAge>>> storage_ = std::make_shared<PerThread<Arena<LeastAge>>>();
  PerThread<Worker> workers_;
  Worklist worklist_{Direction::Forward, kBatch};
};

struct Components {
  Set states;                         // with the ages that they have on such cycles
  std::vector<std::uint32_t> number;  // of each one's component, by node
};

/// Whether weak fairness owes two orders of a pair that share an entry. A cycle that seems fair may not be.
inline bool blurs_initiators(const Protocol& protocol, const Multisets& nodes) {
  return protocol.fairness() == Fairness::Weak && protocol.model().has_ordered_pairs && nodes.has_crowds();
}

/// In cycles.cpp: the strongly connected parts of a set that have such cycles.
Components find_components(const Space& space, const Multisets& nodes, Graph& graph, const Set& set,
                           const Acceptance& accepted);

}  // namespace popcheck
