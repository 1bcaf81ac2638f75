#pragma once

#include <string>
#include <vector>

#include "check/check.hpp"

namespace popcheck::testing {

struct RandomCase {
  std::vector<std::string> lines;  // one declaration each
  Setup setup;
  CheckOptions options;

  /// As a file for tests/cases/, with the command line in its header.
  std::string text() const;
};

/// A `risky` one is for single steps: it may be large, and has many run-time errors, in its properties too.
RandomCase random_case(std::uint64_t seed, bool risky = false);

/// With a base station, 3 to 5 agents and local steps. Many have a timer, so that the ages matter.
RandomCase random_case_for_views(std::uint64_t seed);

/// Gives the mobile agents a graph: often one with much symmetry, and else any. Some models also get an
/// initial value that reads `id`, and parts that ask `adjacent`.
RandomCase on_a_graph(RandomCase random, std::uint64_t seed);

}  // namespace popcheck::testing
