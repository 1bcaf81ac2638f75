#include "engines/space/finish.hpp"

#include "engines/space/path.hpp"
#include "system/protocol/combinations.hpp"
#include "system/schedule/periodic.hpp"

namespace popcheck {

std::shared_ptr<const Evidence> try_to_finish(Protocol& protocol, Trace trace, const Purpose& purpose) {
  const Property* property = purpose.property;
  const std::string name = property != nullptr ? property->name : "";
  trace.property = name;
  trace.claim =
      property == nullptr ? Claim::Run : (property->needs_witness() ? Claim::Witness : purpose.claim);
  trace.figure = purpose.figure;
  trace.arguments = purpose.arguments;
  if (trace.claim == Claim::Violation && property->is_invariant())
    trace.arguments =
        failing_arguments(protocol, *property, trace, trace.steps.size()).value_or(trace.arguments);
  trace.fairness = protocol.fairness();
  if (protocol.model().convergence != nullptr)
    trace.start = Start::Any;  // a legitimate start is one of those

  const bool ends_fairly = trace.loop && (property == nullptr || !property->is_bound());
  if (protocol.has_ages() && !ends_fairly && !trace.continuation) {
    trace.continuation = continue_from(protocol.topology(), ages_after(protocol.topology(), trace));
    if (!trace.continuation) return nullptr;
  }
  try {
    return Evidence::replay(protocol.shared_model(), std::move(trace), search_for_start);
  } catch (const Rejection& rejection) {
    throw BadTrace(name, rejection);
  }
}

std::shared_ptr<const Evidence> finish_trace(Protocol& protocol, Trace trace, const Purpose& purpose) {
  std::shared_ptr<const Evidence> evidence = try_to_finish(protocol, std::move(trace), purpose);
  if (!evidence) no_continuation();
  return evidence;
}

void no_continuation() {
  throw GaveUp(Cause::TooLarge, "no way was found for the schedule to go on after the trace");
}

std::optional<std::vector<Value>> failing_arguments(Protocol& protocol, const Property& property,
                                                    const Trace& trace, std::size_t taken) {
  const bool on_step = property.question.on_steps;
  if (on_step && taken == 0) return std::nullopt;
  const std::vector<const Value*> before = view_of(trace.at(on_step ? taken - 1 : taken));
  const std::vector<const Value*> after = view_of(trace.at(taken));
  const Scene scene{before.data(), after.data(), on_step ? trace.steps[taken - 1].step : Step(),
                    on_step && trace.at(taken - 1) != trace.at(taken)};
  for (const std::vector<Value>& arguments : all_arguments(property.parameters)) {
    const Node& code = on_step ? *property.step : *property.state;
    if (protocol.stepper().semantics().evaluate(code, scene, property.parameters, arguments) == 0)
      return arguments;
  }
  return std::nullopt;
}

}  // namespace popcheck
