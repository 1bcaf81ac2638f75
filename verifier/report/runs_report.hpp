#pragma once

#include "studies/random_runs.hpp"

namespace popcheck {

/// As a note, with no full stop.
std::string describe_runs(const RandomRuns& runs);

}  // namespace popcheck
