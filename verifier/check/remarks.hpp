// What a check says besides its verdicts.
#pragma once

#include "check/case.hpp"

namespace popcheck {

/// Warnings of what says or does nothing, and notes on what limits the meaning of the verdicts.
void add_remarks(Case& one);

}  // namespace popcheck
