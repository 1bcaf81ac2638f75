#include "engines/stabilization/unrest.hpp"

#include "engines/space/finish.hpp"

namespace popcheck {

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

}  // namespace popcheck
