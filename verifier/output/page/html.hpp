// Reports as one self-contained web page each.
#pragma once

#include <string>
#include <vector>

#include "analyses/studies/gate.hpp"
#include "analyses/studies/impossibility.hpp"
#include "analyses/studies/sweep.hpp"
#include "output/words/provenance.hpp"

namespace popcheck {

/// Of what one of the following gives.
std::string page_html(Json report, const Provenance& provenance);

/// `run` is that of a simulation.
Json check_page(const CheckResult& result, const Lens& lens, const Evidence* run = nullptr);
/// For a command that has no result.
Json notice_page(const std::string& title, std::string_view verdict, const std::string& reason);
Json trace_page(const Evidence& evidence, const Lens& lens);
/// `story` is the construction in words, a paragraph each.
Json impossibility_page(const Construction& construction, const std::vector<std::string>& story,
                        const Lens& lens);
/// In html_sweep.cpp.
Json sweep_page(const SweepResult& result, const Lens& lens);
Json gate_page(const std::vector<GateOutcome>& outcomes);

}  // namespace popcheck
