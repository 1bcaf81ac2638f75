// The views of a small population that are closed under steps, as in docs/views.md, but with totals and
// monitors.
#pragma once

#include "engines/induction/samples.hpp"
#include "engines/induction/small_system.hpp"

namespace popcheck::proof {

/// States in which the base station is just after that event.
std::vector<int> states_after(Theory& theory, Term event, SmallSystem& system);

struct Sampling {
  std::vector<Term> facts;  // that are true of the starts
  double work = 0;          // that is left, in steps of one view; it stops at 0, with the views that it has
  bool has_fastest = false;
};

/// Adds them to the samples. Returns false if an agent waits for as long as the patience.
bool sample_views(Theory& theory, Vocabulary& vocabulary, SmallSystem& system, Sampling& sampling,
                  Samples& samples);

}  // namespace popcheck::proof
