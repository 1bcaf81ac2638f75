#include "protocol/stepper.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "protocol/protocol.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxCached = std::size_t{1} << 23U;

}  // namespace

Stepper::Stepper(Protocol& protocol)
    : protocol_(protocol),
      semantics_(protocol.model()),
      fair_actions_(fair_actions(protocol.model())),
      cache_(1024) {
  for (const bool of_base : {false, true}) {
    const std::vector<Slot>& slots = (of_base ? protocol.model().base : protocol.model().mobile).slots;
    for (int i = 0; i < std::ssize(slots); ++i) {
      if (slots[i].type->kind == Type::Kind::Stamp) stamp_slots_[of_base ? 1 : 0].push_back(i);
    }
  }
}

Stepper::Cached& Stepper::cached(std::uint64_t key) {
  const std::size_t mask = cache_.size() - 1;
  std::size_t at = ((key * 0x9E3779B97F4A7C15U) >> 36U) & mask;
  while (cache_[at].key != key && cache_[at].key != Cached().key) at = (at + 1) & mask;
  return cache_[at];
}

std::span<const Outcome> Stepper::outcomes(ConfigurationView before, const Step& step) {
  if (protocol_.model().has_oracle) {
    outcomes_.clear();
    compute(before, step);
    return outcomes_;
  }
  const std::uint64_t key = static_cast<std::uint64_t>(step.action + 1) << (2 * kLocalIdBits) |
                            std::uint64_t{before[step.first]} << kLocalIdBits | before[step.second];
  if (const Cached& known = cached(key); known.key == key) {
    if (known.outcome.first < Cached::kList) return {&known.outcome, 1};
    return {outcomes_.data() + known.outcome.second, known.outcome.first - Cached::kList};
  }

  if (outcomes_.size() + cached_ > kMaxCached) {
    std::ranges::fill(cache_, Cached());
    outcomes_.clear();
    cached_ = 0;
  } else if (2 * cached_ > cache_.size()) {
    for (const Cached& entry : std::exchange(cache_, std::vector<Cached>(2 * cache_.size()))) {
      if (entry.key != Cached().key) cached(entry.key) = entry;
    }
  }
  const auto begin = static_cast<std::uint32_t>(outcomes_.size());
  compute(before, step);
  const auto size = static_cast<std::uint32_t>(outcomes_.size() - begin);
  const bool in_place = size == 1 && !outcomes_.back().is_fault();
  cached(key) = {key, in_place ? outcomes_.back() : Outcome{Cached::kList + size, begin}};
  ++cached_;
  return std::span(outcomes_).subspan(begin);
}

void Stepper::compute(ConfigurationView before, const Step& step) {
  look_at(before, before_);
  const Outcomes& found = semantics_.take(before_, step);
  const auto number = [&](std::span<const Value> state, LocalId old) {
    return std::ranges::equal(state, protocol_.state(old)) ? old : protocol_.intern(state);
  };
  for (std::size_t i = 0; i < found.size(); ++i) {
    const LocalId first = number(found.first(i), before[step.first]);
    outcomes_.push_back({first, step.is_meeting() ? number(found.second(i), before[step.second]) : first});
    effects_.rules |= found.rules(i);
    if (!step.is_meeting() && first != before[step.first]) effects_.actions.set(step.action);
  }
  if (found.fault()) outcomes_.push_back({Outcome::kFault, Outcome::kFault});
}

void Stepper::apply(Configuration& configuration, const Step& step, const Outcome& outcome) {
  if (outcome.is_fault()) return configuration.clear();
  configuration[step.first] = outcome.first;
  configuration[step.second] = outcome.second;
  if (protocol_.model().stamps > 0) renumber(configuration);
}

