#pragma once

#include "language/syntax/syntax.hpp"

namespace popcheck {

/// Both throw ModelError at the first mistake. The result points into `source`.
/// It leaves out each declaration, variable, row or statement that has a mistake.
syntax::File parse_file(const Source& source, Findings& findings);
/// Throws InputError for a mistake.
syntax::Expression parse_expression(const Source& source, Findings& findings);

}  // namespace popcheck
