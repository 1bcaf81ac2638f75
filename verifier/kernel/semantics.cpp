#include "kernel/semantics.hpp"

#include "support/text.hpp"

namespace popcheck {

constexpr double kMaxInitialStates = 4e6;

std::vector<const Value*> view_of(const Snapshot& snapshot) {
  return mapped(snapshot, [](const LocalState& state) { return state.data(); });
}

Effect effect_of(const Model& model, std::span<const Value> before, const Value* after, std::size_t split) {
  Effect effect = Effect::None;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i] == after[i]) continue;
    if (!model.is_ghost(static_cast<int>(i < split ? i : i - split))) return Effect::OnAgents;
    effect = Effect::OnGhosts;
  }
  return effect;
}

void Outcomes::reset(std::size_t split, std::size_t stride) {
  split_ = split;
  stride_ = stride;
  values_.clear();
  rules_.clear();
}

void Outcomes::add(std::span<const Value> states, const RuleSet& rules) {
  values_.insert(values_.end(), states.begin(), states.end());
  rules_.push_back(rules);
}

// Keeps the first of each, in order.
void Outcomes::drop_repeats() {
  if (size() <= 1) return;
  const auto before = [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(both(a), both(b));
  };
  std::set<std::size_t, decltype(before)> index(before);  // only worth its cost for many outcomes
  std::size_t kept = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    if (kept != i) std::ranges::copy(both(i), &values_[kept * stride_]);
    rules_[kept] = rules_[i];
    bool is_new = size() <= 16 || index.insert(kept).second;
    for (std::size_t j = 0; j < kept && size() <= 16; ++j)
      is_new = is_new && !std::ranges::equal(both(j), both(kept));
    if (is_new) ++kept;
  }
  values_.resize(kept * stride_);
  rules_.resize(kept);
}

Semantics::Semantics(const Model& model) : model_(model), evaluator_(model) {
  for (const Action& action : model.actions) arguments_.push_back(all_arguments(action.parameters));
}

void Semantics::begin(View agents, const Step& step) {
  const std::size_t split = model_.role_of(step.first).width();
  work_.assign(agents[step.first], agents[step.first] + split);
  if (step.is_meeting())
    work_.insert(work_.end(), agents[step.second], agents[step.second] + model_.mobile.width());
  agents_.assign(agents.begin(), agents.end());
  agents_[step.second] = work_.data() + split;
  agents_[step.first] = work_.data();
  evaluator_.begin({agents_.data(), nullptr, step, false, {work_.data(), work_.data() + split}});
  outcomes_.reset(split, work_.size());
  outcomes_.fault_.reset();
}

const Outcomes& Semantics::take(View agents, const Step& step, const std::vector<Value>* arguments) {
  begin(agents, step);
  if (step.is_meeting()) {
    meet(step, model_.rules.size());
    return outcomes_;
  }
  start_ = work_;
  if (arguments != nullptr) {
    act(step, *arguments);
  } else {
    for (const std::vector<Value>& choice : arguments_[step.action]) act(step, choice);
  }
  outcomes_.drop_repeats();
  return outcomes_;
}

const Outcomes& Semantics::take_until(View agents, const Step& step, std::size_t rule) {
  begin(agents, step);
  meet(step, rule);
  return outcomes_;
}

const Outcomes& Semantics::take_rule(View agents, const Step& step, std::size_t rule, int x) {
  take_until(agents, step, 0);
  for (const int agent : {step.first, step.second}) {  // earlier rules may have read the clock
    for (int slot = 0; slot < model_.role_of(agent).width(); ++slot) {
      if (model_.role_of(agent).slots[slot].type->kind == Type::Kind::Stamp)
        evaluator_.advance_clock(agents[agent][slot]);
    }
  }
  next_.reset(outcomes_.split_, outcomes_.stride_);
  run_ways(model_.rules[rule], rule, x,
           x == step.second && !model_.is_base(step.first) ? step.first : step.second, 0);
  next_.drop_repeats();
  next_.fault_ = outcomes_.fault_;
  return next_;
}

