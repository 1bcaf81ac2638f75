// Fair cycles by the method of Emerson and Lei: keep only the states that, for each thing that a cycle must
// do, are reached from a step that does it; and repeat. Between rounds, states that nothing leads to are
// peeled off, which is much cheaper than a round.
//
// No round removes a state of such a cycle. And once no round removes anything, a first component of what is
// left is reached only from itself, so it has all of those steps within it.
#include "engines/exact/hull.hpp"

#include <atomic>

#include "engines/exact/peel.hpp"
#include "engines/exact/spread.hpp"
#include "support/lists.hpp"

namespace popcheck {
namespace {

Set after_steps(Matrix& matrix, const Set& set, const EdgeMask& steps, Direction direction) {
  Spread spread(matrix, {.direction = direction, .within = &set});
  spread.pass_on(set, &steps);
  spread.run();
  return spread.result(matrix.graph().nodes());
}

// The states that, for each agent of a class, follow one where it has taken the action or could not. Meetings
// permute the agents, so each place in the class has a plane of its own.
Set after_action(Matrix& matrix, const Set& set, int action, const std::vector<int>& places,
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
      if (!is_enabled(node, places[plane])) spread.offer(node, rows_in(set, node), plane);
    });
  }
  spread.run();
  return spread.result(graph.nodes());
}

}  // namespace

Set cycle_hull(const Space& space, Matrix& matrix, Set set, const Acceptance& accepted, Direction direction) {
  POPCHECK_ASSERT(!accepted.is_closed);  // under deadlines, nothing asks for that
  const Model& model = space.protocol().model();
  std::vector<std::function<Set(const Set&)>> rounds;
  if (accepted.through) {
    rounds.emplace_back(
        [&](const Set& now) { return after_steps(matrix, now, accepted.through->mask, direction); });
  }
  for (const int action : accepted.actions) {
    for (const std::vector<int>& places : space.symmetry().classes()) {
      if (!model.can_take(places[0], model.actions[action])) continue;
      rounds.emplace_back(
          [&, action](const Set& now) { return after_action(matrix, now, action, places, direction); });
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
