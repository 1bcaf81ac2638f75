#pragma once

#include "analyses/studies/sweep.hpp"

namespace popcheck {

/// A row for each case.
std::string sweep_csv(const SweepResult& result);

}  // namespace popcheck
