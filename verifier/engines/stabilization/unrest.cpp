#include "engines/stabilization/unrest.hpp"

#include "engines/space/finish.hpp"
#include "engines/space/route.hpp"

namespace popcheck {
namespace {

// The stabilization time in an engine's space. This suits any model, and uses its symmetry.

// The last counted meeting may itself start in a violation, or come before one; or it may be an alternative
// to the way there, and then the trace has one meeting less.
std::optional<Trace> trace_along(Space& space, const Set& region, std::vector<Leg> legs,
                                 const SharedSteps& counted, const SharedSteps& breaking) {
  if (!legs.back().within.empty()) {
    legs.back().cross = breaking;
  } else {
    legs.pop_back();
    Leg& last = legs.back();
    last.within = space.reach(last.entry, region, nullptr);  // the way there may leave the longest runs
    const SharedSteps both =
        select_steps(space, last.within, [=](Stepper& stepper, auto before, const Step& step, auto next) {
          return counted->test(stepper, before, step, next) && breaking->test(stepper, before, step, next);
        });
    last.cross = both->any() ? both : breaking;
  }
  return follow(space, {legs, {}, {}}, 0);
}

}  // namespace

Unrest::Unrest(std::vector<const Property*> properties) : properties_(std::move(properties)) {
  for (const Property* property : properties_) {
    if (!stabilizes(*property)) {
      legitimate_ = {property, property->question.goal, {}};
    } else if (property->is_invariant()) {
      (property->question.on_steps ? on_steps_ : on_states_)
          .push_back({property, property->question.condition, {}});
    } else {
      for (std::vector<Value>& arguments : all_arguments(property->parameters))
        on_states_.push_back({property, property->question.lasting, arguments});
    }
  }
  if (legitimate_) on_states_.push_back(*legitimate_);
}

bool Unrest::is_in(Stepper& stepper, ConfigurationView configuration) const {
  return std::ranges::any_of(on_states_,
                             [&](const Condition& one) { return !stepper.holds(one, configuration); });
}

bool Unrest::is_of(Stepper& stepper, ConfigurationView before, const Step& step,
                   ConfigurationView after) const {
  return std::ranges::any_of(on_steps_,
                             [&](const Condition& one) { return !stepper.holds(one, before, step, after); });
}

std::shared_ptr<const Evidence> Unrest::evidence(Protocol& protocol, Trace trace) const {
  Purpose purpose{.claim = Claim::Stabilization};
  trace.start = Start::Any;
  const std::size_t end = trace.steps.size();
  for (const Property* property : properties_) {
    if (auto arguments =
            failing_arguments(protocol, *property, trace, property->question.on_steps ? end : end - 1)) {
      purpose.property = property;
      purpose.arguments = std::move(*arguments);
      break;
    }
  }
  for (std::size_t i = 0; i < end; ++i)
    purpose.figure +=
        is_counted(protocol.stepper(), protocol.intern(trace.at(i)), trace.steps[i].step) ? 1 : 0;
  POPCHECK_ASSERT(purpose.property != nullptr);
  return try_to_finish(protocol, std::move(trace), purpose);
}

// The longest run among the states from which there can still be unrest.
Slowest slowest_in(Space& space, const Unrest& unrest) {
  const Set& all = space.reached();
  const SharedSteps breaking =
      select_steps(space, all, [&](Stepper& stepper, auto before, const Step& step, auto after) {
        return !after.empty() &&
               (unrest.is_in(stepper, before) || unrest.is_of(stepper, before, step, after));
      });
  Set region;
  if (unrest.legitimate()) {
    const Bits legitimate = space.where(all, *unrest.legitimate());
    region = space.reach(space.initial().without(legitimate), all.without(legitimate), nullptr);
  } else {
    region = space.coreach(space.preimage(nullptr, all, breaking->mask), all);
  }
  const SharedSteps meetings =
      select_steps(space, region, [](Stepper&, auto, const Step& step, auto) { return step.is_meeting(); });
  const SharedSteps counted =
      select_steps(space, region, [](Stepper& stepper, auto before, const Step& step, auto) {
        return is_counted(stepper, before, step);
      });
  const Runs runs = longest_run(space, region, counted, kAllLegs);
  Slowest result{.counted = runs.figure};
  if (!runs.figure) return result;
  result.total =
      counted->mask == meetings->mask ? runs.figure : longest_run(space, region, meetings, 0).figure;
  if (runs.figure > 0) result.trace = trace_along(space, region, runs.legs, counted, breaking);
  return result;
}

}  // namespace popcheck
