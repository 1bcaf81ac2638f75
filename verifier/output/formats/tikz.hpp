#pragma once

#include <string>

#include "output/words/storyboard.hpp"

namespace popcheck {

/// That shows in a document, as an empty file would not.
constexpr std::string_view kNothingToTypeset =
    "% Made by popcheck.\n\\fbox{popcheck has nothing to show here.}\n";

/// A figure for \input, with the package tikz. It is 122 mm wide, in rows between which a page may break.
std::string tikz_figure(const Storyboard& board);

}  // namespace popcheck
