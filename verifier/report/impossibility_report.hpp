#pragma once

#include <string>
#include <vector>

#include "report/terminal.hpp"
#include "studies/impossibility.hpp"

namespace popcheck {

/// In the proof's own terms, a paragraph each.
std::vector<std::string> impossibility_story(const Construction& construction);
std::string impossibility_text(const Construction& construction, const Style& style, const Lens& lens);

}  // namespace popcheck
