// Fair cycles by the method of Emerson and Lei: keep only the states that, for each thing that a cycle must
// do, are reached from a step that does it; and repeat. Between rounds, states that nothing leads to are
// peeled off, which is much cheaper than a round.
//
// No round removes a state of such a cycle. And once no round removes anything, a first component of what is
// left is reached only from itself, so it has all of those steps within it.
#include <atomic>

#include "engines/exact/matrix.hpp"
#include "engines/exact/spread.hpp"
#include "engines/space/product.hpp"
#include "engines/space/worklist.hpp"
#include "support/lists.hpp"

namespace popcheck {
namespace {

// Every state of a cycle has a neighbour on that cycle, so none of them ever falls, and what does fall is on
// no cycle. Removing a state can only take support from others, so the order does not matter.

class Peeler {
 public:
  Peeler(Matrix& matrix, const Set& set, Direction toward, bool idle_actions_count)
      : matrix_(matrix), toward_(toward), idle_actions_count_(idle_actions_count), rows_(set.nodes) {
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
  Direction toward_, away_ = opposite(toward_);
  const RowMoves& moves_ = matrix_.moves(toward_);
  bool idle_actions_count_;
  RowMap rows_;
  Worklist worklist_{away_, matrix_.batch()};
  PerThread<Worker> workers_;
  std::vector<NodeId> next_sweep_;
};

// Removes, until there are none, the states with no neighbour in the set in the direction `toward`. An
// action that changes nothing makes a state its own neighbour only if `idle_actions_count`.
Set peel(Matrix& matrix, const Set& set, Direction toward, bool idle_actions_count) {
  return Peeler(matrix, set, toward, idle_actions_count).run();
}

Set after_steps(Matrix& matrix, const Set& set, const EdgeMask& steps, Direction direction) {
  Spread spread(matrix, {.direction = direction, .within = &set});
  spread.pass_on(set, &steps);
  spread.run();
  return spread.result(matrix.graph().nodes());
}

// The states that, for each agent of an orbit, follow one where it has taken the action or could not.
// Meetings permute the agents, so each place in the orbit has a plane of its own. Under strong fairness only
// taking it counts, and only a state in which it is enabled need follow that.
Set after_action(Matrix& matrix, const Set& set, int action, bool is_strong, const std::vector<int>& places,
                 Direction direction) {
  const Graph& graph = matrix.graph();
  Spread spread(matrix, {.direction = direction, .within = &set, .places = places});
  std::atomic<bool> ever_enabled = false;
  const auto is_enabled = [&](NodeId node, int place) {
    return has_item(graph.edges(node), matrix.label_of(Step::of_action(place, action)), &Edge::label);
  };
  parallel_for_each(set.nodes, [&](NodeId node) {
    if (std::ranges::any_of(places, [&](int place) { return is_enabled(node, place); }))
      ever_enabled.store(true, std::memory_order_relaxed);
  });
  if (!ever_enabled) return set;
  for (std::uint32_t plane = 0; plane < places.size(); ++plane) {
    const std::uint32_t label = matrix.label_of(Step::of_action(places[plane], action));
    const EdgeMask taken = graph.edges_where([&](NodeId, const Edge& edge) { return edge.label == label; });
    spread.pass_on(set, &taken, plane);
    parallel_for_each(set.nodes, [&](NodeId node) {
      if (!is_strong && !is_enabled(node, places[plane])) spread.offer(node, rows_in(set, node), plane);
    });
  }
  spread.run();
  if (!is_strong) return spread.result(graph.nodes());
  return spread.where_asked(
      set, [&](NodeId node, std::uint32_t plane) { return is_enabled(node, places[plane]); });
}

Set after_duty(const Space& space, Matrix& matrix, const Set& set, const Duty& duty,
               const std::vector<int>& places, Direction direction) {
  Spread spread(matrix, {.direction = direction, .within = &set, .places = places});
  parallel_for_each(set.nodes, [&](NodeId node) {
    thread_local Configuration agents;
    space.configuration(node, agents);
    for (std::uint32_t plane = 0; plane < places.size(); ++plane) {
      if (duty.is_done(space.protocol().stepper(), agents, space.phase(node), places[plane]))
        spread.offer(node, rows_in(set, node), plane);
    }
  });
  spread.run();
  return spread.result(matrix.graph().nodes());
}

}  // namespace

Set cycle_hull(const Space& space, Matrix& matrix, Set set, const Acceptance& accepted, Direction direction) {
  POPCHECK_ASSERT(!accepted.is_closed);  // under deadlines, nothing asks for that
  const Model& model = space.protocol().model();
  const std::vector<std::vector<int>> orbits = space.symmetry().orbits();
  std::vector<std::function<Set(const Set&)>> rounds;
  if (accepted.through)
    rounds.emplace_back(
        [&](const Set& now) { return after_steps(matrix, now, accepted.through->mask, direction); });
  for (const int action : accepted.actions) {
    for (const std::vector<int>& places : orbits) {
      if (!model.can_take(places[0], model.actions[action])) continue;
      rounds.emplace_back([&, action](const Set& now) {
        return after_action(matrix, now, action, has_item(accepted.strong_actions, action), places,
                            direction);
      });
    }
  }
  for_each_bit(accepted.marks, 0, [&](unsigned mark) {
    EdgeMask marked(matrix.graph().edge_count());
    for (std::size_t edge = 0; edge < marked.size(); ++edge)
      marked[edge] = space.product()->marks(edge) >> mark & 1U;
    rounds.emplace_back(
        [&, mask = std::move(marked)](const Set& now) { return after_steps(matrix, now, mask, direction); });
  });
  for (const Duty* duty : accepted.duties) {
    for (const std::vector<int>& places : orbits) {
      if (model.is_base(places[0])) continue;
      rounds.emplace_back(
          [&, duty](const Set& now) { return after_duty(space, matrix, now, *duty, places, direction); });
    }
  }
  // The deadlines see to it that a cycle with one meeting has them all.
  if (accepted.all_meet && !model.actions.empty()) {
    rounds.emplace_back([&](const Set& now) {
      return after_steps(matrix, now, matrix.graph().edges_where([&](NodeId, const Edge& edge) {
        return matrix.is_meeting(edge.label);
      }),
                         direction);
    });
  }

  const Direction back = opposite(direction);
  set = peel(matrix, set, back, !accepted.all_meet);
  for (std::size_t round = 0, quiet = 0; quiet < rounds.size() && !set.empty();
       round = (round + 1) % rounds.size()) {
    const Set rest = rounds[round](set);
    if (space.same(rest, set)) {
      ++quiet;
    } else {
      set = peel(matrix, rest, back, !accepted.all_meet);
      quiet = 0;
    }
  }
  return set;
}

}  // namespace popcheck
