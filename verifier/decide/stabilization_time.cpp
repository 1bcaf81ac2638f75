#include "decide/stabilization_time.hpp"

#include <algorithm>

#include "analysis/stabilization.hpp"
#include "decide/exact_space.hpp"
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
    const Property* property = protocol.model().find_property(found.name);
    if (property->is_built_in()) continue;
    (stabilizes(*property) ? time.about : time.left_out).push_back(found.name);
    if (!stabilizes(*property)) continue;
    properties.push_back(property);
    // A fair loop can put a violation off for as long as one likes.
    time.settled |= found.verdict == Verdict::Violated;
  }
  if (result.properties.back().verdict != Verdict::Holds) {
    time.settled = false;
    time.obstacle = result.properties.back().verdict == Verdict::Violated ? "no_errors does not hold"
                                                                          : result.properties.back().how;
  }
  if (time.settled || !time.obstacle.empty()) return time;
  const std::optional<GaveUp> obstacle = limits::attempt([&] {
    const std::unique_ptr<Space> space = exact_space(protocol, AgeAutomaton::kMaxRows);
    space->explore(Universe(protocol).all(), nullptr);
    limits::begin_phase("measuring the stabilization time");
    const Stabilization found = stabilization_time(*space, properties);
    time.settled = true;
    time.counted = found.counted.figure;
    time.total = found.total;
    if (std::optional<Trace> trace = found.counted.trace ? found.counted.trace(0) : std::nullopt)
      time.evidence = ledger.accept(std::move(*trace));
  });
  if (obstacle) time.obstacle = obstacle->what();
  return time;
}

}  // namespace popcheck
