// From any start a bound is about the core. One that counts the way there says nothing in it, and a reader
// wants the figure of the way.
#pragma once

#include "check/options.hpp"
#include "check/result.hpp"

namespace popcheck {

/// Marks each bound as being about the core. Where that has nothing to count, it adds the figure from
/// arbitrary starts, if those are few enough.
void qualify_bounds(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                    CheckResult& result);

}  // namespace popcheck
