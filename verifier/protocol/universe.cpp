#include "protocol/universe.hpp"

#include <set>

#include <fmt/core.h>

#include "support/components.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr double kMaxLocalStates = 1U << kLocalIdBits;
constexpr double kMaxLocalSteps = 4e9;

// The local states that agree with one shape in the fixed slots, numbered in mixed radix.
class LocalSpace {
 public:
  LocalSpace(const Protocol& protocol, LocalId shape)
      : shape_(protocol.state(shape).begin(), protocol.state(shape).end()),
        slots_((shape_[kIdSlot] == kBaseId ? protocol.model().base : protocol.model().mobile).slots) {
    double size = 1;
    for (const Slot& slot : slots_) size *= slot.fixed ? 1 : static_cast<double>(slot.type->size());
    if (size > kMaxLocalStates) {
      throw LimitReached(
          fmt::format("one agent alone has {} local states, and at most {} can be listed; use smaller "
                      "ranges or cover times",
                      format_estimate(size), format_estimate(kMaxLocalStates)));
    }
    size_ = static_cast<std::uint32_t>(size);
  }

  std::uint32_t size() const { return size_; }

  LocalState at(std::uint32_t number) const {
    LocalState state = shape_;
    for (std::size_t i = slots_.size(); i-- > 0;) {
      if (slots_[i].fixed) continue;
      state[i] = slots_[i].type->at(number % slots_[i].type->size());
      number /= slots_[i].type->size();
    }
    return state;
  }

  std::uint32_t number_of(std::span<const Value> state) const {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (!slots_[i].fixed) number = number * slots_[i].type->size() + slots_[i].type->index_of(state[i]);
    }
    return static_cast<std::uint32_t>(number);
  }

 private:
  LocalState shape_;
  const std::vector<Slot>& slots_;
  std::uint32_t size_;
};

std::vector<Step> all_steps(const Model& model) {
  std::vector<Step> steps;
  for (const auto& [a, b] : all_pairs(model.agents())) steps.push_back(Step::meeting(a, b));
  for (const Step& action : all_actions(model)) steps.push_back(action);
  return steps;
}

// The least number for which `test` is true, whatever the threads do.
std::optional<std::size_t> find_first(std::size_t size, FunctionRef<bool(std::size_t)> test) {
  std::atomic<std::size_t> first = size;
  parallel_for(size, 64, [&](std::size_t i) {
    std::size_t known = first;
    if (i > known || !test(i)) return;
    while (i < known && !first.compare_exchange_weak(known, i)) {
    }
  });
  return first < size ? std::optional<std::size_t>(first) : std::nullopt;
}

enum class Use { None, Read, Overwritten };

// What the code of a meeting with the base station does first with a slot of the mobile agent, on every way
// through.
Use first_use(const Node* code, int slot) {
  if (code == nullptr) return Use::None;
  const bool is_mobile = code->agent != kFrame && code->agent != kBaseSlot;
  if (is_mobile && (code->op == Op::Element || (code->op == Op::Variable && code->offset == slot)))
    return Use::Read;
  if (code->op == Op::Return) return Use::Read;  // it may skip the write
  if (code->op == Op::Call) return first_use(code->a, slot);
  for (const Node* part : code->list) {
    const Use use = first_use(part, slot);
    if (use == Use::Read || (use == Use::Overwritten && code->op == Op::Block)) return use;
  }
  std::vector<const Node*> parts = {code->a, code->b, code->c};
  for (const Binding& binding : code->bindings) parts.insert(parts.end(), {binding.low, binding.high});
  if (std::ranges::any_of(parts, [&](const Node* part) { return first_use(part, slot) == Use::Read; }))
    return Use::Read;
  return is_mobile && code->op == Op::Store && code->b == nullptr && code->offset == slot ? Use::Overwritten
                                                                                          : Use::None;
}

// The slots of a mobile agent that can matter to a meeting with the base station.
std::vector<int> slots_seen_by_base(const Model& model) {
  std::vector<int> seen;
  for (int slot = 0; slot < model.mobile.width(); ++slot) {
    Use use = Use::None;
    for (const Rule& rule : model.rules) {
      if (rule.with_base && use == Use::None) use = first_use(rule.body, slot);
    }
    if (use == Use::Read) seen.push_back(slot);
  }
  return seen;
}

