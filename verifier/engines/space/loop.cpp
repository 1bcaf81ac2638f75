// In a strongly connected component every step can be reached from every state, and so can home. So a loop
// meets its obligations one by one, each by the shortest way, and then goes home.
//
// Under symmetry it may come home with the agents in other places. The same steps, with the agents renamed in
// that way, are then possible again. A permutation has a finite order, so repeating them closes the loop, and
// no turn undoes an obligation that the first has met.
#include <algorithm>
#include <set>
#include <stdexcept>

#include "engines/space/route.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxLoopCells = 5'000'000;  // steps times agents

class LoopBuilder {
 public:
  LoopBuilder(Space& space, const Set& component, const State& home)
      : space_(space), protocol_(space.protocol()), component_(component), loop_{home, {}} {}

  std::vector<Move> build(const Acceptance& accepted) {
    if (accepted.through) {
      oblige({}, [&](const State& from, const Move& move) {
        return accepted.through->test(protocol_.stepper(), from.agents, move.step, move.after.agents);
      });
    }
    for_each_bit(accepted.marks, 0, [&](unsigned mark) {
      oblige({}, [&](const State&, const Move& move) { return (move.marks >> mark & 1U) != 0; });
    });
    for (const Duty* duty : accepted.duties) oblige_agents(*duty);
    if (!accepted.is_closed) oblige_actions(accepted.actions);
    if (accepted.all_meet) oblige({}, [](const State&, const Move& move) { return move.step.is_meeting(); });
    // With ages, the loop cannot close until every pair has met.
    if (accepted.all_meet && !accepted.is_closed && !protocol_.has_ages()) oblige_pairs();
    // The way home may enable a strongly fair action.
    do {
      accepted.is_closed ? visit_all_that_is_owed(accepted)
                         : walk(space_, loop_, space_.singleton(loop_.start), component_);
    } while (oblige_enabled(accepted.strong_actions));
    if (!accepted.is_closed) repeat_until_closed();
    return std::move(loop_.moves);
  }

 private:
  using Goal = FunctionRef<bool(const State&, const Move&)>;

  void check_length(std::size_t steps) const {
    if (steps * protocol_.agents() <= kMaxLoopCells) return;
    throw GaveUp(Cause::TooLarge,
                 "a fair loop that breaks it would have more than {}, too many to write out and replay; "
                 "try fewer agents",
                 counted(steps - 1, "step"));
  }

  // Extends the loop by the shortest way through a move that `goal` accepts. It tells apart no more agents
  // than `symmetry` does, if there are no ages to tell them apart.
  void seek(const Symmetry& symmetry, Goal goal) {
    std::vector<std::pair<std::size_t, Move>> visits{{0, {Step(), loop_.end()}}};
    std::set<std::pair<std::vector<std::uint32_t>, std::uint32_t>> seen;
    for (std::size_t from = 0; from < visits.size(); ++from) {
      const State state = visits[from].second.after;
      for (Move& move : moves_in(space_, state, symmetry)) {
        if (move.after.agents.empty() || !space_.contains(component_, move.after)) continue;
        if (goal(state, move)) {
          std::vector<Move> way{std::move(move)};
          for (std::size_t at = from; at != 0; at = visits[at].first) way.push_back(visits[at].second);
          loop_.moves.insert(loop_.moves.end(), way.rbegin(), way.rend());
          return check_length(loop_.moves.size());
        }
        State orbit = move.after;
        if (orbit.ages.empty()) sort_classes(symmetry, orbit.agents);
        if (seen.emplace(key_of(orbit), orbit.phase).second) visits.emplace_back(from, std::move(move));
      }
    }
    throw std::logic_error("a component lacks a step that the engine promised");
  }

  // Sees to it that some move of the loop satisfies `goal`, which is about `agents`.
  void oblige(const std::vector<int>& agents, Goal goal) {
    for (std::size_t i = 0; i < loop_.moves.size(); ++i) {
      if (goal(loop_.at(i), loop_.moves[i])) return;
    }
    seek(space_.symmetry().setting_apart(agents), goal);
  }

  void oblige_actions(const std::vector<int>& actions) {
    for (const int action : actions) {
      for (int agent = 0; agent < protocol_.agents(); ++agent) {
        const Step step = Step::of_action(agent, action);
        const auto disabled = [&](const State& state) {
          return protocol_.stepper().outcomes(state.agents, step).empty();
        };
        if (!protocol_.model().can_take(agent, protocol_.model().actions[action]) || disabled(loop_.start))
          continue;
        oblige({agent},
               [&](const State&, const Move& move) { return move.step == step || disabled(move.after); });
      }
    }
  }

