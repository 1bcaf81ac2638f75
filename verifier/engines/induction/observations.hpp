// What some long fair runs of a small population suggest: which events recur, and what is worth counting.
#pragma once

#include "engines/induction/small_system.hpp"
#include "engines/induction/vocabulary.hpp"

namespace popcheck::proof {

struct Observations {
  /// For each event that every run has to its end: that one, and those of its variable that follow it. The
  /// first leaves the base station in the fewest states.
  std::vector<std::vector<std::string>> cycles;
  /// Whether the property's goal is true all through the end of every run.
  bool goal_lasts = true;
  /// Counts of agents that a variable of the base station follows, and how.
  Counting followed;
};

Observations observe(Theory& theory, const Survey& survey, SmallSystem& system);

}  // namespace popcheck::proof
