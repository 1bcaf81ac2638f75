// --expected-time.
#pragma once

#include "check/case.hpp"

namespace popcheck {

/// Throws InputError unless the system is a Markov chain.
void require_chain(const Model& model, const CheckOptions& options);

/// Of a case whose plan has been followed.
ExpectedTime measure_expected_time(Case& one);

}  // namespace popcheck
