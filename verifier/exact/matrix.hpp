// The exact engine's states, as a matrix of bits: a row for each state of the age automaton, and a column for
// each configuration. The protocol runs once for each column, to give the graph's edges; the ages then move
// along those edges a column at a time, with no hashing.
#pragma once

#include <functional>
#include <optional>

#include "analysis/set.hpp"
#include "analysis/worklist.hpp"
#include "exact/row_moves.hpp"
#include "language/evaluator.hpp"

namespace popcheck {

using RowMap = NodeMap<RowSet>;

/// Empty for a node that the set lacks.
inline RowSpan rows_in(const Set& set, NodeId node) {
  return set.nodes[node] ? static_cast<const RowMap&>(*set.contents)[node].span() : RowSpan{};
}

/// The set with the rows that `make` puts into the buffer for each of the candidates.
Set make_set(const Bits& candidates, std::uint32_t words, FunctionRef<void(NodeId, RowBuffer&)> make);

/// The graph together with the automaton. An edge's label is a label of the automaton, or, beyond those, an
/// action.
class Matrix {
 public:
  Matrix(std::unique_ptr<const AgeAutomaton> automaton, Graph& graph, int actions);

  const AgeAutomaton& automaton() const { return *automaton_; }
  const Graph& graph() const { return graph_; }
  std::uint32_t words() const { return forward_.words(); }
  /// The first call for Backward prepares it, and must not come from a parallel loop.
  const RowMoves& moves(Direction direction);
  /// How many columns are worth visiting at once.
  std::size_t batch() const { return std::clamp<std::size_t>(32768 / words(), 64, 4096); }

  bool is_meeting(std::uint32_t label) const { return label < forward_.labels(); }
  std::uint32_t label_of(const Step& action) const {
    return forward_.labels() + action.first * actions_ + action.action;
  }
  Step step_of(std::uint32_t label) const;
  /// Whether one of the rows can take an edge with this label.
  bool can_take(RowSpan rows, std::uint32_t label) const {
    return is_meeting(label) ? rows.intersects(forward_.sources(label)) : !rows.empty();
  }

 private:
  std::unique_ptr<const AgeAutomaton> automaton_;
  Graph& graph_;
  int actions_;
  RowMoves forward_;
  std::optional<RowMoves> backward_;
};

/// Spreads states along edges: to a fixpoint, or a step at a time.
class Spread {
 public:
  struct Settings {
    Direction direction = Direction::Forward;
    const Set* within = nullptr;
    const EdgeMask* along = nullptr;
    /// To follow agents through the permutations, a state has a plane for each of these places.
    std::vector<int> places;
    /// If given, it is told which labels a node needs before its edges are used.
    std::function<void(NodeId, std::span<const std::uint32_t>)> expand;
  };

  Spread(Matrix& matrix, Settings settings);

  /// From any thread.
  void offer(NodeId node, RowSpan rows, std::uint32_t plane = 0);
  void offer(const Set& set);
  /// Offers what the edges make of the set, in one plane or all.
  void pass_on(const Set& set, const EdgeMask* along, std::optional<std::uint32_t> plane = std::nullopt);

  void run(FunctionRef<void()> between_batches = [] {});
  /// Takes in what has been offered, and returns what was new, without passing it on.
  Set settle();
  /// The states that every plane has. Ends the spread.
  Set result(NodeId nodes);

 private:
  struct Cell {
    RowSet offered;
    RowSet seen;
    SpinLock lock;
  };
  struct Worker {
    explicit Worker(const RowMoves& moves) : images(moves), fresh(moves.words()), total(moves.words()) {}
    RowMoves::Images images;
    RowBuffer fresh, total;
  };

  void take_offers(std::uint32_t index, RowBuffer& fresh);
  bool admit(std::uint32_t index, RowBuffer& fresh);
  void visit(std::uint32_t index);
  void send(NodeId node, std::uint32_t plane, RowSpan rows, const RowMoves::Images& images,
            const EdgeMask* along, bool skip_loops);
  std::uint32_t plane_after(std::uint32_t label, std::uint32_t plane) const {
    return planes_ == 1 || !matrix_.is_meeting(label) ? plane : plane_after_[label * planes_ + plane];
  }

  Matrix& matrix_;
  Settings settings_;
  const RowMoves& moves_;
  std::uint32_t planes_;
  std::vector<std::uint32_t> plane_after_;
  PagedArray<Cell> cells_;  // by node * planes + plane
  PerThread<Worker> workers_;
  Worklist worklist_;
};

}  // namespace popcheck
