// One seeded random run. It can refute an invariant, and proves nothing.
#pragma once

#include "decide/check.hpp"

namespace popcheck {

struct SimulationOptions {
  std::uint64_t seed = 1;
  std::uint64_t steps = 0;
  bool keep_run = false;  // whether the run itself is wanted as a trace
};

struct Simulation {
  CheckResult result;  // nothing in it holds
  std::uint64_t steps = 0;
  std::shared_ptr<const Evidence> run;  // if it was asked for; a long one is cut short, and a note says so
};

Simulation simulate(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                    const SimulationOptions& simulation, Budget& budget);

/// Throws GaveUp if such a trace, with its reports, would not fit in memory.
void require_room_for_trace(std::size_t steps, int agents);

struct Case;
/// Takes up the violations that a run of so many steps finds.
void refute_by_run(Case& one, std::uint64_t steps);

}  // namespace popcheck
