// What 'popcheck schedule' finds out about a vector of cover times.
#pragma once

#include <optional>
#include <vector>

#include "support/budget.hpp"
#include "system/schedule/periodic.hpp"

namespace popcheck {

struct CoverStudy {
  std::vector<int> cover;
  Acceptability found;
  std::optional<std::uint64_t> automaton_states;  // without dead ends or symmetry, where it is quick to build
  std::set<Cause> limits;                         // those that were hit
};

CoverStudy study_cover(const std::vector<int>& cover, Budget& budget);

}  // namespace popcheck
