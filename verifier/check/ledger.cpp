#include "check/ledger.hpp"

#include <numeric>

#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

// States that the guided search may expand: for a verdict, and for the other end of a bound that holds.
constexpr std::size_t kVerdictBudget = 60'000;
constexpr std::size_t kBoundBudget = 15'000;

// Of each class, agents are taken in their order, so that one choice stands for its orbit.
bool is_representative(const Symmetry& symmetry, const std::vector<int>& agents) {
  const auto lowers = [&](const Permutation& turn) { return composed(turn, agents) < agents; };
  if (std::ranges::any_of(symmetry.turns(), lowers)) return false;
  std::vector<std::size_t> used(symmetry.classes().size());
  return std::ranges::all_of(agents, [&](int agent) {
    const std::vector<int>& members = symmetry.classes()[symmetry.class_of(agent)];
    std::size_t& count = used[symmetry.class_of(agent)];
    const auto rank = static_cast<std::size_t>(std::ranges::find(members, agent) - members.begin());
    if (rank == count) ++count;
    return rank < count;
  });
}

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (!has_item(list, item)) list.push_back(item);
}

// The first method to settle a task keeps the credit, unless a later one is final.
void settle(Task& task, Task::Decision decision) {
  if (task.decision && task.decision->holds != decision.holds)
    throw std::logic_error("two methods disagree about " + task.property->name);
  if (!task.decision || decision.is_final) task.decision = decision;
}

// The tasks' figures as one: the greatest, or for `at least` the least.
Bound combined_bound(const std::vector<const Task*>& tasks) {
  const bool is_least = tasks[0]->property->question.is_least;
  const auto merge = [&](std::optional<Value>& all, Value one) {
    all = !all ? one : (is_least ? std::min(*all, one) : std::max(*all, one));
  };
  std::optional<Value> proved;
  std::optional<Value> attained;
  bool all_proved = true;
  for (const Task* task : tasks) {
    if (task->proved) merge(proved, *task->proved);
    if (task->attained) merge(attained, *task->attained);
    all_proved = all_proved && (task->proved || (is_least && task->infinite));
  }
  if (!all_proved) proved.reset();
  if (is_least) return {proved, attained, std::ranges::all_of(tasks, &Task::infinite)};
  if (std::ranges::any_of(tasks, &Task::infinite)) return {std::nullopt, std::nullopt, true};
  return {attained, proved};
}

// For a violation of `at most K`: the same execution, ended with the step that is one too many. Nothing if it
// ends there already, or if its loop would have to be written out at great length.
std::optional<Trace> just_over_the_limit(const Evidence& evidence) {
  constexpr std::size_t kMaxAdded = 1000;
  Trace trace = evidence.trace();
  std::vector<std::size_t> counted = evidence.moral().counted;
  const std::size_t wanted =
      std::max<Value>(*evidence.moral().limit, 0) + (*evidence.moral().limit < 0 ? 0 : 1);
  const std::size_t length = trace.steps.size();
  while (counted.size() < wanted) {
    const std::size_t again = trace.steps.size() - (length - trace.loop.value());
    if (trace.steps.size() == length + kMaxAdded) return std::nullopt;
    if (std::ranges::binary_search(counted, again)) counted.push_back(trace.steps.size());
    trace.steps.push_back(trace.steps[again]);
  }
  const std::size_t end =
      std::max(wanted == 0 ? length : counted[wanted - 1] + 1, trace.core_loop ? trace.core_loop->second : 0);
  if (end == length && !trace.loop) return std::nullopt;
  trace.steps.resize(end);
  trace.loop.reset();
  trace.continuation.reset();
  return trace;
}

// The task that speaks for its property: the worst verdict, and among those the most telling execution.
const Task& spokesman(const std::vector<const Task*>& tasks) {
  return *std::ranges::max(tasks, {}, [](const Task* task) {
    const bool is_least = task->property->question.is_least;
    const Value figure = task->attained.value_or(0);
    const std::size_t length = task->evidence ? task->evidence->trace().steps.size() : 0;
    return std::tuple(task->verdict(), task->evidence != nullptr, task->infinite, is_least ? -figure : figure,
                      ~length);
  });
}

}  // namespace

Ledger::Ledger(Protocol& protocol, const std::vector<const Property*>& properties, bool attain_bounds)
    : protocol_(protocol), attain_bounds_(attain_bounds) {
  for (const Property* property : properties) {
    if (property->is_built_in() && protocol.model().assumption) add_tasks(*protocol.model().assumption);
    add_tasks(*property);
  }
  POPCHECK_ASSERT(tasks_.back().property->is_built_in());
}

