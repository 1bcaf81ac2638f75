#include "protocol/universe.hpp"

#include <set>

#include "model/slot_use.hpp"
#include "protocol/local_sweep.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

std::vector<Step> all_steps(const Protocol& protocol) {
  std::vector<Step> steps = all_meetings(protocol.topology());
  for (const Step& action : all_actions(protocol.model())) steps.push_back(action);
  return steps;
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
    const LocalSpace space(protocol_, shape);
    std::vector<LocalId> states(space.size());
    parallel_for(states.size(), 1024, [&](std::size_t i) { states[i] = protocol_.intern(space.at(i)); });
    variations_[shape] = std::move(states);
  }
  return variations_[shape];
}

void Universe::for_each(const Configuration& family, const std::vector<LocalId>* bases,
                        FunctionRef<void(const Configuration&)> visit) {
  std::vector<const std::vector<LocalId>*> candidates;
  for (const LocalId shape : family)
    candidates.push_back(candidates.empty() && bases != nullptr ? bases : &variations(shape));
  for_each_configuration(protocol_, candidates, {}, "configurations to start from", visit);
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
  const std::vector<Step> steps = all_steps(protocol_);
  const auto faulty_step = [&](std::size_t i) {
    return std::ranges::find_if(steps, [&, seed = result.seeds[i]](const Step& step) {
      return std::ranges::any_of(protocol_.stepper().outcomes(seed, step), &Outcome::is_fault);
    });
  };
  if (const auto i =
          find_first(result.seeds.size(), [&](std::size_t k) { return faulty_step(k) != steps.end(); })) {
    result.fault.emplace(result.seeds[*i], *faulty_step(*i));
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
  const std::vector<Step> steps = all_steps(protocol_);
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
      if (std::optional<Configuration> faulty = sweep_locally(protocol_, family, step, is_new, arcs)) {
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
