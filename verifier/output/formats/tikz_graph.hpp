// The interaction graph in a figure.
#pragma once

#include "output/formats/tikz_layout.hpp"

namespace popcheck::tikz {

/// With the agents' states at the start and at the end, side by side. Empty where all can meet.
std::string graph_row(const Storyboard& board, const std::array<Scale, 2>& scales);

}  // namespace popcheck::tikz