// As renumber_stamps(), but it writes out only the local states that change.
void Stepper::renumber(Configuration& configuration) {
  const auto slots_of = [&](int agent) -> const std::vector<int>& {
    return stamp_slots_[protocol_.model().is_base(agent) ? 1 : 0];
  };
  ranks_.assign(1, 0);
  for (int agent = 0; agent < protocol_.agents(); ++agent) {
    const std::span<const Value> state = protocol_.state(configuration[agent]);
    for (const int slot : slots_of(agent)) {
      if (state[slot] >= std::ssize(ranks_)) ranks_.resize(state[slot] + 1);
      ranks_[state[slot]] = 1;
    }
  }
  ranks_[0] = 0;
  for (std::size_t stamp = 1; stamp < ranks_.size(); ++stamp) ranks_[stamp] += ranks_[stamp - 1];
  if (ranks_.back() + 1 == std::ssize(ranks_)) return;
  for (int agent = 0; agent < protocol_.agents(); ++agent) {
    const std::span<const Value> state = protocol_.state(configuration[agent]);
    if (std::ranges::all_of(slots_of(agent), [&](int slot) { return ranks_[state[slot]] == state[slot]; }))
      continue;
    scratch_.assign(state.begin(), state.end());
    for (const int slot : slots_of(agent)) scratch_[slot] = ranks_[state[slot]];
    configuration[agent] = protocol_.intern(scratch_);
  }
}

bool Stepper::fair_action_enabled(ConfigurationView configuration) {
  return std::ranges::any_of(fair_actions_,
                             [&](const Step& step) { return !outcomes(configuration, step).empty(); });
}

void Stepper::look_at(ConfigurationView configuration, std::vector<const Value*>& view) const {
  view.resize(configuration.size());
  for (std::size_t i = 0; i < view.size(); ++i) {
    view[i] = i > 0 && configuration[i] == configuration[i - 1] ? view[i - 1]
                                                                : protocol_.state(configuration[i]).data();
  }
}

// Neighbours with equal states form a run, unless the step or the condition's arguments single one out.
Scene Stepper::scene(const Condition* condition, ConfigurationView before, const Step* step,
                     ConfigurationView after) {
  look_at(before, before_);
  Scene made{before_.data()};
  if (step != nullptr) {
    after_ = before_;
    for (std::size_t i = 0; i < after.size(); ++i) {
      if (after[i] == before[i]) continue;
      after_[i] = protocol_.state(after[i]).data();
      made.changed = true;
    }
    made.next = after_.data();
    made.step = *step;
  }
  const int agents = protocol_.agents();
  if (agents <= 4) return made;
  run_end_.assign(agents + 1, 0);
  const auto single_out = [&](Value agent) { run_end_[agent] = run_end_[std::max<Value>(agent - 1, 0)] = 1; };
  if (step != nullptr) {
    single_out(step->first);
    single_out(step->second);
  }
  for (std::size_t i = 0; condition != nullptr && i < condition->arguments.size(); ++i) {
    if (condition->property->parameters[i].binding.type->kind == Type::Kind::Agent)
      single_out(condition->arguments[i]);
  }
  for (int i = agents - 1; i >= 0; --i) {
    const bool ends =
        run_end_[i] != 0 || i + 1 == agents || before[i] != before[i + 1] || after[i] != after[i + 1];
    run_end_[i] = ends ? i + 1 : run_end_[i + 1];
  }
  made.run_end = run_end_.data();
  return made;
}

Value Stepper::evaluate(const Condition& condition, const Scene& scene) {
  try {
    return semantics_.evaluate(*condition.code, scene, condition.property->parameters, condition.arguments);
  } catch (const Fault& fault) {
    throw ConditionError(fault.at, fmt::format("{}, in a configuration where the property '{}' is tested",
                                               fault.message, condition.property->name));
  }
}

Value Stepper::evaluate(const Condition& condition, ConfigurationView configuration) {
  return evaluate(condition, scene(&condition, configuration, nullptr, configuration));
}

bool Stepper::holds(const Condition& condition, ConfigurationView before, const Step& step,
                    ConfigurationView after) {
  return evaluate(condition, scene(&condition, before, &step, after)) != 0;
}

bool Stepper::satisfies_inits(ConfigurationView configuration) {
  return protocol_.model().inits.empty() ||
         semantics_.satisfies_inits(scene(nullptr, configuration, nullptr, configuration));
}

}  // namespace popcheck
