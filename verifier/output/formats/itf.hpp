#pragma once

#include "output/formats/json.hpp"

namespace popcheck {

/// The trace in the Informal Trace Format (Apalache's ADR-015).
Json itf_json(const Evidence& evidence, const std::string& gate_case);

}  // namespace popcheck
