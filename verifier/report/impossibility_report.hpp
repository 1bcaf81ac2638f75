#pragma once

#include <string>
#include <vector>

#include "check/impossibility.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"

namespace popcheck {

/// In the proof's own terms, a paragraph each.
std::vector<std::string> impossibility_story(const Construction& construction);
std::string impossibility_text(const Construction& construction, const Style& style);
Json impossibility_json(const Construction& construction);

}  // namespace popcheck