void Ledger::add_tasks(const Property& property) {
  const Monitor* monitor = property.question.monitor.get();
  std::vector<Parameter> names = property.is_invariant() ? std::vector<Parameter>() : property.parameters;
  if (monitor != nullptr)
    names = mapped(monitor->chosen, [&](std::size_t name) { return property.names[name]; });
  const std::size_t before = tasks_.size();
  for (const std::vector<Value>& arguments : all_arguments(names)) {
    std::vector<int> agents;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (names[i].binding.type->kind == Type::Kind::Agent) agents.push_back(static_cast<int>(arguments[i]));
    }
    if (!is_representative(protocol_.whole_symmetry(), agents)) continue;
    std::ranges::sort(agents);
    agents.erase(std::unique(agents.begin(), agents.end()), agents.end());
    tasks_.push_back({&property, arguments, agents});
    if (monitor != nullptr && monitor->tells_agents_apart) set_all_apart(tasks_.back());
  }
  if (tasks_.size() > before) return;
  // An argument has an empty range.
  tasks_.push_back({.property = &property,
                    .decision = {{.holds = true, .method = kExactly, .is_final = true}},
                    .by_configurations = true,
                    .vacuous = true});
}

void Ledger::set_all_apart(Task& task) const {
  task.agents.resize(protocol_.agents());
  std::iota(task.agents.begin(), task.agents.end(), 0);
}

std::vector<std::vector<const Task*>> Ledger::by_property() const {
  std::vector<std::vector<const Task*>> groups;
  for (const Task& task : tasks_) {
    if (task.is_of_assumptions()) continue;
    if (groups.empty() || groups.back().back()->property != task.property) groups.emplace_back();
    groups.back().push_back(&task);
  }
  return groups;
}

bool Ledger::is_violated(const Property* property) const {
  return std::ranges::any_of(tasks_, [&](const Task& task) {
    return task.property == property && task.verdict() == Verdict::Violated;
  });
}

bool Ledger::wants(const Task& task, Wanted wanted) const {
  if (task.decision && task.decision->is_final) return false;
  if (wanted == Wanted::All || (wanted == Wanted::Unfinished && task.is_loose_bound())) return true;
  return !task.decision && !is_violated(task.property);
}

bool Ledger::any(Wanted wanted) const {
  return std::ranges::any_of(tasks_, [&](const Task& task) { return wants(task, wanted); });
}

bool Ledger::all_violated() const {
  const auto is_asked = [](const Task& task) {
    return !task.property->is_built_in() && !task.is_of_assumptions();
  };
  return std::ranges::any_of(tasks_, is_asked) && std::ranges::all_of(tasks_, [&](const Task& task) {
           return !is_asked(task) || is_violated(task.property);
         });
}

void Ledger::consult(Task& task, Space& space) {
  POPCHECK_ASSERT(
      std::ranges::all_of(task.agents, [&](int agent) { return space.symmetry().is_alone(agent); }));
  try {
    if (const auto obstacle = limits::attempt([&] { take_up(task, space); }))
      add_once(task.attempts, obstacle->what());
  } catch (const NeedsAgentsApart&) {
    set_all_apart(task);
    add_once(task.attempts, "it can be settled only without symmetry");
  } catch (const ConditionError&) {
    if (space.precision() != Precision::Over) throw;
    add_once(task.attempts, fmt::format("it has a run-time error somewhere in {}", space.credit().name));
  }
}

void Ledger::note_premises(Task& task, Space& space) {
  task.unmet = unmet_premises(*task.property, [&](const Premise& premise) {
    return space.ever(space.reached(), {task.property, premise.met, {}}, task.property->question.on_steps);
  });
}

void Ledger::prove(Task& task, Space& space, Method method) {
  limits::begin_phase("deciding the properties");
  const Property& property = *task.property;
  try {
    const Finding finding = examine(space, property, task.arguments, false, true);
    if (finding.found) return add_once(task.attempts, "it may fail from the seeds");
    if (!task.decision) {
      note_premises(task, space);
      task.vacuous = finding.vacuous;
      task.proved = finding.figure;
      task.infinite = property.question.is_least && !finding.figure;
      if (finding.figure == 0 && !property.question.is_least) task.attained = 0;
    }
    settle(task, {.holds = true, .method = method, .is_final = false});
    task.by_configurations = true;
  } catch (const NeedsAgentsApart&) {
    add_once(task.attempts, "it may fail from the seeds");
  } catch (const ConditionError&) {  // which may lie outside the core
    add_once(task.attempts, "it may have a run-time error beyond the seeds");
  }
}

