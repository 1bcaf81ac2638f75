// What --stabilization-time adds to a check.
#pragma once

#include "decide/ledger.hpp"
#include "decide/options.hpp"

namespace popcheck {

/// Throws InputError if the options ask for a stabilization time where there is none to measure.
void require_measurable(const CheckOptions& options, const std::vector<const Property*>& selected);

/// Once `result` has its verdicts.
StabilizationTime measure_stabilization(Protocol& protocol, const Ledger& ledger, const CheckResult& result);

}  // namespace popcheck
