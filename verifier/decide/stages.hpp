// The choice of engines.
#pragma once

#include "decide/case.hpp"

namespace popcheck {

/// For a tool that wants many verdicts, and would sooner go without one than wait for it.
constexpr const char* kQuickEngine = "quick";

/// Runs the plan that the options name. Returns advice, for what it has left open.
std::string_view run_stages(Case& one);

}  // namespace popcheck
