// The subcommands. Each returns its exit code, or throws InputError.
#pragma once

#include "apps/cli/arguments.hpp"
#include "apps/cli/outputs.hpp"
#include "support/budget.hpp"
#include "support/function_ref.hpp"

namespace popcheck::cli {

int run_check(const Arguments& arguments, Outputs& outputs);
int run_simulate(const Arguments& arguments, Outputs& outputs);
int run_impossibility(const Arguments& arguments, Outputs& outputs);
int run_sweep(const Arguments& arguments, Outputs& outputs);
int run_gate(const Arguments& arguments, Outputs& outputs);
int run_schedule(const Arguments& arguments, Outputs& outputs);
int run_replay(const Arguments& arguments, Outputs& outputs);
int run_step(const Arguments& arguments, Outputs& outputs);
int run_list(const Arguments& arguments, Outputs& outputs);

/// `model` is the one to use instead of the trace's own, if not empty. May throw Rejection.
std::shared_ptr<const Evidence> load_trace(const Arguments& arguments, const std::string& path,
                                           const std::string& model, Outputs& outputs);

/// Runs `work` within the limits and with the threads that the command line gives. Results are written
/// afterwards, so that a limit never costs them.
void within_limits(const Arguments& arguments, FunctionRef<void(Budget&)> work);

}  // namespace popcheck::cli
