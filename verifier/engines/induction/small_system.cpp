#include "engines/induction/small_system.hpp"

#include <set>

#include "support/limits.hpp"

namespace popcheck::proof {

SmallSystem::SmallSystem(const Theorem& theorem, const std::vector<int>& cover)
    : model_(instantiate(theorem.program, {.agents = static_cast<int>(cover.size()),
                                           .cover = cover,
                                           .parameters = theorem.parameters,
                                           .inits = theorem.inits})),
      semantics_(*model_),
      sizes_{std::ssize(cover), std::ranges::min(cover), std::ranges::max(cover)} {
  if (!model_->has_base) initial_[0] = {number(std::array{sizes_[2], kBaseId})};
  for (int agent = 0; agent < model_->agents(); ++agent) {
    std::vector<int>& initial = initial_[model_->is_base(agent) ? 0 : 1];
    if (std::count(cover.begin() + model_->first_mobile(),
                   cover.begin() + std::max(agent, model_->first_mobile()), cover[agent]) > 0)
      continue;
    for (const LocalState& state : semantics_.initial_states(agent)) initial.push_back(number(state));
  }
}

int SmallSystem::number(std::span<const Value> state) {
  const auto [found, is_new] =
      numbers_.try_emplace(LocalState(state.begin(), state.end()), static_cast<int>(states_.size()));
  if (!is_new) return found->second;
  states_.push_back(found->first);
  LocalState& slots = slots_.emplace_back(found->first);
  slots.erase(slots.begin() + kIdSlot);
  return found->second;
}

Snapshot SmallSystem::snapshot(const Agents& agents) const {
  Snapshot all;
  for (std::size_t i = model_->has_base ? 0 : 1; i < agents.size(); ++i) all.push_back(states_[agents[i]]);
  return all;
}

const SmallSystem::Moves& SmallSystem::meetings(int first, int second) {
  const auto [found, is_new] =
      meetings_.try_emplace(static_cast<std::uint64_t>(first) << 32U | static_cast<std::uint32_t>(second));
  if (!is_new) return found->second;
  const int place = is_base(first) ? 0 : model_->first_mobile();
  std::vector<const Value*> agents(model_->agents(), states_[second].data());
  agents[place] = states_[first].data();
  const Outcomes& outcomes = semantics_.take(agents, {place, place + 1});
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const int one = number(outcomes.first(i));
    found->second.emplace_back(one, number(outcomes.second(i)));
  }
  return found->second;
}

const std::vector<int>& SmallSystem::actions(int state, bool only_fair) {
  const auto [found, is_new] = actions_.try_emplace(2 * state + (only_fair ? 1 : 0));
  const int place = is_base(state) ? 0 : model_->first_mobile();
  for (int action = 0; is_new && action < std::ssize(model_->actions); ++action) {
    if (model_->actions[action].of_base != is_base(state) || (only_fair && !model_->actions[action].fair))
      continue;
    const Outcomes& outcomes = semantics_.take(
        std::vector<const Value*>(model_->agents(), states_[state].data()), Step::of_action(place, action));
    for (std::size_t i = 0; i < outcomes.size(); ++i) found->second.push_back(number(outcomes.first(i)));
  }
  return found->second;
}

double SmallSystem::states_of(bool base) const {
  double count = base ? 1
                      : static_cast<double>(std::set(model_->setup.cover.begin() + model_->first_mobile(),
                                                     model_->setup.cover.end())
                                                .size());
  for (const Slot& slot : std::span((base ? model_->base : model_->mobile).slots).subspan(kFirstVariableSlot))
    count *= static_cast<double>(slot.type->size());
  return count;
}

int SmallSystem::scrambled(int state) {
  LocalState values = states_[state];
  const std::vector<Slot>& slots = (is_base(state) ? model_->base : model_->mobile).slots;
  for (std::size_t i = kFirstVariableSlot; i < slots.size(); ++i) {
    if (!slots[i].fixed) values[i] = slots[i].type->at(random.below(slots[i].type->size()));
  }
  return number(values);
}

std::vector<SmallSystem::Agents> SmallSystem::starts(bool from_any, double most) {
  const auto draw = [&](const std::vector<int>& states) { return states[random.below(states.size())]; };
  const auto clean_states = [&](int role) { return static_cast<double>(initial_[role].size()); };
  const auto tries = [&](double all) { return static_cast<std::size_t>(std::min(6 * all, most)); };
  std::set<Agents> tried;
  std::vector<Agents> clean;
  for (std::size_t left = tries(clean_states(0) * std::pow(clean_states(1), mobiles())); left > 0; --left) {
    limits::check();
    Agents agents{draw(initial_[0])};
    for (int i = 0; i < mobiles(); ++i) agents.push_back(draw(initial_[1]));
    std::sort(agents.begin() + 1, agents.end());
    if (!tried.insert(agents).second) continue;
    const Snapshot values = snapshot(agents);
    if (semantics_.satisfies_inits({view_of(values).data()})) clean.push_back(std::move(agents));
  }
  if (!from_any || clean.empty()) return clean;
  std::vector<Agents> all(
      tries(std::min(states_of(true), 8.0) * std::pow(states_of(false), std::min(mobiles(), 2)) * mobiles()));
  for (Agents& agents : all) {
    agents = clean[random.below(clean.size())];
    for (int& state : agents) state = scrambled(state);
  }
  return all;
}

}  // namespace popcheck::proof
