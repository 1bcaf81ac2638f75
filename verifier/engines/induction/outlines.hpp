// The shapes of proof that are worth trying, from the plainest on.
#pragma once

#include "engines/induction/observations.hpp"

namespace popcheck::proof {

/// With names for x and y, and nothing else.
Certificate bare_outline(const Theorem& theorem);
/// Certificates with a cut and monitors, but no lemmas yet. `plain` is the theory of the bare one.
std::vector<Certificate> outlines(const Theory& plain, const Observations& seen);
/// The first counts nothing.
std::vector<Counting> countings(const Theory& plain, const Survey& survey, const Observations& seen,
                                bool has_unequal_times);

}  // namespace popcheck::proof
