// The outcomes of a gate, in words.
#pragma once

#include <string>
#include <vector>

#include "report/terminal.hpp"
#include "studies/gate.hpp"

namespace popcheck {

std::string_view status_word(Status status);
/// The system, and the options that it is checked with.
std::string describe_case(const GateCase& gate_case);

/// One line, and then each surprise with its trace.
std::string gate_text(const GateOutcome& outcome, const Style& style);
std::string gate_summary(const std::vector<GateOutcome>& outcomes);
/// Empty if it has none.
std::string comparison_trace(const Comparison& comparison, const Style& style, const Lens& lens);

}  // namespace popcheck
