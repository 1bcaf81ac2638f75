#pragma once

#include <string>
#include <vector>

#include "analyses/studies/sweep.hpp"

namespace popcheck {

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
