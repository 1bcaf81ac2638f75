// The JSON of the commands that study more than one check.
#pragma once

#include "decide/estimate.hpp"
#include "formats/json.hpp"
#include "studies/cover_study.hpp"
#include "studies/gate.hpp"
#include "studies/impossibility.hpp"
#include "studies/sweep.hpp"

namespace popcheck {

Json schedule_json(const CoverStudy& study);
Json impossibility_json(const Construction& construction);
Json sweep_json(const SweepResult& result);
Json gate_json(const std::vector<GateOutcome>& outcomes);

Json runs_json(const Estimate& runs);

}  // namespace popcheck
