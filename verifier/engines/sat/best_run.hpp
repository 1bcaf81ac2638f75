// The best run under cover times, by a SAT solver. It suits few configurations, however many ages there are.
#pragma once

#include "engines/sat/run_graph.hpp"
#include "kernel/trace.hpp"

namespace popcheck::sat {

/// What has been found so far, in counted steps.
struct Range {
  std::optional<Value> proved;  // the end that no run passes
  std::optional<Value> attained;
  bool has_no_run = false;
};

/// Takes an execution that ends with a run. Returns false if it finds no way for the schedule to go on.
using Witness = FunctionRef<bool(Trace)>;

/// Narrows the range until it is closed. If it throws GaveUp, the range is still right.
void find_best_run(Protocol& protocol, const RunGraph& graph, Range& range, Witness witness);

}  // namespace popcheck::sat
