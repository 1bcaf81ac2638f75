#pragma once

#include "language/syntax/syntax.hpp"

namespace popcheck {

/// The words that a declaration can begin with.
const std::vector<std::string>& declaration_keywords();
inline std::string_view keyword_of(syntax::Declaration::Kind kind) {
  return declaration_keywords()[static_cast<std::size_t>(kind)];
}

/// Leaves out each declaration, variable, row or statement with a mistake. The result points into `source`.
syntax::File parse_file(const Source& source, Findings& findings);
/// Throws InputError for a mistake.
syntax::Expression parse_expression(const Source& source, Findings& findings);
/// What would follow the colon of a property. Throws its first mistake.
void parse_property(const Source& source, Findings& findings, syntax::Declaration& declared);

}  // namespace popcheck
