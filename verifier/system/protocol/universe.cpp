// There are far too many configurations to list, but they are a product: once the fixed variables are chosen,
// each agent ranges over its own local states. So they are counted by multiplying, a local step is tried in
// its own agents' states alone, and a condition narrows each agent's ranges before any are combined.
#include "system/protocol/universe.hpp"

#include <numeric>

#include "support/limits.hpp"
#include "system/instance/range_evaluator.hpp"
#include "system/instance/slot_use.hpp"

namespace popcheck {
namespace {

std::vector<Step> all_steps(const Protocol& protocol) {
  std::vector<Step> steps = all_meetings(protocol.topology());
  for (const Step& action : all_actions(protocol.model())) steps.push_back(action);
  return steps;
}

// The local states that lie between two, slot by slot.
struct Box {
  Box(const Role& role, std::span<const Value> shape) : low(shape.begin(), shape.end()), high(low) {
    for (std::size_t i = 0; i < low.size(); ++i) {
      const Type& type = *role.slots[i].type;
      if (role.slots[i].fixed) continue;
      const bool is_enum = type.kind == Type::Kind::Enum;
      low[i] = is_enum ? std::ranges::min(type.members) : type.low;
      high[i] = is_enum ? std::ranges::max(type.members) : type.high;
    }
  }

  LocalState low, high;
};

void draw_slot(const Slot& slot, Value& value, Random& random) {
  if (!slot.fixed) value = slot.type->at(random.below(slot.type->size()));
}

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
    const LocalSpace space(protocol_, shape, 1U << kLocalIdBits);
    std::vector<LocalId> states(space.size());
    parallel_for(states.size(), 1024, [&](std::size_t i) { states[i] = protocol_.intern(space.at(i)); });
    variations_[shape] = std::move(states);
  }
  return variations_[shape];
}

void Universe::for_each(const Configuration& family, const std::vector<LocalId>* bases,
                        FunctionRef<void(const Configuration&)> visit) {
  StateLists candidates;
  for (const LocalId shape : family)
    candidates.push_back(candidates.empty() && bases != nullptr ? bases : &variations(shape));
  for_each_configuration(protocol_, candidates, {}, "configurations to start from", visit);
}