// Errors end executions too, and then no_errors is what has to be told.
void Ledger::take_assumption(Task& task, const Space& space, bool has_execution) {
  if (has_execution && space.precision() != Precision::Over)
    return settle(task, {.holds = true, .method = space.credit().execution, .is_final = true});
  if (has_execution || space.precision() == Precision::Under) return;
  if (no_errors().verdict() == Verdict::Holds)
    throw ModelError(task.property->at, "no fair execution satisfies {}, so every property would hold",
                     task.property->formula->parts.size() > 1 ? "all the assumptions" : "this assumption");
}

void Ledger::take_up(Task& task, Space& explored) {
  const Property& property = *task.property;
  limits::begin_phase("deciding the properties");
  Space& space = property.is_built_in() ? explored : explored.assumed();
  const Precision precision = space.precision();
  const bool is_exact = precision == Precision::Exact;
  const bool wants_witness = property.needs_witness();
  const bool attains = property.is_bound() && (attain_bounds_ || !is_exact);
  const Finding finding = examine(space, property, task.arguments, attains);
  if (task.is_of_assumptions()) return take_assumption(task, space, finding.found);

  if (precision != Precision::Under) {
    task.vacuous = finding.vacuous;
    if (property.is_bound()) {
      const bool is_least = property.question.is_least;
      if (finding.figure || is_exact) task.proved = finding.figure;
      if (!finding.figure && (is_exact || is_least)) task.infinite = true;
      if (is_exact || (finding.figure == 0 && !is_least)) task.attained = finding.figure;
    }
    if (!finding.found)
      settle(task, {.holds = !wants_witness, .method = space.credit().proof, .is_final = is_exact});
    if (!finding.found && !wants_witness) note_premises(task, space);
  }
  if (precision == Precision::Over && finding.found) {
    add_once(task.attempts,
             fmt::format("{} {}", space.credit().name,
                         wants_witness ? "cannot prove that something is reached" : "suspects a violation"));
  }
  const bool improves = attains && finding.figure && (is_exact || finding.figure != task.attained);
  if ((finding.found || improves) && finding.trace) take_trace(task, space, finding);
}

void Ledger::take_trace(Task& task, Space& space, const Finding& finding) {
  const bool is_exact = space.precision() == Precision::Exact;
  limits::begin_phase("making a trace");
  const std::shared_ptr<const Evidence> evidence =
      finding.trace(finding.found ? kVerdictBudget : kBoundBudget);
  if (!evidence && is_exact) no_continuation();
  if (evidence) take_evidence(task, evidence, space.credit().execution, is_exact);
}

void Ledger::take_evidence(Task& task, const std::shared_ptr<const Evidence>& evidence, Method method,
                           bool is_exact) {
  const Property& property = *task.property;
  const Trace& shown = evidence->trace();
  const bool is_least = property.question.is_least;
  const auto passes = [&](Value figure) { return is_least ? shown.figure < figure : shown.figure > figure; };
  const bool is_finite_run = property.is_bound() && !shown.loop;
  POPCHECK_ASSERT(!is_finite_run || !task.proved || !passes(*task.proved));
  const bool is_better = is_finite_run && (!task.attained || passes(*task.attained));
  if (is_better && !is_exact) task.attained = shown.figure;
  if (property.is_bound() && shown.loop) task.infinite = true;
  if (shown.claim != Claim::Bound)
    settle(task, {.holds = shown.claim == Claim::Witness, .method = method, .is_final = is_exact});
  if (!is_exact && !is_better && shown.claim == Claim::Bound) return;
  task.evidence = evidence;
  if (property.question.limit == nullptr || is_least || shown.sequel || shown.claim != Claim::Violation)
    return;
  if (std::optional<Trace> shorter = just_over_the_limit(*evidence)) {
    const Purpose same{&property, shown.arguments, shown.claim, shown.figure};
    if (auto cut = try_to_finish(protocol_, std::move(*shorter), same)) task.evidence = std::move(cut);
  }
}

bool Ledger::take_run(Task& task, Trace trace, Method method) {
  const auto evidence = finish_run(protocol_, *task.property, task.arguments, std::move(trace));
  if (evidence) take_evidence(task, evidence, method, false);
  return evidence != nullptr;
}

