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

RandomCase random_case(std::uint64_t seed);

}  // namespace popcheck::testing
