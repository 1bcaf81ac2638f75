#include "check/case.hpp"

#include "engines/envelope/envelope.hpp"
#include "engines/exact/exact.hpp"
#include "engines/space/path.hpp"
#include "support/lists.hpp"

namespace popcheck {

Case::Case(const std::shared_ptr<const Model>& model, CheckOptions wanted,
           const std::vector<const Property*>& properties)
    : options(std::move(wanted)),
      protocol(model, options.fairness, options.symmetry, options.start),
      ledger(protocol, properties, options.attain_bounds),
      result(CheckResult::begin(*model, options.fairness, options.start)) {}

Starts Case::first_configurations() {
  if (!from_legitimate()) return clean_starts(protocol);
  const Property* convergence = protocol.model().convergence;
  Starts legitimate = Universe(protocol).satisfying({convergence, convergence->question.goal, {}});
  if (legitimate.size() == 0)
    throw ModelError(convergence->at, "no configuration is legitimate: this is never true");
  return legitimate;
}

bool Case::survey(Universe& universe) {
  constexpr Method kSurvey{.engine = "exact", .how = "by trying every step of every configuration"};
  result.covered = universe.size();
  const std::optional<Faulty> faulty = universe.survey();
  if (!faulty) {
    ledger.decide(ledger.no_errors(), {.holds = true, .method = kSurvey, .is_final = true});
    return true;
  }
  const auto& [configuration, step] = *faulty;
  Trace trace = trace_of(protocol, {.start = {.agents = configuration}, .moves = {{.step = step}}});
  trace.start = Start::Any;
  ledger.decide(ledger.no_errors(), {.holds = false, .method = kSurvey, .is_final = true},
                finish_trace(protocol, std::move(trace), {ledger.no_errors().property}));
  return false;
}

void Case::take_explored(Space& space) {
  POPCHECK_ASSERT(space.precision() != Precision::Under);
  saw_every_step = true;
  if (!from_any()) return;
  space.keep_core();
  starts = space.among(*space.cyclic(), starts.value());
}

void Case::record(const Counts& counts) {
  result.configurations = counts.configurations;
  result.states = counts.states;
  result.stored_states = counts.stored;
}

void Case::ask(Maker make, FunctionRef<bool(const Task&)> is_wanted,
               FunctionRef<void(Task&, Space&)> take_up) {
  std::shared_ptr<Space> space = make(symmetry());
  if (!space) return;
  if (options.coverage && !from_any() &&
      (!kept_for_coverage || kept_for_coverage->precision() == Precision::Over))
    kept_for_coverage = space;
  // Nothing holds without it, so a limit should not come first.
  if (is_wanted(ledger.no_errors())) take_up(ledger.no_errors(), *space);
  std::map<std::vector<int>, std::vector<Task*>> later;
  const auto crowded_in = [&](const Task& task, const Symmetry& symmetry) {
    std::vector<int> crowded = task.agents;
    std::erase_if(crowded, [&](int agent) { return symmetry.is_alone(agent); });
    return crowded;
  };
  const Symmetry whole = space->symmetry();
  // A task may turn out to need more agents set apart.
  const auto offer = [&](Task& task) {
    if (is_wanted(task) && crowded_in(task, space->symmetry()).empty()) take_up(task, *space);
    if (is_wanted(task) && !crowded_in(task, space->symmetry()).empty())
      later[crowded_in(task, whole)].push_back(&task);
  };
  for (Task& task : ledger.tasks()) {
    if (!task.property->is_built_in()) offer(task);
  }
  while (!later.empty()) {
    const auto entry = later.extract(later.begin());
    if (std::ranges::none_of(entry.mapped(), [&](const Task* task) { return is_wanted(*task); })) continue;
    space.reset();
    space = make(whole.setting_apart(entry.key()));
    if (!space) return;
    // On a graph, setting some agents apart may leave no symmetry, and then the space does for all.
    if (space->symmetry().order() == 1) {
      for (const auto& [agents, tasks] : std::exchange(later, {})) append(entry.mapped(), tasks);
    }
    for (Task* task : entry.mapped()) offer(*task);
  }
}

void Case::consult(Maker make, Wanted wanted) {
  bool is_first = true;
  const auto counting = [&](const Symmetry& symmetry) {
    std::unique_ptr<Space> space = make(symmetry);
    if (std::exchange(is_first, false) && space && space->precision() == Precision::Exact)
      record(space->count(space->reached()));
    return space;
  };
  ask(
      counting, [&](const Task& task) { return ledger.wants(task, wanted); },
      [&](Task& task, Space& asked) { ledger.consult(task, asked); });
}

std::unique_ptr<Space> exact_space(Protocol& protocol, double max_rows) {
  if (!protocol.has_ages()) return std::make_unique<Envelope>(protocol, protocol.symmetry());
  return std::make_unique<Exact>(protocol, protocol.symmetry(), max_rows);
}

}  // namespace popcheck