void Ledger::take_end(Task& task, std::optional<Value> end, Method method) {
  const bool is_news = task.proved != end || !end;
  task.proved = end;
  task.infinite = !end;
  if (end == 0 && !task.property->question.is_least) task.attained = 0;
  if (end && breaks_limit(protocol_, *task.property, task.arguments, *end)) return;
  settle(task, {.holds = true, .method = method});
  if (is_news) task.decision->method = method;
}

void Ledger::decide(Task& task, Task::Decision decision, std::shared_ptr<const Evidence> evidence) {
  const bool wants_witness = task.property->needs_witness();
  POPCHECK_ASSERT(!task.property->is_bound() && (evidence != nullptr) == (decision.holds == wants_witness));
  POPCHECK_ASSERT(!evidence || evidence->trace().property == task.property->name);
  settle(task, decision);
  task.evidence = std::move(evidence);
}

void Ledger::note(const std::string& attempt) {
  for (Task& task : tasks_) {
    if (!task.decision) add_once(task.attempts, attempt);
  }
}

std::vector<PropertyResult> Ledger::results(std::string_view advice) const {
  const Verdict errors = tasks_.back().verdict();
  const bool has_execution = std::ranges::none_of(
      tasks_, [](const Task& task) { return task.is_of_assumptions() && !task.decision; });
  std::vector<PropertyResult> results;
  for (const std::vector<const Task*>& own : by_property()) {
    const Task& task = spokesman(own);
    const Property& property = *task.property;
    PropertyResult& result = results.emplace_back(PropertyResult{
        .name = property.name, .form = property.form, .verdict = task.verdict(), .evidence = task.evidence});
    if (task.decision) result.engine = task.decision->method.engine;
    result.how = task.decision ? std::string(task.decision->method.how)
                               : join(task.attempts, "; ") +
                                     (task.in_smaller.empty() ? std::string(advice) : "; " + task.in_smaller);
    result.is_vacuous = std::ranges::all_of(own, &Task::vacuous);
    if (property.is_bound()) result.bound = combined_bound(own);
    result.by_configurations = errors == Verdict::Holds && std::ranges::all_of(own, [](const Task* one) {
                                 return one->by_configurations && one->verdict() == Verdict::Holds;
                               });

    // A step with an error has no successor, so all that lies beyond it is unexplored.
    if (errors != Verdict::Holds && !property.is_built_in() && task.verdict() != Verdict::Violated) {
      if (task.decision || errors == Verdict::Violated)
        result.how = errors == Verdict::Violated ? "nothing holds while a step has an error; see no_errors"
                                                 : "nothing holds until no_errors does";
      result.verdict = Verdict::Inconclusive;
      result.evidence = nullptr;
      if (result.bound) result.bound = Bound();
    } else if (!has_execution && !property.is_built_in() && task.verdict() == Verdict::Holds &&
               !task.evidence) {
      result = {.name = property.name,
                .form = property.form,
                .how = "no execution breaks it, but none has been found that satisfies the assumptions",
                .bound = result.bound ? std::optional(Bound()) : std::nullopt};
    }
  }
  return results;
}

std::vector<Warning> Ledger::warnings(std::string_view scope) const {
  std::vector<Warning> warnings;
  for (const std::vector<const Task*>& own : by_property()) {
    const Property& property = *own.front()->property;
    const auto warn = [&](const Location& at, bool is_whole) {
      if (!scope.empty() && property.is_bound() && is_whole) return;  // its figure from any start says more
      const std::string when = scope.empty() ? "is never true" : fmt::format("stays false {}", scope);
      warnings.push_back({at, fmt::format("{} '{}' {}, so {} says nothing{}",
                                          is_whole ? "the condition of" : "this condition in", property.name,
                                          when, is_whole ? "the property" : "that part of the property",
                                          scope.empty() ? "" : " of that time")});
    };
    if (std::ranges::all_of(own, &Task::vacuous)) {
      warn(property.formula ? property.formula->at
                            : (property.state != nullptr ? property.state_at : property.step_at),
           true);
    } else if (!is_violated(&property)) {
      for (const Premise* premise : own.front()->unmet) warn(premise->at, premise->is_whole);
    }
    if (const Task& task = spokesman(own); task.evidence && task.verdict() == Verdict::Violated)
      append(warnings, task.evidence->warnings());
  }
  return warnings;
}

}  // namespace popcheck
