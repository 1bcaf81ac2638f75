// --expected-time.
#pragma once

#include "decide/options.hpp"
#include "decide/result.hpp"

namespace popcheck {

/// Throws InputError unless the system is a Markov chain.
void require_chain(const Model& model, const CheckOptions& options);

/// Given the verdicts.
ExpectedTime measure_expected_time(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                                   const CheckResult& result);

}  // namespace popcheck
