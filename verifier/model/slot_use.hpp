#pragma once

#include <vector>

#include "model/model.hpp"

namespace popcheck {

/// The slots of a mobile agent that can matter to a meeting with the base station.
std::vector<int> slots_seen_by_base(const Model& model);

}  // namespace popcheck
