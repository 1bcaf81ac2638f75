// What the terminal shows of the commands that are more than one check, or none.
#pragma once

#include "analyses/studies/cover_study.hpp"
#include "analyses/studies/gate.hpp"
#include "analyses/studies/impossibility.hpp"
#include "analyses/studies/sweep.hpp"
#include "output/text/terminal.hpp"

namespace popcheck {

std::string schedule_text(const CoverStudy& study);
std::string impossibility_text(const Construction& construction, const Style& style, const Lens& lens);
/// In sweep_text.cpp.
std::string sweep_text(const SweepResult& result, const Style& style);
/// One line, and then each surprise with its trace.
std::string gate_text(const GateOutcome& outcome, const Style& style);
/// Empty if it has none.
std::string comparison_trace(const Comparison& comparison, const Style& style, const Lens& lens);

}  // namespace popcheck
