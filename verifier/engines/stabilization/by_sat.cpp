// The stabilization time where configurations are few and ages too many, as the best run of a graph.
#include "engines/sat/best_run.hpp"
#include "engines/stabilization/unrest.hpp"
#include "system/schedule/periodic.hpp"

namespace popcheck {
namespace {

// A meeting counts if it starts where there can still be unrest, even if the way there takes another. So it
// is scored as soon as it could start, and a vertex's bit says that this has been done.
sat::RunGraph ways_to_unrest(Stepper& stepper, const sat::Configurations& all, const Unrest& unrest,
                             bool counts_all) {
  using sat::RunGraph;
  RunGraph graph(all);
  for (std::uint32_t from = 0; from < all.size(); ++from) {
    const ConfigurationView before = all.numbers[from];
    const bool is_bad = unrest.is_in(stepper, before);
    if (unrest.legitimate() && !is_bad) continue;
    const bool counts = counts_all || !stepper.fair_action_enabled(before);
    if (from < all.initial) graph.starts.push_back(RunGraph::vertex(from, false));
    for (const auto& [step, to] : all.arcs[from]) {
      const bool breaks = is_bad || unrest.is_of(stepper, before, step, all.numbers[to]);
      for (const bool is_scored : {false, true}) {
        const int score = counts && !is_scored ? 1 : 0;
        std::vector<RunGraph::Arc>& arcs = graph.arcs[RunGraph::vertex(from, is_scored)];
        arcs.push_back({step, to, RunGraph::vertex(to, counts ? !step.is_meeting() : is_scored), score});
        if (breaks) arcs.push_back({step, to, RunGraph::kEnd, score});
      }
    }
  }
  graph.trim();
  return graph;
}

}  // namespace

Slowest slowest_by_sat(Protocol& protocol, Universe& universe, const Unrest& unrest,
                       FunctionRef<bool(Trace)> witness) {
  sat::Configurations::require_few(protocol, universe.size().approximate());
  const sat::Configurations all(protocol, universe.all(), {});
  const std::vector<Pair> period = examine(protocol.topology()).period;
  const auto figure = [&](bool counts_all, sat::Witness take) {
    const sat::RunGraph graph = ways_to_unrest(protocol.stepper(), all, unrest, counts_all);
    sat::Range range;
    if (!counts_all || !graph.has_endless_run(period)) find_best_run(protocol, graph, range, take);
    return range.proved;
  };
  Slowest slowest{.counted = figure(false, witness)};
  const auto goes_on = [&](Trace trace) { return unrest.evidence(protocol, std::move(trace)) != nullptr; };
  slowest.total = fair_actions(protocol.model()).empty() ? slowest.counted : figure(true, goes_on);
  return slowest;
}

}  // namespace popcheck
