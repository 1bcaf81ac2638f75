// What GitHub Actions shows of a gate, within its limits.
#pragma once

#include <string>
#include <vector>

#include "analyses/studies/gate.hpp"

namespace popcheck {

/// Workflow commands for the surprises and the warnings, with paths from the repository in `workspace`.
std::string github_annotations(const std::vector<GateOutcome>& outcomes, const std::string& workspace);
std::string github_annotation(const Diagnostic& diagnostic, const std::string& title,
                              const std::string& workspace);

/// Markdown, to follow `written` bytes of the step's summary.
std::string github_summary(const std::vector<GateOutcome>& outcomes, std::size_t written);

}  // namespace popcheck
