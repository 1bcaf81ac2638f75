// Reports as one self-contained web page each.
#pragma once

#include <string>
#include <vector>

#include "check/gate.hpp"
#include "check/impossibility.hpp"
#include "check/sweep.hpp"

namespace popcheck {

std::string check_html(const CheckResult& result);
std::string trace_html(const Evidence& evidence);
/// `story` is the construction in words, a paragraph each.
std::string impossibility_html(const Construction& construction, const std::vector<std::string>& story);
/// `summary` says in words where it fails.
std::string sweep_html(const SweepResult& result, const std::vector<std::string>& summary);
std::string gate_html(const std::vector<GateOutcome>& outcomes);

}  // namespace popcheck
