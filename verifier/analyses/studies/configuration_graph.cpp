#include "analyses/studies/configuration_graph.hpp"

#include <mutex>

#include "check/case.hpp"
#include "support/text.hpp"
#include "system/protocol/universe.hpp"

namespace popcheck {
namespace {

Starts seeds_of_core(Protocol& protocol) {
  Universe universe(protocol);
  if (universe.survey())
    throw GaveUp(Cause::NotApplicable, "there is no core while a step has an error; see no_errors");
  return universe.seeds();
}

}  // namespace

ConfigurationGraph configuration_graph(const std::shared_ptr<const Model>& model,
                                       const CheckOptions& options) {
  constexpr std::size_t kMaxDrawn = 5000;
  constexpr std::size_t kMaxTransient = 1'000'000;
  constexpr double kMaxRows = 1e6;
  const bool from_any = options.start == Start::Any;
  const auto require_few = [](bool are_few) {
    if (are_few) return;
    throw GaveUp(Cause::TooLarge, "it has more than {} configurations; use fewer agents",
                 with_commas(kMaxDrawn));
  };
  Protocol protocol(model, options.fairness, false);
  const std::unique_ptr<Space> space = exact_space(protocol, kMaxRows);
  require_few(space->explore(from_any ? seeds_of_core(protocol) : clean_starts(protocol))
                  .run((from_any ? kMaxTransient : kMaxDrawn) + 1));
  if (from_any) space->keep_core();
  require_few(space->reached().nodes.count() <= kMaxDrawn);

  ConfigurationGraph graph;
  const Starts all = space->configurations(space->reached());
  for (std::size_t i = 0; i < all.size(); ++i) graph.configurations.push_back(protocol.snapshot(all[i]));
  std::ranges::sort(graph.configurations);
  const auto number = [&](ConfigurationView agents) {
    return static_cast<std::size_t>(
        std::ranges::lower_bound(graph.configurations, protocol.snapshot(agents)) -
        graph.configurations.begin());
  };
  const Starts initial = from_any ? Starts(1) : space->configurations(space->initial());
  for (std::size_t i = 0; i < initial.size(); ++i) graph.initial.insert(number(initial[i]));
  std::mutex mutex;
  space->steps_where(
      space->reached(), [&](Stepper&, ConfigurationView before, const Step& step, ConfigurationView after) {
        const std::scoped_lock lock(mutex);
        if (!after.empty() && !std::ranges::equal(before, after))
          graph.steps.emplace(number(before), number(after), step.action, step.first, step.second);
        return false;
      });
  return graph;
}

}  // namespace popcheck
