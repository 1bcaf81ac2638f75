#include "decide/case.hpp"

#include <map>

#include "analysis/path.hpp"
#include "decide/request.hpp"
#include "decide/stabilization_time.hpp"
#include "protocol/universe.hpp"

namespace popcheck {

Case::Case(std::shared_ptr<const Model> model, const CheckOptions& wanted)
    : options(wanted),
      protocol(model, options.fairness, options.symmetry),
      ledger(protocol, select_properties(*model, options.properties), options.attain_bounds),
      result(CheckResult::begin(*model, options.fairness, options.start)) {
  require_measurable(options, select_properties(*model, options.properties));
  if (!options.borrows_inits)
    std::ranges::move(examine_inits(*model, options.start), std::back_inserter(result.warnings));
}

void Case::find_starts() {
  if (!from_any()) {
    starts = clean_starts(protocol);
    return;
  }
  constexpr Method kSurvey{.engine = "exact", .how = "by trying every step of every configuration"};
  Universe universe(protocol);
  result.covered = universe.size();
  Universe::Survey survey = universe.survey();
  if (!survey.fault) {
    ledger.decide(ledger.no_errors(), {.holds = true, .method = kSurvey, .is_final = true});
    starts = std::move(survey.seeds);
    return;
  }
  const auto& [configuration, step] = *survey.fault;
  Trace trace = trace_of(protocol, {.start = {.agents = configuration}, .moves = {{.step = step}}});
  trace.property = kNoErrors;
  trace.start = Start::Any;
  if (!add_continuation(protocol, trace))
    throw GaveUp(Cause::TooLarge, "no way was found for the schedule to go on after an error");
  ledger.decide(ledger.no_errors(), {.holds = false, .method = kSurvey, .is_final = true},
                ledger.accept(std::move(trace)));
}

std::unique_ptr<Space> Case::explored(std::unique_ptr<Space> space, const Space::Watcher& watcher) {
  POPCHECK_ASSERT(space->precision() != Precision::Under);
  space->explore(starts.value(), watcher);
  saw_every_step = true;
  if (from_any()) {
    space->keep_core();
    starts = space->configurations(*space->cyclic());
  }
  return space;
}

void Case::record(const Counts& counts) {
  result.configurations = counts.configurations;
  result.states = counts.states;
  result.stored_states = counts.stored;
}

void Case::consult(std::unique_ptr<Space> space, Maker make, Wanted wanted) {
  if (space->precision() == Precision::Exact) record(space->count(space->reached()));
  // Nothing holds without it, so a limit should not come first.
  if (ledger.wants(ledger.no_errors(), wanted)) ledger.consult(ledger.no_errors(), *space);
  std::map<std::vector<int>, std::vector<Task*>> later;
  for (Task& task : ledger.tasks()) {
    if (task.property->is_built_in() || !ledger.wants(task, wanted)) continue;
    std::vector<int> crowded = task.agents;
    std::erase_if(crowded, [&](int agent) { return space->symmetry().is_alone(agent); });
    if (crowded.empty()) {
      ledger.consult(task, *space);
    } else {
      later[crowded].push_back(&task);
    }
  }
  for (const auto& [agents, tasks] : later) {
    if (std::ranges::none_of(tasks, [&](const Task* task) { return ledger.wants(*task, wanted); })) continue;
    space.reset();
    space = make(protocol.symmetry().setting_apart(agents));
    for (Task* task : tasks) {
      if (ledger.wants(*task, wanted)) ledger.consult(*task, *space);
    }
  }
}

}  // namespace popcheck