void Semantics::act(const Step& step, const std::vector<Value>& arguments) {
  const Action& action = model_.actions[step.action];
  evaluator_.set(kFirstSlot, step.first);
  evaluator_.set(action.parameters, arguments);
  do {
    std::ranges::copy(start_, work_.begin());
    try {
      if (evaluator_.run(*action.guard) == 0) continue;
      evaluator_.run(*action.body);
      outcomes_.add(work_, {});
    } catch (Fault& fault) {
      if (outcomes_.fault_) continue;
      std::vector<std::string> names;
      if (!action.of_base) names.push_back(action.self + " = " + model_.agent_name(step.first));
      for (std::size_t i = 0; const auto& [name, binding] : action.parameters)
        names.push_back(name + " = " + model_.show(arguments[i++], *binding.type));
      fault.within = fmt::format("the action '{}'{}", action.name,
                                 names.empty() ? " of the base station" : ", with " + listed(names));
      outcomes_.fault_ = std::move(fault);
    }
  } while (evaluator_.another_way());
}

// Each rule in turn takes every outcome so far to its own outcomes.
void Semantics::meet(const Step& step, std::size_t rules) {
  const bool with_base = model_.is_base(step.first);
  outcomes_.add(work_, {});
  for (std::size_t number = 0; number < rules; ++number) {
    if (model_.rules[number].with_base != with_base) continue;
    next_.reset(outcomes_.split_, outcomes_.stride_);
    for (std::size_t from = 0; from < outcomes_.size(); ++from) run_rule(number, step, from);
    next_.drop_repeats();
    outcomes_.values_.swap(next_.values_);
    outcomes_.rules_.swap(next_.rules_);
  }
}

void Semantics::run_rule(std::size_t number, const Step& step, std::size_t from) {
  const Rule& rule = model_.rules[number];
  if (rule.with_base) {
    run_ways(rule, number, step.second, step.second, from);
    return;
  }
  const std::size_t start = next_.size();
  const Effect forward = run_ways(rule, number, step.first, step.second, from);
  if (model_.has_ordered_pairs) return;
  const std::size_t middle = next_.size();
  const Effect backward = run_ways(rule, number, step.second, step.first, from);
  if (rule.roles == Roles::Ordered || forward == backward) return;
  // An assignment with which the rule changes nothing is dropped when the other changes something. So that
  // history alters nothing, to change only ghosts is less than to change an agent.
  const auto begin = static_cast<std::ptrdiff_t>(forward > backward ? middle : start);
  const auto end = static_cast<std::ptrdiff_t>(forward > backward ? next_.size() : middle);
  const auto stride = static_cast<std::ptrdiff_t>(next_.stride_);
  next_.values_.erase(next_.values_.begin() + begin * stride, next_.values_.begin() + end * stride);
  next_.rules_.erase(next_.rules_.begin() + begin, next_.rules_.begin() + end);
}

// A fault counts as an effect on the agents.
Effect Semantics::run_ways(const Rule& rule, std::size_t number, int x, int y, std::size_t from) {
  const std::span<const Value> before = outcomes_.both(from);
  Effect most = Effect::None;
  do {
    std::ranges::copy(before, work_.begin());
    try {
      for (int pass = 0; pass < (rule.roles == Roles::BothWays ? 2 : 1); ++pass) {
        evaluator_.set(kFirstSlot, pass == 0 ? x : y);
        evaluator_.set(kSecondSlot, pass == 0 ? y : x);
        evaluator_.run(*rule.body);
      }
      const Effect effect = effect_of(model_, before, work_.data(), outcomes_.split_);
      next_.add(work_, outcomes_.rules(from));
      next_.rules_.back()[number] = effect != Effect::None;
      most = std::max(most, effect);
    } catch (Fault& fault) {
      most = Effect::OnAgents;
      if (outcomes_.fault_) continue;
      std::vector<std::string> names;
      for (int slot = kFirstSlot; const std::string& name : rule.mobiles)
        names.push_back(name + " = " + model_.agent_name(static_cast<int>(evaluator_.local(slot++))));
      fault.within = fmt::format("the rule '{}', with {}", rule.name, listed(names));
      outcomes_.fault_ = std::move(fault);
    }
  } while (evaluator_.another_way());
  return most;
}

