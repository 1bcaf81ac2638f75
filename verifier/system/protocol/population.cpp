#include "system/protocol/population.hpp"

namespace popcheck {
namespace {

int quantifier_depth(const Node* code) {
  if (code == nullptr) return 0;
  int depth = std::max({quantifier_depth(code->a), quantifier_depth(code->b), quantifier_depth(code->c)});
  for (const Node* part : code->list) depth = std::max(depth, quantifier_depth(part));
  for (const Binding& binding : code->bindings) {
    depth = std::max({depth, quantifier_depth(binding.low), quantifier_depth(binding.high)});
    depth += binding.type->kind == Type::Kind::Agent ? 1 : 0;
  }
  return depth;
}

}  // namespace

Population::Population(Protocol& protocol, Configuration start)
    : protocol_(protocol),
      stepper_(protocol.stepper()),
      agents_(std::move(start)),
      has_census_(protocol.agents() > bytecode::kFewAgents && !protocol.model().reads_ids &&
                  !protocol.model().edges && protocol.model().has_local_steps()) {
  if (!has_census_) return;
  for (const LocalId state : std::span(agents_).subspan(protocol.model().first_mobile())) count(state, 1);
  states_.fill(std::vector<const Value*>(agents_.size()));
  run_end_.resize(agents_.size());
}

void Population::count(LocalId state, int more) {
  if (state >= places_.size()) places_.resize(state + 1);
  if (places_[state] == 0) {
    census_.push_back({state, 0});
    places_[state] = static_cast<int>(census_.size());
  }
  Group& group = census_[places_[state] - 1];
  if ((group.agents += more) > 0) return;
  group = census_.back();
  places_[group.state] = places_[state];
  places_[state] = 0;
  census_.pop_back();
}

bool Population::change(const Step& step, const Outcome& outcome) {
  // Renumbering may undo what a step did to its stamps.
  if (protocol_.model().stamps > 0) after_ = agents_;
  const auto recount = [&](int agent, LocalId state) {
    if (!has_census_ || protocol_.model().is_base(agent)) return;
    count(state, 1);
    count(agents_[agent], -1);
  };
  recount(step.first, outcome.first);
  if (step.is_meeting()) recount(step.second, outcome.second);
  stepper_.apply(agents_, step, outcome);
  return protocol_.model().stamps == 0 || after_ != agents_;
}

bool Population::holds(const Condition& condition) {
  return has_census_ ? test(condition, nullptr, {}, {}) : stepper_.holds(condition, agents_);
}

bool Population::holds(const Condition& condition, const Step& step, const Outcome& outcome) {
  if (has_census_) return test(condition, &step, {agents_[step.first], agents_[step.second]}, outcome);
  stepper_.apply(after_ = agents_, step, outcome);
  return stepper_.holds(condition, agents_, step, after_);
}

// The base station comes first, then each mobile agent of the step on its own, and then the others by groups.
bool Population::test(const Condition& condition, const Step* step, const Outcome& old,
                      const Outcome& outcome) {
  const auto [known, is_new] = depths_.try_emplace(condition.code);
  if (is_new) known->second = std::max(quantifier_depth(condition.code), 1);
  int placed = 0;
  for (auto& sample : samples_) sample.clear();
  const auto place = [&, depth = known->second](LocalId before, LocalId after, int agents) {
    for (const int side : {0, 1}) {
      const Value* state = protocol_.state(side == 0 ? before : after).data();
      std::fill_n(states_[side].begin() + placed, std::min(agents, depth), state);
      samples_[side].insert(samples_[side].end(), std::min(agents, 2), state);
    }
    std::fill_n(run_end_.begin() + placed, std::min(agents, depth), placed + agents);
    return std::exchange(placed, placed + agents);
  };

  const Model& model = protocol_.model();
  Scene scene{.agents = states_[0].data(), .next = states_[1].data(), .run_end = run_end_.data()};
  if (model.has_base && (step == nullptr || step->first != 0)) place(agents_[0], agents_[0], 1);
  if (step != nullptr) {
    scene.step = *step;
    scene.step.first = scene.step.second = place(old.first, outcome.first, 1);
    if (step->is_meeting()) scene.step.second = place(old.second, outcome.second, 1);
    scene.changed = outcome.first != old.first || outcome.second != old.second;
  }
  for (auto [state, agents] : census_) {
    agents -= step != nullptr && old.first == state ? 1 : 0;
    agents -= step != nullptr && step->is_meeting() && old.second == state ? 1 : 0;
    place(state, state, agents);
  }
  if (condition.property->reads_silence) {
    scene.silent[0] = stepper_.semantics().is_silent(samples_[0]);
    scene.silent[1] = scene.changed ? stepper_.semantics().is_silent(samples_[1]) : scene.silent[0];
  }
  return stepper_.evaluate_in(condition, scene) != 0;
}

}  // namespace popcheck
