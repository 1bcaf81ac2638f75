#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "language/syntax/source.hpp"

namespace popcheck {

struct Token {
  enum class Kind { Word, Number, String, Symbol, Mistake, End };
  Kind kind;
  std::string_view text;  // in its ASCII spelling; a string's text has no quotes
  Location at;
  bool starts_line;
};

/// Spaces part the words.
bool is_one_of(std::string_view word, std::string_view words);

/// The last token is End, and a Mistake has been reported. The parser knows a keyword by its position.
std::vector<Token> tokenize(const Source& source, Findings& findings);

// In advice.cpp.
/// For a name that is used as a function and means nothing here. "; " and the advice, or nothing.
std::string advice_on_name(std::string_view word);

/// The same for an expression, from `first`, that has a mistake at `wrong`. Such words parse as names, so the
/// mistake shows only after them.
std::string advice_on_expression(std::span<const Token> tokens, std::size_t first, std::size_t wrong);

}  // namespace popcheck
