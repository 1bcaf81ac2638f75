#pragma once

#include <string>
#include <vector>

#include "analyses/studies/impossibility.hpp"

namespace popcheck {

/// In the proof's own terms, a paragraph each.
std::vector<std::string> impossibility_story(const Construction& construction);

}  // namespace popcheck