// Takes one step in all local states of its agents, but for those of the second that `is_new` turns down.
class LocalSweep {
 public:
  LocalSweep(Protocol& protocol, const Configuration& family, const Step& step,
             FunctionRef<bool(const LocalState&)> is_new)
      : protocol_(protocol),
        family_(family),
        step_(step),
        firsts_(protocol, family[step.first]),
        seconds_(1) {
    if (!step.is_meeting()) return;
    const LocalSpace space(protocol, family[step.second]);
    const double steps = static_cast<double>(space.size()) * firsts_.size();
    if (steps > kMaxLocalSteps) {
      throw LimitReached(
          fmt::format("two agents can meet in {} pairs of local states, too many to try; use smaller "
                      "ranges or cover times",
                      format_estimate(steps)));
    }
    seconds_.clear();
    for (std::uint32_t i = 0; i < space.size(); ++i) {
      if (is_new(space.at(i))) seconds_.push_back(space.at(i));
    }
  }

  // Returns a configuration in which the step has a fault. Adds the first agent's moves to `arcs`, if given.
  std::optional<Configuration> run(PerThread<std::vector<Arc>>* arcs) {
    const std::optional<std::size_t> first =
        find_first(seconds_.empty() ? 0 : firsts_.size(), [&](std::size_t i) {
          return first_fault(i, arcs != nullptr ? &arcs->local() : nullptr).has_value();
        });
    if (!first) return std::nullopt;
    Configuration faulty = family_;
    if (step_.is_meeting()) faulty[step_.second] = protocol_.intern(seconds_[*first_fault(*first, nullptr)]);
    faulty[step_.first] = protocol_.intern(firsts_.at(*first));
    return faulty;
  }

 private:
  std::optional<std::size_t> first_fault(std::uint32_t number, std::vector<Arc>* arcs) {
    Semantics& semantics = protocol_.stepper().semantics();
    const LocalState first = firsts_.at(number);
    std::vector<const Value*> view(family_.size(), first.data());
    std::vector<std::uint32_t> targets;
    Effects& effects = protocol_.stepper().effects();
    for (std::size_t j = 0; j < seconds_.size(); ++j) {
      limits::check();
      if (step_.is_meeting()) view[step_.second] = seconds_[j].data();
      const Outcomes& outcomes = semantics.take(view, step_);
      if (outcomes.fault()) return j;
      for (std::size_t i = 0; i < outcomes.size(); ++i) {
        const std::uint32_t target = firsts_.number_of(outcomes.first(i));
        effects.rules |= outcomes.rules(i);
        if (!step_.is_meeting() && target != number) effects.actions.set(step_.action);
        // A cycle has a meeting in it, so an action that changes nothing need not count as one.
        if (step_.is_meeting() || target != number) targets.push_back(target);
      }
    }
    limits::add_states(seconds_.size());
    std::ranges::sort(targets);
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
    for (std::size_t i = 0; arcs != nullptr && i < targets.size(); ++i)
      arcs->emplace_back(number, targets[i]);
    return std::nullopt;
  }

  Protocol& protocol_;
  const Configuration& family_;
  Step step_;
  LocalSpace firsts_;
  std::vector<LocalState> seconds_;
};

}  // namespace

Universe::Universe(Protocol& protocol) : protocol_(protocol) {
  const Model& model = protocol.model();
  Snapshot blank;
  bool has_inputs = false;
  for (int agent = 0; agent < model.agents(); ++agent) {
    blank.push_back(protocol.stepper().semantics().blank(agent));
    has_inputs |= std::ranges::count(model.role_of(agent).slots, true, &Slot::fixed) > kFirstVariableSlot;
  }
  std::set<Snapshot> families;
  if (!has_inputs) families.insert(blank);
  const Starts clean =
      has_inputs || !model.setup.inits.empty() ? clean_starts(protocol) : Starts(model.agents());
  for (std::size_t i = 0; has_inputs && i < clean.size(); ++i) {
    limits::check();
    Snapshot family = protocol.snapshot(clean[i]);
    for (const std::vector<int>& members : protocol.symmetry().classes()) {
      Snapshot states;
      for (const int agent : members) {
        LocalState& state = states.emplace_back(blank[agent]);
        for (std::size_t slot = 0; slot < state.size(); ++slot) {
          if (model.role_of(agent).slots[slot].fixed) state[slot] = family[agent][slot];
        }
      }
      std::ranges::sort(states);
      for (std::size_t k = 0; k < members.size(); ++k) family[members[k]] = states[k];
    }
    families.insert(std::move(family));
  }
  for (const Snapshot& family : families) families_.push_back(protocol.intern(family));
}

