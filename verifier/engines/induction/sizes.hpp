// The least population in which something can happen.
#pragma once

#include "kernel/proof/encoder.hpp"
#include "kernel/proof/solver.hpp"

namespace popcheck::proof {

struct Sizes {
  Value agents, cv_min, cv_max;
  bool operator<(const Sizes& other) const {
    return std::tie(agents, cv_min, cv_max) < std::tie(other.agents, other.cv_min, other.cv_max);
  }
};

/// The fewest agents, then the least cv_max, then the greatest cv_min. The solver has a case of the
/// conditions, and is left with one of those sizes. `is_possible` asks it.
Sizes least_sizes(const Encoder& encoder, Solver& solver, std::vector<Term> conditions,
                  FunctionRef<bool(const std::vector<Term>&)> is_possible);

inline Sizes least_sizes(const Encoder& encoder, Solver& solver, const std::vector<Term>& conditions) {
  return least_sizes(encoder, solver, conditions,
                     [&](const std::vector<Term>& all) { return solver.is_possible(all); });
}

}  // namespace popcheck::proof