Snapshot Semantics::after(const Snapshot& before, const Step& step, std::size_t i) const {
  Snapshot result = before;
  std::ranges::copy(outcomes_.first(i), result[step.first].begin());
  std::ranges::copy(outcomes_.second(i), result[step.second].begin());
  share_ghosts(model_, result, step.first);
  renumber_stamps(model_, result);
  return result;
}

Value Semantics::evaluate(const Node& code, const Scene& scene, const std::vector<Parameter>& parameters,
                          std::span<const Value> arguments) {
  Scene seen = scene;
  if (model_.reads_silence) {
    const auto count = static_cast<std::size_t>(model_.agents());
    seen.silent = {is_silent({scene.agents, count}), scene.next != nullptr && is_silent({scene.next, count})};
  }
  evaluator_.begin(seen);
  evaluator_.set(parameters, arguments);
  return evaluator_.run(code);
}

bool Semantics::is_silent(View agents) {
  Snapshot before;
  for (int agent = 0; model_.stamps > 0 && agent < model_.agents(); ++agent)
    before.emplace_back(agents[agent], agents[agent] + model_.role_of(agent).width());
  const auto is_idle = [&](const Step& step) {
    const Outcomes& outcomes = take(agents, step);
    const auto stays = [](std::span<const Value> state, const Value* old) {
      return std::equal(state.begin(), state.end(), old);
    };
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (model_.stamps > 0 ? after(before, step, i) != before
                            : !stays(outcomes.first(i), agents[step.first]) ||
                                  !stays(outcomes.second(i), agents[step.second]))
        return false;
    }
    return !outcomes.fault();
  };

  // Where all can meet, two agents that share their state do for the rest.
  std::vector<int> tried;
  std::map<const Value*, int> sharing;
  for (int agent = 0; agent < std::ssize(agents); ++agent) {
    const bool is_in_run =
        agent >= 2 && agents[agent] == agents[agent - 1] && agents[agent] == agents[agent - 2];
    if (agents.size() <= 4 || model_.edges || (!is_in_run && ++sharing[agents[agent]] <= 2))
      tried.push_back(agent);
  }
  for (const int a : tried) {
    for (int action = 0; action < std::ssize(model_.actions); ++action) {
      const Action& one = model_.actions[action];
      if (model_.can_take(a, one) && !one.is_fault && !is_idle(Step::of_action(a, action))) return false;
    }
    for (std::size_t i = 0; !model_.edges && i < tried.size(); ++i) {
      const Step step{a, tried[i]};
      if (a != tried[i] && meeting_of(model_, a, tried[i]) == step && !is_idle(step)) return false;
    }
  }
  return !model_.edges || std::ranges::all_of(*model_.edges, [&](const auto& edge) {
    return is_idle({edge.first, edge.second});
  });
}

bool Semantics::satisfies_inits(const Scene& scene) {
  try {
    return std::ranges::all_of(model_.inits, [&](const Node* init) { return evaluate(*init, scene) != 0; });
  } catch (const Fault& fault) {
    throw ModelError(fault.at, fault.message);
  }
}

LocalState Semantics::blank(int agent) const {
  LocalState state;
  for (const Slot& slot : model_.role_of(agent).slots) state.push_back(slot.type->at(0));
  state[kCoverSlot] = model_.setup.cover.empty() ? 0 : model_.setup.cover[agent];
  state[kIdSlot] = model_.id_of(agent);
  return state;
}

