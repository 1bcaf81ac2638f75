// Which branches of rules, actions and procs no reachable step takes.
#pragma once

#include "check/case.hpp"

namespace popcheck {

/// Of a case whose plan has been followed.
Coverage measure_coverage(Case& one);

}  // namespace popcheck
