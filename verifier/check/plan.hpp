// Which engines a check uses, and in what order.
#pragma once

#include "check/case.hpp"

namespace popcheck {

/// For a tool that wants many verdicts, and would sooner go without one than wait for it.
constexpr const char* kQuickEngine = "quick";
/// The same, where only violations are wanted, and the population may be large.
constexpr const char* kRefutingEngine = "refuting";

/// Follows the plan that the options name. Returns advice, for what it has left open.
std::string_view follow_plan(Case& one);

}  // namespace popcheck
