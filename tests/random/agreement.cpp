#include "agreement.hpp"

#include <fmt/format.h>

#include "harness.hpp"

namespace popcheck::testing {

void compare_soundly(const std::vector<PropertyResult>& results, const Reference& reference,
                     const std::string& who) {
  for (const PropertyResult& result : results) {
    const Certainty& truth = reference.properties.at(result.name);
    const std::string what = fmt::format("{} on {}", who, result.name);
    expect(result.verdict != Verdict::Holds || (truth.holds && !reference.has_errors),
           what + " wrongly holds");
    expect(result.verdict != Verdict::Violated || !truth.holds, what + " is wrongly violated");
    const bool is_reachable = result.form == Form::Reachable;
    expect(
        result.verdict != (is_reachable ? Verdict::Holds : Verdict::Violated) || result.evidence != nullptr,
        what + " has no trace");
    if (!result.bound) continue;
    const Bound& bound = *result.bound;
    expect(!bound.infinite || !truth.figure, what + " is wrongly infinite");
    expect(!bound.upper || (truth.figure && *truth.figure <= *bound.upper),
           what + " has too low an upper end");
    expect(!bound.lower || !truth.figure || *bound.lower <= *truth.figure,
           what + " has too high a lower end");
  }
}

void compare_exactly(const CheckResult& result, const Reference& reference, const std::string& who) {
  compare_soundly(result.properties, reference, who);
  const bool from_any = result.system.start == Start::Any;
  expect(result.properties.back().verdict == (reference.has_errors ? Verdict::Violated : Verdict::Holds),
         who + " on no_errors");
  if (from_any)
    expect(result.covered->decimal() == std::to_string(reference.covered), who + " on what is covered");
  if (from_any && reference.has_errors) return;
  expect(
      result.configurations && result.configurations->decimal() == std::to_string(reference.configurations),
      who + " on configurations");
  expect(result.states->decimal() == std::to_string(reference.states), who + " on states");
  for (const PropertyResult& property : result.properties) {
    const Certainty& truth = reference.properties.at(property.name);
    if (truth.holds && reference.has_errors) continue;
    const std::string what = fmt::format("{} on {}", who, property.name);
    expect(property.verdict == (truth.holds ? Verdict::Holds : Verdict::Violated),
           what + ": " + property.how);
    if (property.bound)
      expect(property.bound->exact() == truth.figure && property.bound->infinite == !truth.figure,
             what + "'s bound");
    if (truth.figure > 0)
      expect(property.evidence && property.evidence->trace().figure == truth.figure,
             what + "'s attaining run");
    if (truth.shortest && !from_any)
      expect(property.evidence->trace().steps.size() == *truth.shortest, what + "'s trace length");
  }
  if (const std::optional<StabilizationTime>& time = result.stabilization) {
    expect(time->settled && time->counted == reference.stabilization_time, who + " on stabilization time");
    expect(!time->counted || time->total == reference.stabilization_total,
           who + " on total stabilization time");
    expect(time->counted.value_or(0) == 0 ||
               (time->evidence && time->evidence->trace().figure + 1 >= *time->counted),
           who + " on the slowest run");
  }
}

}  // namespace popcheck::testing
