// Traces as JSON. trace_reader.hpp reads them.
#pragma once

#include "output/formats/json.hpp"

namespace popcheck {

/// `gate_case` names the case of a gate that it belongs to, if any.
Json trace_json(const Evidence& evidence, const std::string& gate_case = "");
Json value_json(const Model& model, Value value, const Type& type);

}  // namespace popcheck
