// From every configuration to a few, of which every fair cycle passes one.
#pragma once

#include "engines/views/view_set.hpp"
#include "system/protocol/universe.hpp"

namespace popcheck::views {

struct Seeds {
  /// Any values are sound.
  struct Effort {
    std::size_t most_listed;
    double work;                // in steps of a view
    std::size_t few = 500;      // with more seeds, they are taken through further rounds
    bool prefers_wide = false;  // cuts, even where one state would do
  };

  /// The universe must have been surveyed, with no fault. Throws GaveUp where views do not apply, or take too
  /// much work.
  Seeds(Protocol& protocol, Universe& universe, const Effort& effort);

  /// The names of the variables in which they differ.
  std::vector<std::string> loose_variables() const;

  LocalSteps steps;
  std::vector<Sheet> sheets;     // they cover the seeds
  std::optional<Starts> listed;  // unless there are too many
};

}  // namespace popcheck::views