std::vector<LocalState> Semantics::initial_states(int agent) {
  const Role& role = model_.role_of(agent);
  if (role.initial_states > kMaxInitialStates) {
    throw GaveUp(Cause::TooLarge,
                 "one agent alone has {} initial states, and at most {} can be listed; give the "
                 "variables that start as 'any' smaller ranges",
                 format_estimate(role.initial_states), format_estimate(kMaxInitialStates));
  }
  LocalState start = blank(agent);
  start[kIdSlot] = agent - model_.first_mobile();
  const std::vector<const Value*> agents(model_.agents(), start.data());
  begin(agents, Step::of_action(agent, 0));
  evaluator_.set(kFirstSlot, agent);
  std::vector<LocalState> states;
  try {
    do {
      evaluator_.run(*role.initialize);
      states.emplace_back(work_)[kIdSlot] = model_.id_of(agent);
    } while (evaluator_.another_way());
  } catch (const Fault& fault) {
    throw ModelError(fault.at, fault.message);
  }
  std::ranges::sort(states);
  states.erase(std::unique(states.begin(), states.end()), states.end());
  return states;
}

Topology topology_of(const Model& model, Fairness fairness) {
  if (model.agents() > kMaxAgents)
    throw GaveUp(Cause::TooLarge, "the pairs of more than {} agents are not listed", kMaxAgents);
  if (!model.edges && !model.has_ordered_pairs)
    return fairness == Fairness::Cover ? Topology(model.setup.cover) : Topology(model.agents());
  std::vector<Pair> pairs;
  for (const auto& [a, b] : model.edges.value_or(std::vector<std::pair<int, int>>())) pairs.push_back({a, b});
  for (int a = 0; !model.edges && a < model.agents(); ++a) {
    for (int b = model.first_mobile(); b < model.agents(); ++b) {
      if (a != b) pairs.push_back({a, b});
    }
  }
  return {model.agents(), std::move(pairs),
          fairness == Fairness::Cover ? model.setup.cover : std::vector<int>()};
}

Step meeting_of(const Model& model, int a, int b) {
  return model.has_ordered_pairs && !model.is_base(b) ? Step{a, b} : Step::meeting(a, b);
}

Value edge_count(const Model& model) {
  const Value mobiles = model.agents() - model.first_mobile();
  return model.edges
             ? std::ssize(*model.edges)
             : mobiles * (mobiles - 1) / (model.has_ordered_pairs ? 1 : 2) + (model.has_base ? mobiles : 0);
}

std::vector<Step> all_meetings(const Topology& topology) {
  return mapped(topology.pairs(), [](Pair pair) { return Step{pair.first, pair.second}; });
}

std::vector<Step> all_actions(const Model& model) {
  std::vector<Step> steps;
  for (int agent = 0; agent < model.agents(); ++agent) {
    for (int action = 0; action < std::ssize(model.actions); ++action) {
      if (model.can_take(agent, model.actions[action])) steps.push_back(Step::of_action(agent, action));
    }
  }
  return steps;
}

std::vector<Step> fair_actions(const Model& model) {
  std::vector<Step> steps = all_actions(model);
  std::erase_if(steps, [&](const Step& step) { return !model.actions[step.action].fair; });
  std::ranges::stable_sort(steps, {}, &Step::action);
  return steps;
}

void share_ghosts(const Model& model, Snapshot& snapshot, int agent) {
  for (int slot = kFirstVariableSlot; slot < model.first_own_slot(); ++slot) {
    for (LocalState& state : snapshot) state[slot] = snapshot[agent][slot];
  }
}

bool renumber_stamps(const Model& model, Snapshot& snapshot) {
  if (model.stamps == 0) return false;
  std::vector<Value*> stamps;
  for (int agent = 0; agent < model.agents(); ++agent) {
    const std::vector<Slot>& slots = model.role_of(agent).slots;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      if (slots[i].type->kind == Type::Kind::Stamp && snapshot[agent][i] != 0)
        stamps.push_back(&snapshot[agent][i]);
    }
  }
  std::ranges::sort(stamps, {}, [](const Value* stamp) { return *stamp; });
  bool changed = false;
  Value rank = 0;
  for (Value previous = 0; Value * stamp : stamps) {
    if (*stamp != previous) ++rank;
    previous = *stamp;
    changed |= std::exchange(*stamp, rank) != rank;
  }
  return changed;
}

}  // namespace popcheck
