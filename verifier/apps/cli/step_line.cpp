#include "apps/cli/step_line.hpp"

#include <algorithm>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace popcheck::cli {

std::string without_comment(std::string_view line) {
  const std::string spaced = " " + replaced(line, "\t", " ");
  return std::string(trim(spaced.substr(0, std::min(spaced.find(" //"), spaced.find(" #")))));
}

std::vector<std::string> step_words(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == '(' || c == ')' || c == ','; }, ' ');
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  return words;
}

const std::vector<std::string>& step_commands() {
  static const std::vector<std::string> names{"meet", "do",   "back",  "steps", "show", "set",
                                              "why",  "save", "trace", "help",  "quit", "exit"};
  return names;
}

bool is_step_command(const std::string& text) {
  const std::vector<std::string> words = step_words(text);
  return !words.empty() && has_item(step_commands(), words[0]);
}

std::string file_named_in(std::string_view rest) {
  rest = trim(rest);
  if (rest.starts_with('"') || rest.starts_with('\'')) {
    for (std::size_t end = 0; (end = rest.find(rest[0], end + 1)) != std::string_view::npos;) {
      if (without_comment(rest.substr(end + 1)).empty()) return std::string(rest.substr(1, end - 1));
    }
    throw InputError("the name of the file begins with a quote, and does not end with one");
  }
  std::string name = without_comment(rest);
  // Or `save run #1.json` and `save run #2.json` would go to one file.
  const std::string_view comment = trim(rest.substr(name.size()));
  const std::size_t words = comment.find_first_not_of("#/");
  const bool may_go_on =
      comment.ends_with(".json") || (words != std::string_view::npos && comment[words] != ' ');
  if (may_go_on && !name.empty() && !name.ends_with(".json")) {
    throw InputError("'{}' may be a comment or a part of the name; put the name in quotes",
                     printable(comment));
  }
  return name;
}

}  // namespace popcheck::cli
