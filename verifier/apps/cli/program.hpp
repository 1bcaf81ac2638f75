#pragma once

#include <exception>

#include "apps/cli/arguments.hpp"

namespace popcheck::cli {

/// Does what the command line says, and returns the exit code.
int run_program(int argc, char** argv, Cluster cluster = {});

/// Reports a fault of popcheck itself, and returns the exit code.
int report_internal_error(const std::exception& error);

}  // namespace popcheck::cli
