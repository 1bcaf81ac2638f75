#pragma once

#include <string>
#include <vector>

#include "analyses/studies/sweep.hpp"

namespace popcheck {

// The cases of a sweep: their names, their groups, and the failures that matter most.

using CaseGroup = std::vector<const CheckResult*>;

inline const Setup& setup_of(const CheckResult* result) { return result->system.setup; }

/// "(4,4,4)", or "3 agents" without cover times.
std::string population_of(const Setup& setup);
std::string parameters_of(const Setup& setup);
/// Both.
std::string case_name(const Setup& setup);
std::vector<std::string> names_with(const CheckResult& result, Verdict verdict);
/// The least cover time but for the first agent's.
int fastest_other(const CheckResult* result);

/// Runs of cases with the same parameters, and the same number of agents if that is asked for.
std::vector<CaseGroup> groups_of(const SweepResult& result, bool by_agents);
CaseGroup violated_in(CaseGroup group);
/// Those with the fewest agents, and among them those that no other lies below in every cover time.
CaseGroup smallest_of(CaseGroup failing);
/// The first in which all agents have one cover time, or null.
const CheckResult* smallest_uniform(const CaseGroup& failing);

/// A brief text counts what it does not list, and stays short however many cases there are.
enum class Length { Brief, Whole };

/// In words: how many cases fail, and the smallest that do; and then the footnotes.
std::vector<std::string> sweep_summary(const SweepResult& result, Length length);
/// What its figures mean, and which cases it leaves out.
std::vector<std::string> sweep_footnotes(const SweepResult& result, Length length);
/// What all cases have in common, but for the model.
std::string describe_sweep(const SweepResult& result);
/// The limits that were hit, and each warning once, with the cases that have it.
std::vector<std::string> sweep_remarks(const SweepResult& result, Length length);

}  // namespace popcheck
