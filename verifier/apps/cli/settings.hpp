// From the words of the command line to the library's terms. Everything here throws InputError.
#pragma once

#include "apps/cli/arguments.hpp"
#include "apps/cli/outputs.hpp"
#include "check/check.hpp"
#include "support/budget.hpp"

namespace popcheck::cli {

std::uint64_t whole_number(const std::string& text, std::string_view option, std::uint64_t low,
                           std::uint64_t high);

CheckOptions check_options(const Arguments& arguments);
/// Without the population.
Setup partial_setup(const Arguments& arguments);
/// Those of --cover, for the setup's agents.
std::vector<int> cover_times(const Arguments& arguments, const std::shared_ptr<const Program>& program,
                             const Setup& setup);
/// The model, for the population given. Its warnings go to standard error.
std::shared_ptr<const Model> load_model(const Arguments& arguments, Fairness fairness, Outputs& outputs);
/// Nothing for an empty text.
std::optional<double> seconds_in(const std::string& text, std::string_view option);
/// 0 without --threads.
int threads_asked_for(const Arguments& arguments);
Budget::Settings budget_settings(const Arguments& arguments);

}  // namespace popcheck::cli
