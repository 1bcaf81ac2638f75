// Files that took a person's or a cluster's time to make, and that no output may replace.
#pragma once

#include <string>

namespace popcheck::cli {

/// Throws InputError if the path leads to a model, a gate file, a script for `step` or a journal. They are
/// known by their text, so it does not matter what they are named, or whether this run reads them.
void require_replaceable(const std::string& path);

}  // namespace popcheck::cli
