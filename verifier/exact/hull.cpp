// Fair cycles by the method of Emerson and Lei: keep only the states that, for each thing that a cycle must
// do, are reached from a step that does it; and repeat. Between rounds, states that nothing leads to are
// peeled off, which is much cheaper than a round.
#include "exact/hull.hpp"

#include <atomic>

namespace popcheck {
namespace {

// Removes, until there are none, the states with no neighbour in the set in the direction `toward`.
class Peeler {
 public:
  Peeler(Matrix& matrix, const Set& set, Direction toward, bool idle_actions_count)
      : matrix_(matrix),
        toward_(toward),
        away_(toward == Direction::Forward ? Direction::Backward : Direction::Forward),
        moves_(matrix.moves(toward)),
        idle_actions_count_(idle_actions_count),
        rows_(set.nodes),
        worklist_(away_, matrix.batch()) {
    matrix.moves(away_);
    parallel_for_each(set.nodes, [&](NodeId node) {
      rows_[node].add(rows_in(set, node));
      worklist_.push(node);
    });
  }

  Set run() {
    do {
      for (const NodeId node : std::exchange(next_sweep_, {})) worklist_.push(node);
      worklist_.run(
          [&](std::span<const NodeId> nodes) {
            for (const NodeId node : nodes) visit(node);
          },
          [&] { commit(); });
    } while (!next_sweep_.empty());
    return make_set(rows_.keys(), matrix_.words(),
                    [&](NodeId node, RowBuffer& rows) { rows.add(rows_[node].span()); });
  }

 private:
  struct Worker {
    explicit Worker(const RowMoves& moves)
        : kept(moves.words()), doubtful(moves.words()), others(moves.labels()), loops(moves.labels()) {}
    RowBuffer kept, doubtful;
    std::vector<std::vector<RowSpan>> others;  // by label
    std::vector<char> loops;                   // by label: whether it leads to the column itself
    std::vector<std::uint32_t> labels;         // those in use
    std::vector<Row> leaning;                  // rows that only rows of the same column hold up
    std::vector<std::pair<NodeId, RowSet>> changes;
    std::vector<NodeId> ahead, behind;  // columns that may have lost support
  };

  void visit(NodeId node) {
    const RowSpan old = rows_[node].span();
    if (old.empty()) return;
    Worker& worker = workers_.local(moves_);
    worker.kept.add(old);
    worker.doubtful.add(old);
    matrix_.graph().for_each(node, toward_, nullptr, [&](NodeId other, std::uint32_t label) {
      if (!rows_.keys()[other] || rows_[other].empty()) return;
      if (!matrix_.is_meeting(label)) {
        if (other != node || idle_actions_count_) worker.doubtful.remove(rows_[other].span());
        return;
      }
      other == node ? static_cast<void>(worker.loops[label] = 1)
                    : worker.others[label].push_back(rows_[other].span());
      worker.labels.push_back(label);
    });
    if (drop_unsupported(worker)) {
      worker.kept.trim();
      worker.changes.emplace_back(node, RowSet(worker.kept.span()));
      matrix_.graph().for_each(node, away_, nullptr, [&](NodeId other, std::uint32_t) {
        if (other == node || !rows_.keys()[other]) return;
        const bool is_ahead = (other > node) == (away_ == Direction::Forward);
        (is_ahead ? worker.ahead : worker.behind).push_back(other);
      });
    }
    for (const std::uint32_t label : worker.labels) worker.others[label].clear(), worker.loops[label] = 0;
    worker.labels.clear();
    worker.kept.clear();
    worker.doubtful.clear();
  }

  bool drop_unsupported(Worker& worker) const {
    worker.leaning.clear();
    worker.doubtful.span().for_each([&](Row row) {
      const bool supported = moves_.any_move(row, [&](std::uint32_t label, Row to) {
        return std::ranges::any_of(worker.others[label],
                                   [&](const RowSpan& rows) { return rows.contains(to); });
      });
      if (!supported) worker.leaning.push_back(row);
    });
    const RowSpan kept = worker.kept.span();
    const auto falls = [&](Row row) {
      if (moves_.any_move(row, [&](std::uint32_t label, Row to) {
            return worker.loops[label] != 0 && kept.contains(to);
          }))
        return false;
      worker.kept.reset(row);
      return true;
    };
    bool dropped = false;
    while (std::erase_if(worker.leaning, falls) > 0) dropped = true;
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

Set after_steps(Matrix& matrix, const Set& set, const EdgeMask& steps, Direction direction) {
  Spread spread(matrix, {direction, &set, nullptr, {}, nullptr});
  spread.pass_on(set, &steps);
  spread.run();
  return spread.result(matrix.graph().nodes());
}

// The states that, for each agent of a class, follow one where it has taken the action or could not. Meetings
// permute the agents, so each place in the class has a plane of its own.
Set after_action(Matrix& matrix, const Set& set, int action, const std::vector<int>& places,
                 Direction direction) {
  const Graph& graph = matrix.graph();
  Spread spread(matrix, {direction, &set, nullptr, places, nullptr});
  std::atomic<bool> ever_enabled = false;
  const auto is_enabled = [&](NodeId node, int place) {
    return std::ranges::count(graph.edges(node), matrix.label_of(Step::of_action(place, action)),
                              &Edge::label) > 0;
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
      if (!is_enabled(node, places[plane])) spread.offer(node, rows_in(set, node), plane);
    });
  }
  spread.run();
  return spread.result(graph.nodes());
}

}  // namespace

Set cycle_hull(const Space& space, Matrix& matrix, Set set, const Cycles& cycles, Direction direction) {
  const Model& model = space.protocol().model();
  std::vector<std::function<Set(const Set&)>> rounds;
  if (cycles.through != nullptr)
    rounds.emplace_back([&](const Set& now) { return after_steps(matrix, now, *cycles.through, direction); });
  for (int action = 0; cycles.fair && action < std::ssize(model.actions); ++action) {
    for (const std::vector<int>& places : space.symmetry().classes()) {
      if (!model.actions[action].fair || !model.can_take(places[0], model.actions[action])) continue;
      rounds.emplace_back(
          [&, action](const Set& now) { return after_action(matrix, now, action, places, direction); });
    }
  }
  // The deadlines see to it that a cycle with one meeting has them all.
  if (cycles.fair && !model.actions.empty()) {
    rounds.emplace_back([&](const Set& now) {
      return after_steps(matrix, now, matrix.graph().edges_where([&](NodeId, const Edge& edge) {
        return matrix.is_meeting(edge.label);
      }),
                         direction);
    });
  }

  const Direction back = direction == Direction::Forward ? Direction::Backward : Direction::Forward;
  set = Peeler(matrix, set, back, !cycles.fair).run();
  for (std::size_t round = 0, quiet = 0; quiet < rounds.size() && !set.empty();
       round = (round + 1) % rounds.size()) {
    const Set rest = rounds[round](set);
    if (space.same(rest, set)) {
      ++quiet;
    } else {
      set = Peeler(matrix, rest, back, !cycles.fair).run();
      quiet = 0;
    }
  }
  return set;
}

}  // namespace popcheck
