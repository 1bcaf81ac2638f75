// The outcomes of a gate, for people and for CI systems.
#pragma once

#include <string>
#include <vector>

#include "check/gate.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"

namespace popcheck {

std::string_view status_word(Status status);
/// The system, and the options that it is checked with.
std::string describe_case(const GateCase& gate_case);

/// One line, and then each surprise with its trace.
std::string gate_text(const GateOutcome& outcome, const Style& style);
std::string gate_summary(const std::vector<GateOutcome>& outcomes);
Json gate_json(const std::vector<GateOutcome>& outcomes);
std::string junit_xml(const std::vector<GateOutcome>& outcomes);

}  // namespace popcheck
