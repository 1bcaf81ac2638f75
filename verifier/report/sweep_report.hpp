#pragma once

#include <string>
#include <vector>

#include "check/sweep.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"

namespace popcheck {

/// In words: how many cases fail, and the smallest that do.
std::vector<std::string> sweep_summary(const SweepResult& result);
std::string sweep_text(const SweepResult& result, const Style& style);
std::string sweep_csv(const SweepResult& result);
Json sweep_json(const SweepResult& result);

}  // namespace popcheck
