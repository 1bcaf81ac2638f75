// The command line, as it was typed.
#pragma once

#include "api/options.hpp"

namespace popcheck::cli {

struct Arguments {
  std::string command;
  Words words;
};

/// Nothing if there is no more to do, as after --help. Throws InputError.
std::optional<Arguments> parse_arguments(int argc, char** argv);

}  // namespace popcheck::cli
