#include "engines/induction/sizes.hpp"

namespace popcheck::proof {

Sizes least_sizes(const Encoder& encoder, Solver& solver, std::vector<Term> conditions,
                  FunctionRef<bool(const std::vector<Term>&)> is_possible) {
  for (const Term size : {encoder.n, encoder.cv_max, encoder.cv_max - encoder.cv_min}) {
    Value high = solver.value(size);
    conditions.emplace_back();
    for (Value low = 0, tries = 0; low < high && tries < 40; ++tries) {
      const Value middle = std::min(low + (high - low) / 2, 4 * std::min(low, kLargestChecked) + 4);
      conditions.back() = at_most(size, middle);
      is_possible(conditions) ? high = solver.value(size) : low = middle + 1;
    }
    conditions.back() = at_most(size, high);
    if (!is_possible(conditions))
      throw GaveUp(Cause::TooLarge, "the search for lemmas does not come to an end");
  }
  return {solver.value(encoder.n), solver.value(encoder.cv_min), solver.value(encoder.cv_max)};
}

}  // namespace popcheck::proof
