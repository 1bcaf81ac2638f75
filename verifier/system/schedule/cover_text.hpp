// Vectors of cover times, as people write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernel/topology.hpp"

namespace popcheck {

/// The items of "4,4,4", "4, 4, 4" or "(4,4,4)".
std::vector<std::string> vector_items(std::string_view text);
/// Reads such a vector. `what` names the option in an error.
std::vector<int> parse_cover(std::string_view text, std::string_view what);
std::string show_cover(const std::vector<int>& cover);

}  // namespace popcheck
