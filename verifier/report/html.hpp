// Reports as one self-contained web page each.
#pragma once

#include <string>
#include <vector>

#include "studies/gate.hpp"
#include "studies/impossibility.hpp"
#include "studies/sweep.hpp"

namespace popcheck {

/// `run` is that of a simulation.
std::string check_html(const CheckResult& result, const Lens& lens, const Evidence* run = nullptr);
/// For a command that has no result.
std::string notice_html(const std::string& title, std::string_view verdict, const std::string& reason);
std::string trace_html(const Evidence& evidence, const Lens& lens);
/// `story` is the construction in words, a paragraph each.
std::string impossibility_html(const Construction& construction, const std::vector<std::string>& story,
                               const Lens& lens);
/// In html_sweep.cpp.
std::string sweep_html(const SweepResult& result, const Lens& lens);
std::string gate_html(const std::vector<GateOutcome>& outcomes);

}  // namespace popcheck
