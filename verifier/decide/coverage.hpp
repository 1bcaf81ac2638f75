// Which branches of rules, actions and procs no reachable step takes.
#pragma once

#include "decide/check.hpp"

namespace popcheck {

/// `checked` is the result of the model's own check.
Coverage measure_coverage(const Model& model, const CheckOptions& options, const CheckResult& checked,
                          Budget& budget);

}  // namespace popcheck
