#include "analyses/explain/blame.hpp"

namespace popcheck {

std::shared_ptr<const Model> with_outline(const Model& model) {
  try {
    return instantiate(model.program, model.setup, {.outline = true});
  } catch (const ModelError&) {
    return nullptr;
  }
}

std::optional<Blame> blame(const std::shared_ptr<const Model>& outlined, const Trace& trace,
                           std::size_t taken, Location Property::*condition) try {
  const Property& property = *outlined->find_property(trace.property);
  const auto root = outlined->outline->roots.find(property.*condition);
  if (root == outlined->outline->roots.end()) return std::nullopt;  // `eventually` has its P unwritten

  const bool on_step = condition == &Property::step_at;
  const std::vector<const Value*> before = view_of(trace.at(on_step ? taken - 1 : taken));
  const std::vector<const Value*> after = view_of(trace.at(taken));
  Scene scene{.agents = before.data()};
  if (on_step)
    scene = {before.data(), after.data(), trace.steps[taken - 1].step,
             trace.at(taken - 1) != trace.at(taken)};
  Semantics semantics(*outlined);
  const Value value = semantics.evaluate(*root->second->code, scene, property.parameters, trace.arguments);
  Facts bindings;
  for (std::size_t i = 0; const auto& [name, binding] : property.parameters)
    bindings.emplace_back(name, outlined->show(trace.arguments[i++], *binding.type));
  return Blame{property.*condition, taken, value != 0,
               decisive_parts(*outlined, semantics.evaluator(), *root->second, std::move(bindings)),
               outlined};
} catch (const GaveUp&) {
  return std::nullopt;
}

std::vector<Blame> blame(const Evidence& evidence) {
  const Trace& trace = evidence.trace();
  const Moral& moral = evidence.moral();
  const Property* property = evidence.model().find_property(trace.property);
  if (property == nullptr || property->is_built_in() || property->is_bound() ||
      (trace.claim != Claim::Violation && trace.claim != Claim::Stabilization))
    return {};
  const std::shared_ptr<const Model> outlined = with_outline(evidence.model());
  std::vector<Blame> all;
  const auto add = [&](std::optional<std::size_t> taken, Location Property::*condition,
                       bool is_sample = false) {
    if (auto found = outlined && taken ? blame(outlined, trace, *taken, condition) : std::nullopt)
      all.emplace_back(std::move(*found)).is_sample = is_sample;
  };
  if (property->form == Form::LeadsTo || property->form == Form::Until) {
    if (property->waits_from_a_condition()) add(moral.from, &Property::state_at);
    add(moral.ceased, &Property::state_at);
    add(moral.culprit, &Property::meanwhile_at);
    add(trace.loop, &Property::goal_at, true);
  } else {
    add(moral.culprit ? moral.culprit : trace.loop,
        property->form == Form::EveryStep ? &Property::step_at : &Property::state_at, !moral.culprit);
  }
  std::ranges::stable_sort(all, {}, &Blame::taken);
  return all;
}

}  // namespace popcheck
