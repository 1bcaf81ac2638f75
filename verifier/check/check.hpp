// Decides a model's properties.
#pragma once

#include "check/options.hpp"
#include "check/result.hpp"

namespace popcheck {

class Budget;

/// Throws InputError for a request that makes no sense. At a limit it returns what it has settled.
CheckResult check(std::shared_ptr<const Model> model, const CheckOptions& options, Budget& budget);

}  // namespace popcheck