Count Universe::size() {
  Count total;
  for (const Configuration& family : families_) {
    if (protocol_.model().changes_others()) {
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

// Halves the ranges of the agent's variables for as long as the condition may be true.
std::vector<LocalId> Universe::plausible(const Configuration& family, int agent, const Node& condition) {
  constexpr std::size_t kMaxTests = 200'000'000;
  const Model& model = protocol_.model();
  std::vector<Box> boxes;
  std::vector<StateRange> ranges;
  for (const LocalId shape : family) {
    const Box& box =
        boxes.emplace_back(model.role_of(static_cast<int>(boxes.size())), protocol_.state(shape));
    ranges.push_back({box.low.data(), box.high.data()});
  }
  RangeEvaluator evaluator(model);
  const std::array conditions{&condition};
  LocalState& low = boxes[agent].low;
  LocalState& high = boxes[agent].high;
  std::vector<LocalId> found;
  std::size_t tests = 0;
  const auto halve = [&](const auto& self, std::size_t slot, Certainty truth) -> void {
    limits::check();
    if (++tests > kMaxTests)
      throw GaveUp(Cause::TooLarge, "too many local states come close to satisfying the condition");
    for (; slot < low.size() && low[slot] == high[slot]; ++slot) {
      if (!model.role_of(agent).slots[slot].type->contains(low[slot])) return;
    }
    if (truth == Certainty::Maybe) truth = evaluator.test(conditions, ranges);
    if (truth == Certainty::Never) return;
    if (slot == low.size()) return found.push_back(protocol_.intern(low));
    const std::pair ends(low[slot], high[slot]);
    high[slot] = std::midpoint(ends.first, ends.second);
    self(self, slot, truth);
    low[slot] = std::exchange(high[slot], ends.second) + 1;
    self(self, slot, truth);
    low[slot] = ends.first;
  };
  halve(halve, 0, Certainty::Maybe);
  return found;
}

Starts Universe::satisfying(const Condition& condition) {
  limits::begin_phase("listing the legitimate configurations");
  Starts starts(protocol_.agents());
  for (const Configuration& family : families_) {
    std::map<LocalId, std::vector<LocalId>> by_shape;  // agents of one shape cannot be told apart
    StateLists lists;
    for (int agent = 0; agent < protocol_.agents(); ++agent) {
      if (!by_shape.contains(family[agent]))
        by_shape[family[agent]] = plausible(family, agent, *condition.code);
      lists.push_back(&by_shape[family[agent]]);
    }
    for_each_configuration(protocol_, lists, {&condition.code, 1}, "legitimate configurations",
                           [&](const Configuration& configuration) {
                             if (protocol_.stepper().holds(condition, configuration))
                               starts.add(configuration);
                           });
  }
  return starts;
}

Configuration Universe::draw(Random& random) {
  Snapshot snapshot = protocol_.snapshot(families_[random.below(families_.size())]);
  for (int agent = 0; agent < protocol_.agents(); ++agent) {
    for (std::size_t i = 0; i < snapshot[agent].size(); ++i)
      draw_slot(protocol_.model().role_of(agent).slots[i], snapshot[agent][i], random);
  }
  share_ghosts(protocol_.model(), snapshot, 0);
  renumber_stamps(protocol_.model(), snapshot);
  return protocol_.intern(snapshot);
}

Configuration Universe::vary(ConfigurationView configuration, Random& random) {
  Snapshot snapshot = protocol_.snapshot(configuration);
  const auto agent = static_cast<int>(random.below(random.below(3) == 0 ? 1 : snapshot.size()));
  const std::size_t i = random.below(snapshot[agent].size());
  draw_slot(protocol_.model().role_of(agent).slots[i], snapshot[agent][i], random);
  share_ghosts(protocol_.model(), snapshot, agent);
  renumber_stamps(protocol_.model(), snapshot);
  return protocol_.intern(snapshot);
}

std::optional<Faulty> Universe::survey() {
  if (protocol_.model().has_local_steps()) return survey_locally();
  const Starts& every = surveyed_.emplace(all());
  const std::vector<Step> steps = all_steps(protocol_);
  const auto faulty_step = [&](std::size_t i) {
    return std::ranges::find_if(steps, [&, configuration = every[i]](const Step& step) {
      return std::ranges::any_of(protocol_.stepper().outcomes(configuration, step), &Outcome::is_fault);
    });
  };
  const auto is_faulty = [&](std::size_t k) { return faulty_step(k) != steps.end(); };
  const auto is_least_and_faulty = [&](std::size_t k) {
    return protocol_.stepper().renamer().is_least(protocol_.whole_symmetry(), every[k]) && is_faulty(k);
  };
  if (!find_first(every.size(), is_least_and_faulty)) return std::nullopt;
  const auto i = find_first(every.size(), is_faulty);  // which does not depend on the numbering
  return i ? std::optional(Faulty{every[*i], *faulty_step(*i)}) : std::nullopt;
}

std::optional<Faulty> Universe::survey_locally() {
  limits::begin_phase("trying every local step");
  const Model& model = protocol_.model();
  const std::vector<int> seen = slots_seen_by_base(model);
  std::set<std::pair<LocalId, LocalState>> shown_to_base;
  const auto is_new_to = [&](LocalId base, const LocalState& state) {
    LocalState visible;
    for (const int slot : seen) visible.push_back(state[slot]);
    return shown_to_base.emplace(base, std::move(visible)).second;
  };

  std::set<std::tuple<LocalId, LocalId, int>> tried;
  std::vector<LocalId> shapes;  // of first agents, in an order that does not depend on their numbers
  std::map<LocalId, std::vector<Trial>> trials;
  const std::vector<Step> steps = all_steps(protocol_);
  for (const Configuration& family : families_) {
    for (const Step& step : steps) {
      const LocalId shape = family[step.first];
      if (!tried.emplace(shape, family[step.second], step.action).second) continue;
      if (!trials.contains(shape)) shapes.push_back(shape);
      Trial& trial = trials[shape].emplace_back(Trial{&family, step, Snapshot(step.is_meeting() ? 0 : 1)});
      if (!step.is_meeting()) continue;
      const LocalSpace space(protocol_, family[step.second], 1U << kLocalIdBits);
      require_few_meetings(LocalSpace(protocol_, shape), space);
      for (std::uint32_t i = 0; i < space.size(); ++i) {
        limits::check();
        LocalState state = space.at(i);
        if (!model.is_base(step.first) || is_new_to(shape, state)) trial.seconds.push_back(std::move(state));
      }
    }
  }
  for (const LocalId shape : shapes) {
    Digraph* graph = model.is_base(trials[shape][0].step.first) ? &base_graphs_[shape] : nullptr;
    if (std::optional<Faulty> faulty = sweep_locally(protocol_, trials[shape], graph)) return faulty;
  }
  return std::nullopt;
}

Starts Universe::seeds() {
  if (surveyed_) return std::move(*surveyed_);
  if (protocol_.topology().pairs()[0].first != 0) return all();  // a base station takes no part in a cycle
  limits::begin_phase("cutting the base station's cycles");
  std::map<LocalId, std::vector<LocalId>> bases;
  for (auto& [shape, graph] : std::exchange(base_graphs_, {})) {
    const LocalSpace space(protocol_, shape);
    for (const std::uint32_t vertex : feedback_vertices(std::move(graph)))
      bases[shape].push_back(protocol_.intern(space.at(vertex)));
  }
  Starts seeds(protocol_.agents());
  for (const Configuration& family : families_)
    for_each(family, protocol_.model().has_base ? &bases[family[0]] : nullptr,
             [&](const Configuration& c) { seeds.add(c); });
  return seeds;
}

}  // namespace popcheck
