// A trace as lines of text.
#pragma once

#include <map>

#include "analyses/explain/lens.hpp"
#include "analyses/explain/why.hpp"
#include "output/text/terminal.hpp"

namespace popcheck {

/// Lines to show in a trace, each after so many steps.
using Captions = std::multimap<std::size_t, std::string>;

/// One line for each step, folding runs that change nothing in view; then what it shows, and why.
std::string trace_text(const Evidence& evidence, const Style& style, const Lens& lens = {},
                       Captions captions = {});

/// With `label` before its first line.
std::string configuration_text(const Model& model, Viewer& viewer, const Snapshot& snapshot,
                               std::string_view label);
/// "grant: base.token=false a1.token=true". `after` is empty for a step with an error.
std::string effect_text(Viewer& viewer, const Snapshot& before, const Snapshot& after,
                        const std::vector<std::string>& rules, const Style& style);
/// The same from the changes that are in view, for a step with no error.
std::string effect_text(const std::vector<std::string>& changes, bool has_effect,
                        const std::vector<std::string>& rules, const Style& style);
std::string reasons_text(const std::vector<std::string>& reasons);
/// `now` is the configuration before the whole step.
std::string why_text(const Why& why, const Snapshot& now, Viewer& viewer, const Style& style);

}  // namespace popcheck
