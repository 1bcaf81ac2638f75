#pragma once

#include "cli/arguments.hpp"

namespace popcheck::cli {

/// Does what the command line says, and returns the exit code.
int run_program(int argc, char** argv, Cluster cluster = {});

}  // namespace popcheck::cli
