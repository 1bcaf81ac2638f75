#include "decide/random_steps.hpp"

#include "protocol/starts.hpp"

namespace popcheck {

RandomSteps::RandomSteps(Protocol& protocol, std::vector<Pair> period, Random& random)
    : protocol_(protocol),
      random_(random),
      scheduler_(protocol.has_ages() ? covering_scheduler(protocol.topology(), std::move(period), random)
                                     : free_scheduler(protocol.topology())),
      stepper_(&protocol.stepper()) {}

Configuration RandomSteps::start(Start kind) {
  const Model& model = protocol_.model();
  Snapshot snapshot = random_start(protocol_, random_);
  for (int agent = 0; kind == Start::Any && agent < model.agents(); ++agent) {
    for (std::size_t i = 0; const Slot& slot : model.role_of(agent).slots) {
      if (!slot.fixed) snapshot[agent][i] = slot.type->at(random_.below(slot.type->size()));
      ++i;
    }
  }
  renumber_stamps(model, snapshot);
  return protocol_.intern(snapshot);
}

// Half the time it tries an action; if that one is not enabled, there is a meeting.
Step RandomSteps::step(const Configuration& now) {
  const Model& model = protocol_.model();
  if (!model.actions.empty() && random_.below(2) == 0) {
    const auto action = static_cast<int>(random_.below(model.actions.size()));
    const int agent =
        model.actions[action].of_base
            ? 0
            : model.first_mobile() + static_cast<int>(random_.below(model.agents() - model.first_mobile()));
    if (!stepper_->outcomes(now, Step::of_action(agent, action)).empty())
      return Step::of_action(agent, action);
  }
  const Pair pair = scheduler_->next(random_);
  return {pair.first, pair.second};
}

std::pair<Step, Outcome> RandomSteps::next(const Configuration& now) {
  const Step taken = step(now);
  const std::span<const Outcome> outcomes = stepper_->outcomes(now, taken);
  return {taken, outcomes.back().is_fault() ? outcomes.back() : outcomes[random_.below(outcomes.size())]};
}

}  // namespace popcheck
