// Text and tables for LaTeX.
#pragma once

#include <string>

#include "analyses/studies/sweep.hpp"

namespace popcheck {

/// It stays text in any font encoding, and needs no package.
std::string latex_text(std::string_view text);

/// For \input, with the package booktabs.
std::string sweep_latex(const SweepResult& result);

}  // namespace popcheck
