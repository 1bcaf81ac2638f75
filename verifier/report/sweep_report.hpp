#pragma once

#include <string>
#include <vector>

#include "report/terminal.hpp"
#include "studies/sweep.hpp"

namespace popcheck {

/// In words: how many cases fail, and the smallest that do.
std::vector<std::string> sweep_summary(const SweepResult& result);
/// Those that it names.
std::set<const CheckResult*> smallest_failures(const SweepResult& result);
/// What all cases have in common, but for the model.
std::string describe_sweep(const SweepResult& result);
/// The limits that were hit, and each warning once, with the cases that have it.
std::vector<std::string> sweep_remarks(const SweepResult& result);

std::string sweep_text(const SweepResult& result, const Style& style);

}  // namespace popcheck
