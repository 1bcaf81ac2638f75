#pragma once

#include "syntax/syntax.hpp"

namespace popcheck {

/// Both throw ModelError at the first mistake. The result points into `source`.
syntax::File parse_file(const Source& source, std::vector<Warning>& warnings);
syntax::Expression parse_expression(const Source& source, std::vector<Warning>& warnings);

}  // namespace popcheck
