// What it takes for a result to agree with the reference. Each of these throws Disagreement.
#pragma once

#include "reference.hpp"

namespace popcheck::testing {

/// Whatever is said must be true, though not everything need be said.
void compare_soundly(const std::vector<PropertyResult>& results, const Reference& reference,
                     const std::string& who);

void compare_exactly(const CheckResult& result, const Reference& reference, const std::string& who);

}  // namespace popcheck::testing
