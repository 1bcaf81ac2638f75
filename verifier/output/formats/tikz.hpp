#pragma once

#include <string>

#include "output/words/storyboard.hpp"

namespace popcheck {

/// A figure for \input, with the package tikz. It is 122 mm wide, in rows between which a page may break.
std::string tikz_figure(const Storyboard& board);

}  // namespace popcheck
