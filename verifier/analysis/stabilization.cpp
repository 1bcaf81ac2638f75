#include "analysis/stabilization.hpp"

#include <algorithm>

#include "analysis/runs.hpp"

namespace popcheck {
namespace {

// Whether one of the properties is false in the configuration that a step starts in, or of the step.
StepTest breaks_any(const std::vector<const Property*>& properties) {
  std::vector<Condition> conditions;
  for (const Property* property : properties) {
    if (property->is_invariant()) {
      conditions.push_back({property, property->for_all, {}});
      continue;
    }
    for (std::vector<Value>& arguments : all_arguments(property->parameters))
      conditions.push_back({property, property->state, arguments});
  }
  return [conditions](Stepper& stepper, auto before, const Step& step, auto after) {
    return !after.empty() && std::ranges::any_of(conditions, [&](const Condition& condition) {
      return condition.property->form == Form::EveryStep ? !stepper.holds(condition, before, step, after)
                                                         : !stepper.holds(condition, before);
    });
  };
}

// Names a property that the trace's last step breaks, and counts the meetings up to there.
void describe_stabilization(Protocol& protocol, const std::vector<const Property*>& properties,
                            Trace& trace) {
  trace.claim = Claim::Stabilization;
  trace.start = Start::Any;
  const std::size_t end = trace.steps.size();
  for (const Property* property : properties) {
    if (auto arguments = failing_arguments(protocol, *property, trace,
                                           property->form == Form::EveryStep ? end : end - 1)) {
      trace.property = property->name;
      trace.arguments = std::move(*arguments);
      break;
    }
  }
  for (std::size_t i = 0; i < end; ++i) {
    const Configuration agents = protocol.intern(trace.at(i));
    if (trace.steps[i].step.is_meeting() && !protocol.stepper().fair_action_enabled(agents)) ++trace.figure;
  }
}

}  // namespace

// The longest run among the states from which a violation can still be reached.
Stabilization stabilization_time(Space& space, const std::vector<const Property*>& properties) {
  const SharedSteps breaking = select_steps(space, space.reached(), breaks_any(properties));
  const Set region = space.coreach(space.preimage(nullptr, space.reached(), breaking->mask), space.reached());
  const SharedSteps meetings =
      select_steps(space, region, [](Stepper&, auto, const Step& step, auto) { return step.is_meeting(); });
  const SharedSteps counted =
      select_steps(space, region, [](Stepper& stepper, auto before, const Step& step, auto) {
        return step.is_meeting() && !stepper.fair_action_enabled(before);
      });
  const auto runs = std::make_shared<Runs>(longest_run(space, region, counted, true));
  Stabilization result;
  result.counted.figure = runs->figure;
  if (!runs->figure) return result;
  result.total =
      counted->mask == meetings->mask ? runs->figure : longest_run(space, region, meetings, false).figure;
  if (runs->figure == 0) return result;

  // The last counted meeting may itself start in a violation, or come before one; or it may be an alternative
  // to the way there, and then the trace has one meeting less.
  result.counted.trace = [=, &space](std::size_t budget) {
    std::vector<Leg> legs = runs->legs;
    const Leg after = legs.back();
    legs.pop_back();
    const SharedSteps both = select_steps(
        space, legs.back().within, [=](Stepper& stepper, auto before, const Step& step, auto next) {
          return counted->test(stepper, before, step, next) && breaking->test(stepper, before, step, next);
        });
    if (!after.within.empty()) {
      legs.push_back({after.entry, after.within, nullptr, breaking});
    } else {
      legs.back().cross = both->any() ? both : breaking;
    }
    std::optional<Trace> trace = follow(space, {legs, {}, {}}, budget);
    if (trace) describe_stabilization(space.protocol(), properties, *trace);
    return trace;
  };
  return result;
}

}  // namespace popcheck
