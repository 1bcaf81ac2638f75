#pragma once

#include "analyses/studies/sweep.hpp"
#include "check/simulate.hpp"

namespace popcheck {

/// A row for each case.
std::string sweep_csv(const SweepResult& result);

/// A row for each run of `--until` and of `--probability`.
std::string runs_csv(const Simulation& simulation);

}  // namespace popcheck
