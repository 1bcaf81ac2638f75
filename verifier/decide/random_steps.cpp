#include "decide/random_steps.hpp"

#include <cmath>

namespace popcheck {

RandomSteps::RandomSteps(Protocol& protocol, std::vector<Pair> period, Random& random)
    : protocol_(protocol),
      random_(random),
      scheduler_(protocol.has_ages() ? covering_scheduler(protocol.topology(), std::move(period), random)
                                     : free_scheduler(protocol.topology())),
      stepper_(&protocol.stepper()) {}

Configuration RandomSteps::start(Start kind, Configuration clean) {
  const Model& model = protocol_.model();
  if (kind == Start::Clean) return clean;
  Snapshot snapshot = protocol_.snapshot(clean);
  for (int agent = 0; agent < model.agents(); ++agent) {
    for (std::size_t i = 0; const Slot& slot : model.role_of(agent).slots) {
      if (!slot.fixed) snapshot[agent][i] = slot.type->at(random_.below(slot.type->size()));
      ++i;
    }
  }
  renumber_stamps(model, snapshot);
  return protocol_.intern(snapshot);
}

int RandomSteps::any_mobile() {
  const int first = protocol_.model().first_mobile();
  return first + static_cast<int>(random_.below(protocol_.agents() - first));
}

// With no list of the pairs. Either order of two agents is as likely as any other; where pairs are ordered,
// one with the base station is still a single edge.
Step RandomSteps::any_meeting() {
  const Model& model = protocol_.model();
  for (;;) {
    const auto a = static_cast<int>(random_.below(model.agents()));
    const auto b = static_cast<int>(random_.below(model.agents()));
    if (a != b && !(model.has_ordered_pairs && model.is_base(b))) return meeting_of(model, a, b);
  }
}

// Half the time it tries an action; if that one is not enabled, there is a meeting.
Step RandomSteps::step(const Configuration& now) {
  const Model& model = protocol_.model();
  if (!model.actions.empty() && random_.below(2) == 0) {
    const auto action = static_cast<int>(random_.below(model.actions.size()));
    const int agent = model.actions[action].of_base ? 0 : any_mobile();
    if (!stepper_->outcomes(now, Step::of_action(agent, action)).empty())
      return Step::of_action(agent, action);
  }
  if (model.agents() > kMaxAgents) return any_meeting();
  const Pair pair = scheduler_->next(random_);
  return {pair.first, pair.second};
}

Outcome RandomSteps::outcome(const Configuration& now, const Step& step) {
  const std::span<const Outcome> outcomes = stepper_->outcomes(now, step);
  return outcomes.back().is_fault() ? outcomes.back() : outcomes[random_.below(outcomes.size())];
}

std::pair<Step, Outcome> RandomSteps::next(const Configuration& now) {
  const Step taken = step(now);
  return {taken, outcome(now, taken)};
}

bool RandomSteps::can_leap(const Population& now) const {
  return now.has_census() && !protocol_.has_ages() && protocol_.model().actions.empty();
}

// Meetings are drawn independently, so the number of idle ones in a row is geometric.
std::optional<std::pair<double, Step>> RandomSteps::leap(const Population& now) {
  const Model& model = protocol_.model();
  const Configuration& agents = now.agents();
  struct Kind {
    std::optional<LocalId> first;  // nothing for the base station
    LocalId second;
    std::uint64_t end;  // of its share among the meetings that can change something
  };
  std::vector<Kind> kinds;
  std::uint64_t all = 0;
  std::uint64_t active = 0;
  const auto add = [&](std::optional<LocalId> first, LocalId second, std::uint64_t weight) {
    const std::array sample{agents[0], first.value_or(second), second};
    const Step step{first ? 1 : 0, 2};
    const auto changes = [&](const Outcome& one) {
      return one.first != sample[step.first] || one.second != second;
    };
    all += weight;
    if (weight > 0 && std::ranges::any_of(stepper_->outcomes(sample, step), changes))
      kinds.push_back({first, second, active += weight});
  };
  for (const auto& [second, size] : now.census()) {
    const auto count = static_cast<std::uint64_t>(size);
    if (model.has_base) add(std::nullopt, second, count * (model.has_ordered_pairs ? 1 : 2));
    for (const auto& [first, others] : now.census())
      add(first, second, count * (others - (first == second ? 1 : 0)));
  }
  if (active == 0) return std::nullopt;

  const double idle = std::floor(std::log(random_.fraction()) /
                                 std::log1p(-static_cast<double>(active) / static_cast<double>(all)));
  const Kind& kind = *std::ranges::upper_bound(kinds, random_.below(active), {}, &Kind::end);
  const auto find = [&](LocalId state, int other) {
    int agent = any_mobile();
    while (agents[agent] != state || agent == other) agent = any_mobile();
    return agent;
  };
  const int first = kind.first ? find(*kind.first, -1) : 0;
  return std::pair(idle, meeting_of(model, first, find(kind.second, first)));
}

}  // namespace popcheck
