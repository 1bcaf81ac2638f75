// The outcomes of a gate, for people and for CI systems.
#pragma once

#include <string>
#include <vector>

#include "check/gate.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"

namespace popcheck {

/// One line, and then each surprise with its trace.
std::string gate_text(const GateOutcome& outcome, const Style& style);
std::string gate_summary(const std::vector<GateOutcome>& outcomes);
Json gate_json(const std::vector<GateOutcome>& outcomes);
std::string junit_xml(const std::vector<GateOutcome>& outcomes);

/// Workflow commands for GitHub Actions, one for each surprise.
std::string github_annotations(const GateOutcome& outcome);
std::string github_summary(const std::vector<GateOutcome>& outcomes);

}  // namespace popcheck
