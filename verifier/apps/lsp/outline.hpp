#pragma once

#include "language/syntax/source.hpp"
#include "support/json.hpp"

namespace popcheck::lsp {

/// The declarations of one file, with the variables of each block inside it.
Json outline_of(const Source& source);
/// The same as a plain list, for an editor that takes no other.
Json flat_outline(const Json& outline, const std::string& uri);

}  // namespace popcheck::lsp