const std::vector<LocalId>& Universe::variations(LocalId shape) {
  if (!variations_.contains(shape)) {
    const LocalSpace space(protocol_, shape);
    std::vector<LocalId> states(space.size());
    parallel_for(states.size(), 1024, [&](std::size_t i) { states[i] = protocol_.intern(space.at(i)); });
    variations_[shape] = std::move(states);
  }
  return variations_[shape];
}

void Universe::for_each(const Configuration& family, const std::vector<LocalId>* bases,
                        FunctionRef<void(const Configuration&)> visit) {
  Candidates candidates;
  for (const LocalId shape : family)
    candidates.push_back(candidates.empty() && bases != nullptr ? bases : &variations(shape));
  for_each_combination(protocol_, candidates, "configurations to start from", visit);
}

Count Universe::size() {
  Count total;
  for (const Configuration& family : families_) {
    if (protocol_.model().stamps > 0) {
      for_each(family, nullptr, [&](Configuration configuration) {
        sort_classes(protocol_.symmetry(), configuration);
        total += orbit_size(protocol_.symmetry(), configuration);
      });
      continue;
    }
    Count size = orbit_size(protocol_.symmetry(), family);
    for (const LocalId shape : family) size *= LocalSpace(protocol_, shape).size();
    total += size;
  }
  return total;
}

Starts Universe::all() {
  limits::begin_phase("listing every configuration");
  Starts starts(protocol_.agents());
  for (const Configuration& family : families_)
    for_each(family, nullptr, [&](const Configuration& c) { starts.add(c); });
  return starts;
}

Universe::Survey Universe::survey() {
  const Model& model = protocol_.model();
  if (!model.has_oracle && model.stamps == 0) return survey_locally();
  Survey result{all(), std::nullopt};
  const std::vector<Step> steps = all_steps(model);
  const auto faulty_step = [&](std::size_t i) {
    return std::ranges::find_if(steps, [&](const Step& step) {
      return std::ranges::any_of(protocol_.stepper().outcomes(result.seeds[i], step), &Outcome::is_fault);
    });
  };
  if (const auto i =
          find_first(result.seeds.size(), [&](std::size_t k) { return faulty_step(k) != steps.end(); })) {
    result.fault.emplace(Configuration(result.seeds[*i].begin(), result.seeds[*i].end()), *faulty_step(*i));
  }
  return result;
}

Universe::Survey Universe::survey_locally() {
  limits::begin_phase("trying every local step");
  const Model& model = protocol_.model();
  Survey result{Starts(model.agents()), std::nullopt};
  std::set<std::tuple<LocalId, LocalId, int>> tried;
  const std::vector<int> seen = slots_seen_by_base(model);
  std::set<std::pair<LocalId, LocalState>> shown_to_base;
  std::map<LocalId, PerThread<std::vector<Arc>>> base_arcs;
  const std::vector<Step> steps = all_steps(model);
  for (const Configuration& family : families_) {
    for (const Step& step : steps) {
      if (!tried.emplace(family[step.first], family[step.second], step.action).second) continue;
      auto* arcs = model.is_base(step.first) ? &base_arcs[family[0]] : nullptr;
      const auto is_new = [&](const LocalState& state) {
        if (arcs == nullptr) return true;
        LocalState visible;
        for (const int slot : seen) visible.push_back(state[slot]);
        return shown_to_base.emplace(family[0], std::move(visible)).second;
      };
      if (std::optional<Configuration> faulty = LocalSweep(protocol_, family, step, is_new).run(arcs)) {
        result.fault.emplace(std::move(*faulty), step);
        return result;
      }
    }
  }
  std::map<LocalId, std::vector<LocalId>> bases;
  for (auto& [shape, parts] : base_arcs) {
    std::vector<Arc> arcs;
    parts.for_each([&](std::vector<Arc>& part) { arcs.insert(arcs.end(), part.begin(), part.end()); });
    std::ranges::sort(arcs);
    const LocalSpace space(protocol_, shape);
    for (const std::uint32_t vertex : feedback_vertices(space.size(), std::move(arcs))) {
      bases[shape].push_back(protocol_.intern(space.at(vertex)));
    }
  }
  for (const Configuration& family : families_) {
    for_each(family, model.has_base ? &bases[family[0]] : nullptr,
             [&](const Configuration& c) { result.seeds.add(c); });
  }
  return result;
}

}  // namespace popcheck
