// How a line for `popcheck step` is written.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace popcheck::cli {

/// Trimmed. A comment begins a word, so a path may have those marks.
std::string without_comment(std::string_view line);
/// Brackets and commas only part them, as in "do ask(a1, 2)".
std::vector<std::string> step_words(std::string text);

const std::vector<std::string>& step_commands();
bool is_step_command(const std::string& text);

/// The file that the rest of a line names, in quotes or not, before any comment. Throws InputError.
std::string file_named_in(std::string_view rest);

}  // namespace popcheck::cli
