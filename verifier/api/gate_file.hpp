#pragma once

#include "analyses/studies/gate.hpp"

namespace popcheck {

/// Reads a gate file and compiles its models, so that every mistake shows before any check runs. Throws
/// InputError. Models are looked for beside `path`.
std::vector<GateCase> parse_gate(const std::string& text, const std::string& path);

}  // namespace popcheck
