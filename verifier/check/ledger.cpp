#include "check/ledger.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

// States that the guided search may expand: for a verdict, and for the other end of a bound that already
// holds.
constexpr std::size_t kVerdictBudget = 60'000;
constexpr std::size_t kBoundBudget = 15'000;

// Of each class, agents are taken in their order, so that one choice stands for its orbit.
bool is_representative(const Symmetry& symmetry, const std::vector<int>& agents) {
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
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

void settle(Task& task, Verdict verdict, Precision precision, bool by_execution) {
  if (task.verdict != Verdict::Inconclusive && task.verdict != verdict) {
    throw std::logic_error("two methods disagree about " +
                           (task.property != nullptr ? task.property->name : std::string(kNoErrors)));
  }
  if (task.verdict == verdict && precision != Precision::Exact) return;
  task.verdict = verdict;
  if (precision == Precision::Exact) {
    task.engine = "exact";
    task.how = "by the exact engine";
  } else if (!by_execution) {
    task.engine = "envelope";
    task.how = "proved by the envelope";
  } else {
    task.engine = "search";
    task.how = precision == Precision::Over ? "by a search guided by the envelope"
                                            : "by a search of some executions";
  }
}

// The tasks' figures as one: the greatest, or for `at least` the least.
Bound combined_bound(const std::vector<const Task*>& tasks) {
  const bool is_least = tasks[0]->property->form == Form::AtLeast;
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

// The task that speaks for its property: the worst verdict, and among those the most telling execution.
const Task& spokesman(const std::vector<const Task*>& tasks) {
  return *std::ranges::max(tasks, {}, [](const Task* task) {
    const bool is_least = task->property != nullptr && task->property->form == Form::AtLeast;
    const Value figure = task->attained.value_or(0);
    const std::size_t length = task->evidence ? task->evidence->trace().steps.size() : 0;
    return std::tuple(task->verdict, task->evidence != nullptr, task->infinite, is_least ? -figure : figure,
                      ~length);
  });
}

}  // namespace

Ledger::Ledger(Protocol& protocol, const std::vector<const Property*>& properties, bool attain_bounds)
    : protocol_(protocol), attain_bounds_(attain_bounds) {
  for (const Property* property : properties) {
    const std::size_t before = tasks_.size();
    for (const std::vector<Value>& arguments :
         all_arguments(property->is_invariant() ? std::vector<Parameter>() : property->parameters)) {
      std::vector<int> agents;
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (property->parameters[i].binding.type->kind == Type::Kind::Agent)
          agents.push_back(static_cast<int>(arguments[i]));
      }
      if (!is_representative(protocol.symmetry(), agents)) continue;
      std::ranges::sort(agents);
      agents.erase(std::unique(agents.begin(), agents.end()), agents.end());
      tasks_.push_back({property, arguments, agents});
    }
    if (tasks_.size() > before) continue;
    Task& none = tasks_.emplace_back(Task{property});  // an argument has an empty range
    settle(none, Verdict::Holds, Precision::Exact, false);
    none.exact = none.vacuous = true;
  }
  tasks_.emplace_back();
}

bool Ledger::is_violated(const Property* property) const {
  return std::ranges::any_of(tasks_, [&](const Task& task) {
    return task.property == property && task.verdict == Verdict::Violated;
  });
}

bool Ledger::is_open(const Task& task) const {
  return task.verdict == Verdict::Inconclusive && !is_violated(task.property);
}

bool Ledger::any_open() const {
  return std::ranges::any_of(tasks_, [&](const Task& task) { return is_open(task); });
}

bool Ledger::all_violated() const {
  return tasks_.size() > 1 && std::ranges::all_of(tasks_, [&](const Task& task) {
           return task.property == nullptr || is_violated(task.property);
         });
}

std::shared_ptr<const Evidence> Ledger::accept(Trace trace) const {
  const std::string name = trace.property;
  try {
    return Evidence::replay(protocol_.shared_model(), std::move(trace));
  } catch (const Rejection& rejection) {
    throw std::logic_error(fmt::format("replay rejects the trace for '{}' at {}", name, rejection.what()));
  }
}

void Ledger::consult(Task& task, Space& space) {
  if (task.exact) return;
  try {
    if (const auto obstacle = limits::attempt([&] { take_up(task, space); }))
      add_once(task.attempts, *obstacle);
  } catch (const ConditionError&) {
    if (space.precision() != Precision::Over) throw;
    add_once(task.attempts, "it has a run-time error somewhere in the envelope");
  }
}

