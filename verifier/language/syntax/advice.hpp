// What to say to those who write as in logic, or as in another tool.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "language/syntax/lexer.hpp"

namespace popcheck {

/// For a name that is used as a function and means nothing here. "; " and the advice, or nothing.
std::string advice_on_name(std::string_view word);

/// The same for an expression, from `first`, that has a mistake at `wrong`. Such words parse as names, so the
/// mistake shows only after them.
std::string advice_on_expression(std::span<const Token> tokens, std::size_t first, std::size_t wrong);

}  // namespace popcheck
