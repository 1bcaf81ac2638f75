#include "language/source.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "support/text.hpp"

namespace popcheck {
namespace {

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }

std::size_t characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::string_view line_before(const Location& at) {
  const std::string_view before = std::string_view(at.source->text).substr(0, at.offset);
  return before.substr(before.rfind('\n') + 1);
}

}  // namespace

int Location::line() const {
  return 1 + static_cast<int>(std::count(source->text.begin(), source->text.begin() + offset, '\n'));
}

std::string Location::place() const {
  return fmt::format("{}:{}:{}", source->name, line(), characters(line_before(*this)) + 1);
}

std::string diagnostic(const Location& at, std::string_view severity, std::string_view message) {
  constexpr std::size_t kContext = 160;  // bytes shown on either side, where a line is very long
  std::string_view before = line_before(at);
  before.remove_prefix(before.size() - std::min(before.size(), kContext));
  std::string_view after = std::string_view(at.source->text).substr(at.offset, kContext);
  after = after.substr(0, after.find('\n'));

  std::string indent;
  for (const char c : printable(before)) {
    if (!continues_character(c)) indent += c == '\t' ? '\t' : ' ';
  }
  const std::size_t width = std::max<std::size_t>(characters(after.substr(0, at.length)), 1);
  return fmt::format("{}: {}: {}\n{:>5} | {}{}\n      | {}^{}", at.place(), severity, message, at.line(),
                     printable(before), printable(after), indent, std::string(width - 1, '~'));
}

}  // namespace popcheck
