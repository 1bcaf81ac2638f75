// Results as JSON. docs/formats.md has the keys.
#pragma once

#include <optional>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "check/check.hpp"

namespace popcheck {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;

/// `gate_case` names the case of a gate that it belongs to, if any.
Json trace_json(const Evidence& evidence, const std::string& gate_case = "");
Json check_json(const CheckResult& result);
Json warnings_json(const std::vector<Diagnostic>& warnings);
Json count_json(const std::optional<Count>& count);
Json value_json(const Model& model, Value value, const Type& type);

/// With a line end. A trace has one step on each line.
std::string to_text(const Json& json);

}  // namespace popcheck
