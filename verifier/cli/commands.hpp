// The subcommands. Each returns its exit code, or throws InputError.
#pragma once

#include "cli/arguments.hpp"
#include "support/function_ref.hpp"

namespace popcheck::cli {

int run_check(const Arguments& arguments);
int run_simulate(const Arguments& arguments);
int run_impossibility(const Arguments& arguments);
int run_sweep(const Arguments& arguments);
int run_gate(const Arguments& arguments);
int run_schedule(const Arguments& arguments);
int run_replay(const Arguments& arguments);
int run_list(const Arguments& arguments);

/// Runs `work` within the limits and with the threads that the command line gives. Results are written
/// afterwards, so that a limit never costs them.
void within_limits(const Arguments& arguments, FunctionRef<void()> work);

}  // namespace popcheck::cli
