// The expected number of steps of a Markov chain until it stops.
#pragma once

#include "support/digraph.hpp"

namespace popcheck {

struct Chain {
  Digraph moves;                // to other states
  std::vector<double> chances;  // of each; what is left to 1 is the chance to stay
  std::vector<bool> stops;      // by state
};

/// For each state; infinity if it may never stop. Throws GaveUp if the figures would not be right to ten
/// digits.
std::vector<double> hitting_times(const Chain& chain);

}  // namespace popcheck