  // Returns whether the loop has grown.
  bool oblige_enabled(const std::vector<int>& actions) {
    const std::size_t before = loop_.moves.size();
    for (const Step& step : actions.empty() ? std::vector<Step>() : fair_actions(protocol_.model())) {
      const auto enables = [&](const Move& move) {
        return !protocol_.stepper().outcomes(move.after.agents, step).empty();
      };
      if (std::ranges::binary_search(actions, step.action) && std::ranges::any_of(loop_.moves, enables))
        oblige({step.first}, [&](const State&, const Move& move) { return move.step == step; });
    }
    return loop_.moves.size() > before;
  }

  void oblige_agents(const Duty& duty) {
    for (int agent = protocol_.model().first_mobile(); agent < protocol_.agents(); ++agent) {
      oblige({agent}, [&](const State&, const Move& move) {
        return duty.is_done(protocol_.stepper(), move.after.agents, move.after.phase, agent);
      });
    }
  }

  void oblige_pairs() {
    for (const auto& [a, b] : protocol_.topology().pairs())
      oblige({a, b}, [wanted = Step{a, b}](const State&, const Move& move) { return move.step == wanted; });
  }

  void visit_all_that_is_owed(const Acceptance& accepted) {
    const Symmetry concrete = Symmetry::none(protocol_.agents());
    std::set<Configuration> visited;
    std::set<Configuration> wanted;
    for (std::size_t taken = 0;;) {
      for (; taken <= loop_.moves.size(); ++taken) {
        const State& state = loop_.at(taken);
        if (!visited.insert(state.agents).second) continue;
        wanted.erase(state.agents);
        for (const Move& move : moves_from(protocol_, state, concrete)) {
          if (accepted.owes(move.step) && !move.after.agents.empty() && !visited.contains(move.after.agents))
            wanted.insert(move.after.agents);
        }
        check_length(wanted.size());
      }
      if (wanted.empty() && loop_.end() == loop_.start) return;
      seek(concrete, [&](const State&, const Move& move) {
        return wanted.empty() ? move.after == loop_.start : wanted.contains(move.after.agents);
      });
    }
  }

  State renamed(const Permutation& places, const State& state) const {
    State result{.phase = state.phase};
    protocol_.stepper().renamer().permute(places, state.agents, result.agents);
    result.ages = state.ages;
    if (const Topology& topology = protocol_.topology(); topology.has_deadlines()) {
      for (int number = 0; const Pair pair : topology.pairs())
        result.ages[topology.image(pair, places)] = state.ages[number++];
    }
    return result;
  }

  // The permutation that takes the start of the loop to its end.
  Permutation drift() const {
    const State& home = loop_.start;
    const State& end = loop_.end();
    if (!home.ages.empty() || !space_.symmetry().turns().empty()) {
      for (const Permutation& places : space_.symmetry().permutations()) {
        if (renamed(places, home) == end) return places;
      }
      throw std::logic_error("a loop does not come home");
    }
    Permutation places(protocol_.agents());
    for (const std::vector<int>& members : space_.symmetry().classes()) {
      std::vector<int> moved;
      for (const int agent : members) {
        places[agent] = agent;
        if (home.agents[agent] != end.agents[agent]) moved.push_back(agent);
      }
      std::vector<int> targets = moved;
      std::ranges::stable_sort(moved, {}, [&](int agent) { return home.agents[agent]; });
      std::ranges::stable_sort(targets, {}, [&](int agent) { return end.agents[agent]; });
      for (std::size_t i = 0; i < moved.size(); ++i) places[moved[i]] = targets[i];
    }
    return places;
  }

  void repeat_until_closed() {
    const Permutation places = drift();
    const std::size_t turn = loop_.moves.size();
    while (loop_.end() != loop_.start) {
      for (std::size_t i = 0; i < turn; ++i) {
        const Move& move = loop_.moves[loop_.moves.size() - turn];
        const int first = places[move.step.first];
        const Step step = move.step.is_meeting()
                              ? meeting_of(protocol_.model(), first, places[move.step.second])
                              : Step::of_action(first, move.step.action);
        loop_.moves.push_back({step, renamed(places, move.after), move.marks});
      }
      check_length(loop_.moves.size());
    }
  }

  Space& space_;
  Protocol& protocol_;
  const Set& component_;
  Path loop_;
};

}  // namespace

void add_loop(Space& space, Path& path, const Set& component, const Acceptance& accepted) {
  POPCHECK_ASSERT(space.precision() != Precision::Over && space.contains(component, path.end()));
  const State home = path.end();
  path.append(LoopBuilder(space, component, path.end()).build(accepted));
  POPCHECK_ASSERT(path.end() == home);
}

}  // namespace popcheck
