#include "system/schedule/cover_text.hpp"

#include <algorithm>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace popcheck {

std::vector<std::string> vector_items(std::string_view text) {
  const std::string plain = replaced(text, "\u00A0", " ");
  std::string_view list = trim(plain);
  // Not those of "(n + 1) * (n - 1)".
  const auto are_outer = [&](char open, char close) {
    int depth = 0;
    const auto closes = [&](char c) {
      return (depth += static_cast<int>(c == open) - static_cast<int>(c == close)) == 0;
    };
    return list.starts_with(open) && std::ranges::find_if(list, closes) == list.end() - 1;
  };
  if (are_outer('(', ')') || are_outer('[', ']')) list = list.substr(1, list.size() - 2);
  return split_outside_brackets(list);
}

std::vector<int> parse_cover(std::string_view text, std::string_view what) {
  std::vector<int> cover;
  for (const std::string& part : vector_items(text)) {
    const std::string_view digits = trim(part);
    const std::int64_t time = to_integer(digits).value_or(0);
    if (time < 1 || time > kMaxCover)
      throw InputError("{} '{}': item {} is '{}', but a cover time is a whole number from 1 to {}", what,
                       text, cover.size() + 1, digits, with_commas(kMaxCover));
    cover.push_back(static_cast<int>(time));
  }
  if (cover.size() > kMaxAgents) throw InputError("{}: there can be at most {} agents", what, kMaxAgents);
  return cover;
}

std::string show_cover(const std::vector<int>& cover) { return "(" + join(cover, ",") + ")"; }

}  // namespace popcheck
