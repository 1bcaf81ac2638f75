// Standard error, which messages and the progress line share.
#pragma once

#include <string>
#include <string_view>

#include "support/budget.hpp"

namespace popcheck::cli {

/// On a terminal, one line that is redrawn; otherwise a plain line now and then.
void show_progress(const Progress& progress);
void erase_progress();

/// A CI service takes some lines of a log for commands. This keeps users' text from making one.
std::string inert(std::string_view text);

/// A line on standard error.
void complain(std::string_view message);

/// Only on a terminal, and not with NO_COLOR.
bool wants_colour(int descriptor);

}  // namespace popcheck::cli
