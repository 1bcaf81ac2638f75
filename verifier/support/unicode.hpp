// Characters in users' text, and how to show them safely.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace popcheck {

struct Character {
  char32_t code;
  std::size_t bytes;
};

/// Nothing if `text` does not start with valid UTF-8.
std::optional<Character> first_character(std::string_view text);

/// Characters, with each stray byte as one.
std::size_t text_width(std::string_view text);

/// For a message about the character that starts `text`: "'$'", "'é' (U+00E9)", or just "U+200B".
std::string name_character(std::string_view text);

/// One line that cannot drive a terminal or spoil a document. Control characters, line ends and invalid UTF-8
/// become \xNN, and invisible characters <U+NNNN>.
std::string printable(std::string_view text);
/// The same for text that is meant to have several lines.
std::string printable_lines(std::string_view text);

/// Where in `line` there is a character that only some editors show as a line end, with text after it. In a
/// comment, there is no telling whether that text is meant as code.
std::optional<std::size_t> find_doubtful_line_end(std::string_view line);

}  // namespace popcheck
