#pragma once

#include "analyses/studies/gate.hpp"

namespace popcheck {

std::string junit_xml(const std::vector<GateOutcome>& outcomes);

}  // namespace popcheck
