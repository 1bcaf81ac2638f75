#include "check/stabilization_time.hpp"

#include <algorithm>

#include "analysis/stabilization.hpp"
#include "check/exact_space.hpp"
#include "protocol/universe.hpp"
#include "support/limits.hpp"

namespace popcheck {

void require_measurable(const CheckOptions& options, const std::vector<const Property*>& selected) {
  if (!options.stabilization_time) return;
  if (options.start != Start::Any) throw InputError("--stabilization-time needs '--start any'");
  if (std::ranges::none_of(selected, [](const Property* property) { return stabilizes(*property); }))
    throw InputError("--stabilization-time needs an 'always', 'eventually always' or 'every step' property");
}

StabilizationTime measure_stabilization(Protocol& protocol, const Ledger& ledger, const CheckResult& result) {
  StabilizationTime time;
  std::vector<const Property*> properties;
  for (const PropertyResult& found : result.properties) {
    if (found.property == nullptr) continue;
    (stabilizes(*found.property) ? time.about : time.left_out).push_back(found.name);
    if (!stabilizes(*found.property)) continue;
    properties.push_back(found.property);
    // A fair loop can put a violation off for as long as one likes.
    time.settled |= found.verdict == Verdict::Violated;
  }
  if (result.properties.back().verdict != Verdict::Holds) {
    time.settled = false;
    time.obstacle = result.properties.back().verdict == Verdict::Violated ? "no_errors does not hold"
                                                                          : result.properties.back().how;
  }
  if (time.settled || !time.obstacle.empty()) return time;
  const std::optional<std::string> obstacle = limits::attempt([&] {
    const std::unique_ptr<Space> space = exact_space(protocol, AgeAutomaton::rows_that_fit());
    space->explore(Universe(protocol).all(), nullptr);
    limits::begin_phase("measuring the stabilization time");
    const Stabilization found = stabilization_time(*space, properties);
    time.settled = true;
    time.counted = found.counted.figure;
    time.total = found.total;
    if (std::optional<Trace> trace = found.counted.trace ? found.counted.trace(0) : std::nullopt)
      time.evidence = ledger.accept(std::move(*trace));
  });
  time.obstacle = obstacle.value_or("");
  return time;
}

}  // namespace popcheck
