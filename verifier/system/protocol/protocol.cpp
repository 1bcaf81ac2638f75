#include "system/protocol/protocol.hpp"

#include "support/text.hpp"
#include "system/instance/monitor.hpp"
#include "system/schedule/turns.hpp"

namespace popcheck {
namespace {

constexpr int kMostTurningAgents = 250;

bool has_symmetry(const Model& model, Fairness fairness) {
  if (model.names_agents || (model.assumption && model.assumption->question.monitor->tells_agents_apart))
    return false;
  // Only agents that ages tell apart may change places: a lone pair is its own mirror image in every state.
  return model.agents() > 2 && (model.is_connected || fairness != Fairness::Cover);
}

Symmetry classes_of(const Model& model, Fairness fairness, std::optional<Start> start) {
  // Multisets cannot say which of two agents is owed a turn as the initiator. A check from a clean start can
  // set them apart if that comes to matter.
  if (model.has_ordered_pairs && fairness == Fairness::Weak && (start != Start::Clean || model.assumption))
    return Symmetry::none(model.agents());
  if (!model.alike.empty()) return Symmetry(model.alike);
  std::vector<int> keys = model.setup.cover;
  keys.resize(model.agents());
  if (model.has_base) keys[0] = -1;
  return Symmetry(keys);
}

Symmetry add_turns(const Model& model, const Topology& topology, const Symmetry& classes,
                   std::optional<Start> start) {
  if (topology.is_plain() || model.agents() > kMostTurningAgents) return classes;
  const bool has_inputs = std::ranges::count(model.mobile.slots, true, &Slot::fixed) > kFirstVariableSlot;
  const bool starts_differ = !model.initial_kinds.empty() && (start != Start::Any || has_inputs);
  std::vector<int> colours(model.agents());
  for (int agent = 0; agent < model.agents(); ++agent) {
    const int cover = model.setup.cover.empty() ? 0 : model.setup.cover[agent];
    const int kind = starts_differ ? model.initial_kinds[agent] : 0;
    colours[agent] = model.is_base(agent) ? -1 : cover * kMostTurningAgents + kind;
  }
  std::vector<std::pair<int, int>> arcs;
  for (const auto& [a, b] : topology.pairs()) {
    arcs.emplace_back(a, b);
    if (!model.has_ordered_pairs) arcs.emplace_back(b, a);
  }
  return with_automorphisms(classes, arcs, colours);
}

}  // namespace

Protocol::Protocol(std::shared_ptr<const Model> model, Fairness fairness, bool use_symmetry,
                   std::optional<Start> start)
    : model_(std::move(model)),
      fairness_(fairness),
      topology_(agents() > kMaxAgents ? Topology::unlisted(agents()) : topology_of(*model_, fairness)),
      symmetry_(Symmetry::none(agents())),
      whole_symmetry_(symmetry_) {
  if (!use_symmetry || !has_symmetry(*model_, fairness)) return;
  symmetry_ = classes_of(*model_, fairness, start);
  whole_symmetry_ = add_turns(*model_, topology_, symmetry_, start);
}

LocalId Protocol::intern(std::span<const Value> state) {
  const LocalId id = locals_.intern(state).id;
  if (id >> kLocalIdBits == 0) return id;
  throw GaveUp(Cause::TooLarge, "the agents have more than {} local states; use smaller ranges",
               with_commas(1U << kLocalIdBits));
}

Configuration Protocol::intern(const Snapshot& snapshot) {
  return mapped(snapshot, [&](const LocalState& state) { return intern(state); });
}

Snapshot Protocol::snapshot(ConfigurationView configuration) const {
  return mapped(configuration, [&](LocalId id) { return LocalState(state(id).begin(), state(id).end()); });
}

Effects Protocol::effects() {
  Effects all;
  steppers_.for_each([&](Stepper& stepper) {
    all.rules |= stepper.compiled().effects().rules;
    all.actions |= stepper.compiled().effects().actions;
    all.marks.merge(stepper.compiled().effects().marks);
  });
  return all;
}

Count orbit_size(const Symmetry& symmetry, ConfigurationView sorted) {
  Count size = 1;
  for (const std::vector<int>& members : symmetry.classes()) {
    for (unsigned begin = 0, end = 0; begin < members.size(); begin = end) {
      while (end < members.size() && sorted[members[end]] == sorted[members[begin]]) ++end;
      if (begin > 0) size *= Count::binomial(end, begin);
    }
  }
  return size;
}

}  // namespace popcheck
