// From every configuration to a few, of which every fair cycle passes one.
#pragma once

#include "engines/views/view_set.hpp"
#include "system/protocol/universe.hpp"

namespace popcheck::views {

struct Seeds {
  /// The universe must have been surveyed, with no fault. Throws GaveUp where views do not apply, or take
  /// more than `work` steps of a view.
  Seeds(Protocol& protocol, Universe& universe, std::size_t most_listed, double work);

  /// The names of the variables in which they differ.
  std::vector<std::string> loose_variables() const;

  LocalSteps steps;
  std::vector<Sheet> sheets;     // they cover the seeds
  std::optional<Starts> listed;  // unless there are too many
};

}  // namespace popcheck::views
