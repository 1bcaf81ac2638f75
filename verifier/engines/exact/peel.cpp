// Every state of a cycle has a neighbour on that cycle, so none of them ever falls, and what does fall is on
// no cycle. Removing a state can only take support from others, so the order does not matter.
#include "engines/exact/peel.hpp"

#include "engines/space/worklist.hpp"

namespace popcheck {
namespace {

class Peeler {
 public:
  Peeler(Matrix& matrix, const Set& set, Direction toward, bool idle_actions_count)
      : matrix_(matrix),
        toward_(toward),
        away_(opposite(toward)),
        moves_(matrix.moves(toward)),
        idle_actions_count_(idle_actions_count),
        rows_(set.nodes),
        worklist_(away_, matrix.batch()) {
    matrix.moves(away_);
    parallel_for_each(set.nodes, [&](NodeId node) {
      rows_[node] = static_cast<const RowMap&>(*set.contents)[node];
      worklist_.push(node);
    });
  }

  Set run() {
    const auto visit_all = [&](std::span<const NodeId> nodes) {
      Worker& worker = workers_.local(moves_);
      for (const NodeId node : nodes) visit(node, worker);
    };
    do {
      for (const NodeId node : std::exchange(next_sweep_, {})) worklist_.push(node);
      while (worklist_.step(visit_all)) commit();
    } while (!next_sweep_.empty());
    return matrix_.make_set(rows_.keys(),
                            [&](NodeId node, RowBuffer& rows) { rows.add(rows_[node].span()); });
  }

 private:
  struct Worker {
    explicit Worker(const RowMoves& moves)
        : neighbours(moves), kept(moves.words()), doubtful(moves.words()), falling(moves.words()) {}
    RowMoves::Images neighbours;
    RowBuffer kept, doubtful, falling;
    std::vector<std::uint32_t> loops;  // the meetings that lead to the column itself
    std::vector<std::pair<NodeId, RowSet>> changes;
    std::vector<NodeId> ahead, behind;  // columns that may have lost support
  };

  void visit(NodeId node, Worker& worker) {
    if (rows_[node].empty()) return;
    find_doubtful(node, worker);
    if (!drop_unsupported(node, worker)) return;
    worker.changes.emplace_back(node, matrix_.share(worker.kept.span()));
    matrix_.graph().for_each(node, away_, nullptr, [&](NodeId other, std::uint32_t) {
      if (other == node || !rows_.keys()[other]) return;
      const bool is_ahead = (other > node) == (away_ == Direction::Forward);
      (is_ahead ? worker.ahead : worker.behind).push_back(other);
    });
  }

  // The rows that no other column holds up.
  void find_doubtful(NodeId node, Worker& worker) const {
    worker.doubtful.assign(rows_[node].span());
    worker.loops.clear();
    worker.neighbours.clear();
    matrix_.graph().for_each(node, toward_, nullptr, [&](NodeId other, std::uint32_t label) {
      if (!rows_.keys()[other]) return;
      if (!matrix_.is_meeting(label)) {
        if (other != node || idle_actions_count_) worker.doubtful.remove(rows_[other].span());
      } else if (other == node) {
        worker.loops.push_back(label);
      } else {
        worker.neighbours.include(label, rows_[other].span());
      }
    });
    worker.neighbours.remove_sources(worker.doubtful);
  }

  // Returns whether any row falls, and then leaves the rest in `kept`.
  bool drop_unsupported(NodeId node, Worker& worker) const {
    if (!worker.doubtful.trim()) return false;
    worker.kept.assign(rows_[node].span());
    bool dropped = false;
    do {
      worker.neighbours.clear();
      for (const std::uint32_t label : worker.loops) worker.neighbours.include(label, worker.kept.span());
      worker.falling.assign(worker.doubtful.span());
      worker.neighbours.remove_sources(worker.falling);
      if (!worker.falling.trim()) break;
      dropped = true;
      worker.kept.remove(worker.falling.span());
      worker.kept.trim();
      worker.doubtful.remove(worker.falling.span());
    } while (worker.doubtful.trim());
    return dropped;
  }

  // Columns change only between batches, so that a visit can read any of them. A visit costs the whole
  // column, however little has changed, so those that a sweep has passed wait for the next.
  void commit() {
    workers_.for_each([&](Worker& worker) {
      for (auto& [node, rows] : worker.changes) rows_[node] = std::move(rows);
      for (const NodeId node : worker.ahead) worklist_.push(node);
      next_sweep_.insert(next_sweep_.end(), worker.behind.begin(), worker.behind.end());
      worker.changes.clear();
      worker.ahead.clear();
      worker.behind.clear();
    });
  }

  Matrix& matrix_;
  Direction toward_, away_;
  const RowMoves& moves_;
  bool idle_actions_count_;
  RowMap rows_;
  Worklist worklist_;
  PerThread<Worker> workers_;
  std::vector<NodeId> next_sweep_;
};

}  // namespace

Set peel(Matrix& matrix, const Set& set, Direction toward, bool idle_actions_count) {
  return Peeler(matrix, set, toward, idle_actions_count).run();
}

}  // namespace popcheck
