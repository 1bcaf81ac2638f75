#include "check/legitimacy.hpp"

#include "engines/space/walker.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxSteps = 400'000;  // for one task

// No beginning of an execution matters to these.
bool is_about_the_end(const Property& property) {
  return property.is_built_in() ||
         (property.question.kind == Question::Kind::Liveness && property.question.trigger == nullptr);
}

bool is_reached_from_each(Case& one, const Task& task, const RandomSchedules& schedules) {
  Protocol& protocol = one.protocol;
  const Condition sought{task.property, task.property->question.condition, task.arguments};
  const Symmetry finer = protocol.symmetry().setting_apart(task.agents);
  const std::vector<int>& cover = protocol.topology().cover();
  const std::size_t length =
      100 + 40 * (cover.empty() ? protocol.topology().size() : std::ranges::max(cover));
  std::size_t steps = 0;
  for (std::size_t i = 0; i < one.starts->size() && steps < kMaxSteps; ++i) {
    for_each_arrangement(protocol.symmetry(), finer, (*one.starts)[i], [&](const Configuration& start) {
      bool found = protocol.stepper().holds(sought, start);
      for (int tries = 0; !found && steps < kMaxSteps; ++tries) {
        const std::size_t end = std::min(steps + length, kMaxSteps);
        wander(protocol, schedules, start, tries,
               [&](ConfigurationView, const Step&, ConfigurationView after) {
                 found = protocol.stepper().holds(sought, after);
                 return !found && ++steps < end;
               });
        steps += tries < 20 ? 1 : kMaxSteps;
      }
    });
  }
  return steps < kMaxSteps;
}

}  // namespace

bool wants_proof_from_seeds(const Case& one, const Task& task) {
  if (task.property->needs_witness() || task.by_configurations) return false;
  return task.decision ? task.decision->holds && one.protocol.has_ages() && !is_about_the_end(*task.property)
                       : one.ledger.wants(task, Wanted::Open);
}

void mark_implied(Case& one) {
  if (!one.from_any() && !one.from_legitimate()) return;
  for (Task& task : one.ledger.tasks()) {
    if (task.verdict() == Verdict::Holds && !task.property->needs_witness())
      task.by_configurations |=
          one.from_legitimate() || !one.protocol.has_ages() || is_about_the_end(*task.property);
  }
}

void mark_reachable(Case& one, const std::vector<Pair>& period) {
  const RandomSchedules schedules(one.protocol.topology(), period, false);
  for (Task& task : one.ledger.tasks()) {
    if (!task.property->needs_witness() || task.verdict() != Verdict::Holds || task.by_configurations)
      continue;
    try {
      task.by_configurations = is_reached_from_each(one, task, schedules);
    } catch (const ConditionError&) {  // beyond the core
      task.by_configurations = false;
    }
  }
}

}  // namespace popcheck
