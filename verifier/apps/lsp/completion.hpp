#pragma once

#include "apps/lsp/names.hpp"
#include "support/json.hpp"

namespace popcheck::lsp {

/// The items that may stand at the cursor. The editor narrows them to what has been typed.
Json completions(const Program& program, const Names& names, const Source& source, std::uint32_t cursor);

}  // namespace popcheck::lsp
