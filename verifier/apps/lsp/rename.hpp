#pragma once

#include "apps/lsp/workspace.hpp"

namespace popcheck::lsp {

/// The edit that renames it in every model of the workspace that has it. Throws Refusal if that would miss a
/// place, or change what a model means.
Json rename(const Workspace& workspace, const Analysis& analysis, const Mention& mention,
            const std::string& name);

}  // namespace popcheck::lsp