void Ledger::take_up(Task& task, Space& space) {
  const Precision precision = space.precision();
  const bool is_exact = precision == Precision::Exact;
  const bool is_bound = task.property != nullptr && task.property->is_bound();
  const bool wants_witness = task.property != nullptr && task.property->form == Form::Reachable;
  const bool attains = is_bound && (attain_bounds_ || !is_exact);
  limits::begin_phase("deciding the properties");
  const Finding finding =
      task.property != nullptr ? examine(space, *task.property, task.arguments, attains) : find_fault(space);

  if (precision != Precision::Under) {
    task.vacuous = finding.vacuous;
    if (is_bound && (finding.figure || is_exact)) task.proved = finding.figure;
    if (is_bound && !finding.figure && (is_exact || task.property->form == Form::AtLeast))
      task.infinite = true;
    if (is_bound && (is_exact || (finding.figure == 0 && task.property->form != Form::AtLeast)))
      task.attained = finding.figure;
    if (!finding.found) settle(task, wants_witness ? Verdict::Violated : Verdict::Holds, precision, false);
  }
  if (precision != Precision::Under && task.property != nullptr && task.verdict == Verdict::Holds &&
      !wants_witness)
    task.unmet = unmet_premises(space, *task.property);
  if (precision == Precision::Over && finding.found) {
    add_once(task.attempts, wants_witness ? "the envelope cannot prove that something is reached"
                                          : "the envelope suspects a violation");
  }

  const bool improves = attains && finding.figure && (is_exact || finding.figure != task.attained);
  if ((finding.found || improves) && finding.trace) {
    limits::begin_phase("making a trace");
    std::optional<Trace> trace = finding.trace(finding.found ? kVerdictBudget : kBoundBudget);
    if (!trace && is_exact) throw LimitReached("no way was found for the schedule to go on after the trace");
    if (!trace) return;
    std::shared_ptr<const Evidence> evidence = accept(std::move(*trace));
    const Trace& shown = evidence->trace();
    const bool is_finite_run = is_bound && !shown.loop;
    const bool is_better = is_finite_run && (!task.attained || (task.property->form == Form::AtLeast
                                                                    ? shown.figure < *task.attained
                                                                    : shown.figure > *task.attained));
    if (is_better && !is_exact) task.attained = shown.figure;
    if (is_bound && shown.loop) task.infinite = true;
    if (shown.claim != Claim::Bound)
      settle(task, wants_witness ? Verdict::Holds : Verdict::Violated, precision, true);
    if (is_exact || is_better || shown.claim != Claim::Bound) task.evidence = std::move(evidence);
  }
  task.exact = is_exact;
}

void Ledger::adopt(const PropertyResult& found) {
  const auto task = std::ranges::find(tasks_, found.property, &Task::property);
  if (found.verdict != Verdict::Violated || !is_open(*task)) return;
  settle(*task, Verdict::Violated, Precision::Under, true);
  task->how = found.how;
  task->evidence = found.evidence;
}

void Ledger::note(const std::string& attempt) {
  for (Task& task : tasks_) {
    if (task.verdict == Verdict::Inconclusive) add_once(task.attempts, attempt);
  }
}

std::vector<PropertyResult> Ledger::results(const std::string& advice) const {
  const Verdict errors = tasks_.back().verdict;
  std::vector<PropertyResult> results;
  for (auto next = tasks_.begin(); next != tasks_.end();) {
    const Property* property = next->property;
    std::vector<const Task*> own;
    for (; next != tasks_.end() && next->property == property; ++next) own.push_back(&*next);
    const Task& task = spokesman(own);
    PropertyResult& result = results.emplace_back(
        PropertyResult{property != nullptr ? property->name : std::string(kNoErrors), property, task.verdict,
                       task.engine, task.how, std::nullopt, task.evidence});
    if (property != nullptr && property->is_bound()) result.bound = combined_bound(own);
    if (task.verdict == Verdict::Inconclusive) result.how = join(task.attempts, "; ") + advice;
    // A step with an error has no successor, so all that lies beyond it is unexplored.
    if (errors != Verdict::Holds && property != nullptr && task.verdict != Verdict::Violated) {
      if (task.verdict == Verdict::Holds || errors == Verdict::Violated) {
        result.how = errors == Verdict::Violated ? "nothing holds while a step has an error; see no_errors"
                                                 : "nothing holds until no_errors does";
      }
      result.verdict = Verdict::Inconclusive;
      result.evidence = nullptr;
      if (result.bound) result.bound = Bound();
    }
  }
  return results;
}

std::vector<Warning> Ledger::warnings() const {
  std::vector<Warning> warnings;
  for (auto next = tasks_.begin(); next->property != nullptr;) {
    const Property& property = *next->property;
    std::vector<const Task*> own;
    for (; next->property == &property; ++next) own.push_back(&*next);
    const auto warn = [&](const Location& at, bool is_whole) {
      warnings.push_back(
          {at,
           fmt::format(
               fmt::runtime(
                   is_whole
                       ? "the condition of '{}' is never true, so the property says nothing"
                       : "this condition in '{}' is never true, so that part of the property says nothing"),
               property.name)});
    };
    if (std::ranges::all_of(own, &Task::vacuous)) {
      warn(property.state != nullptr ? property.state_at : property.step_at, true);
    } else if (!is_violated(&property)) {
      for (const Premise* premise : own.front()->unmet) warn(premise->at, premise->is_whole);
    }
    if (const Task& task = spokesman(own); task.evidence && task.verdict == Verdict::Violated)
      std::ranges::copy(task.evidence->warnings(), std::back_inserter(warnings));
  }
  return warnings;
}

}  // namespace popcheck
