// What the JSON documents share. docs/formats.md has the keys.
#pragma once

#include <optional>
#include <string>

#include "check/result.hpp"
#include "support/json.hpp"

namespace popcheck {

constexpr int kSchema = 1;

/// With a line end. A trace has one step on each line.
std::string to_text(const Json& json);

/// With no line end, and no white space outside strings.
std::string to_line(const Json& json);

/// With every param, so that a trace outlives a change of the defaults.
void add_system(Json& json, const System& system);
Json count_json(const std::optional<Count>& count);
Json limits_json(const std::set<Cause>& limits);
Json diagnostics_json(const std::vector<Diagnostic>& diagnostics);
/// The same, each as a line.
Json warnings_json(const std::vector<Diagnostic>& warnings);

template <class T, class Document = Json>
Document or_null(const std::optional<T>& value) {
  return value ? Document(*value) : Document();
}

}  // namespace popcheck
