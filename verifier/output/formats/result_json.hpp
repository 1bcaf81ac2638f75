// The result of a check as JSON, and back.
#pragma once

#include "output/formats/json.hpp"
#include "output/formats/trace_reader.hpp"

namespace popcheck {

Json check_json(const CheckResult& result);

/// Its traces are replayed, for which `find` gives the model. Throws as replay_json() does.
CheckResult read_result(const Item& root, const ProgramFinder& find);

/// What diagnostics_json() wrote, if anything.
std::vector<Diagnostic> read_diagnostics(const std::optional<Item>& list);

}  // namespace popcheck
