#pragma once

#include <exception>

#include "api/commands.hpp"

namespace popcheck::cli {

/// The other ranks of popcheck-mpi.
struct Cluster {
  Helpers* helpers = nullptr;
  int ranks_here = 1;  // on this machine
  int threads = 0;     // this rank's share of its cores
};

/// Does what the command line says, and returns the exit code.
int run_program(int argc, char** argv, Cluster cluster = {});

/// Reports a fault of popcheck itself, and returns the exit code.
int report_internal_error(const std::exception& error);

/// In step_command.cpp. The client is the program's Outputs.
Report run_step(const Query& query, Client& client);

}  // namespace popcheck::cli
