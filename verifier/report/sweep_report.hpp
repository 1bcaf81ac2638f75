#pragma once

#include <string>
#include <vector>

#include "check/sweep.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"

namespace popcheck {

/// In words: how many cases fail, and the smallest that do.
std::vector<std::string> sweep_summary(const SweepResult& result);
/// What all cases have in common, but for the model.
std::string describe_sweep(const SweepResult& result);
/// Notes on its settings, and each warning once, with the cases that have it.
std::vector<std::string> sweep_remarks(const SweepResult& result);

std::string sweep_text(const SweepResult& result, const Style& style);
std::string sweep_csv(const SweepResult& result);
Json sweep_json(const SweepResult& result);

}  // namespace popcheck
