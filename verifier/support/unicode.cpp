#include "support/unicode.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/format.h>
#include <utf8.h>

namespace popcheck {
namespace {

// With the two that XML forbids besides.
bool is_control(char32_t code) {
  return (code < 0x20 && code != '\t') || (code >= 0x7F && code < 0xA0) || code == 0xFFFE || code == 0xFFFF;
}

// Those that have no width, or change the direction of what follows.
bool is_invisible(char32_t code) {
  const auto within = [&](char32_t first, char32_t last) { return first <= code && code <= last; };
  return code == 0xAD || code == 0x61C || within(0x200B, 0x200F) || within(0x2028, 0x202E) ||
         within(0x2060, 0x206F) || code == 0xFEFF || within(0xE0000, 0xE007F);
}

std::string code_point(char32_t code) { return fmt::format("U+{:04X}", static_cast<std::uint32_t>(code)); }

std::string shown(std::string_view text, bool keep_lines) {
  std::string safe;
  while (!text.empty()) {
    const std::optional<Character> next = first_character(text);
    const std::string_view bytes = text.substr(0, next ? next->bytes : 1);
    if (!next || (is_control(next->code) && !(keep_lines && next->code == '\n'))) {
      for (const char byte : bytes) safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    } else if (is_invisible(next->code)) {
      safe += "<" + code_point(next->code) + ">";
    } else {
      safe += bytes;
    }
    text.remove_prefix(bytes.size());
  }
  return safe;
}

}  // namespace

std::optional<Character> first_character(std::string_view text) {
  const std::string_view head = text.substr(0, 4);
  const auto* next = head.begin();
  if (utf8::find_invalid(head.begin(), head.end()) == next) return std::nullopt;
  const char32_t code = utf8::unchecked::next(next);
  return Character{code, static_cast<std::size_t>(next - head.begin())};
}

std::size_t text_width(std::string_view text) {
  std::size_t width = 0;
  for (; !text.empty(); ++width) text.remove_prefix(first_character(text).value_or(Character{0, 1}).bytes);
  return width;
}

std::string name_character(std::string_view text) {
  const std::optional<Character> found = first_character(text);
  if (!found) return printable(text.substr(0, 1));
  if (is_control(found->code) || is_invisible(found->code)) return code_point(found->code);
  return fmt::format("'{}'{}", text.substr(0, found->bytes),
                     found->bytes > 1 ? " (" + code_point(found->code) + ")" : "");
}

std::string printable(std::string_view text) { return shown(text, false); }
std::string printable_lines(std::string_view text) { return shown(text, true); }

std::optional<std::size_t> find_doubtful_line_end(std::string_view line) {
  std::size_t first = std::string_view::npos;
  for (const std::string_view end : {"\v", "\f", "\r", "\xC2\x85", "\u2028", "\u2029"}) {
    const std::size_t at = line.find(end);
    if (at == std::string_view::npos) continue;
    if (std::ranges::any_of(line.substr(at + end.size()), [](char c) { return c > ' ' && c < '\x7F'; }))
      first = std::min(first, at);
  }
  return first == std::string_view::npos ? std::nullopt : std::optional(first);
}

}  // namespace popcheck
