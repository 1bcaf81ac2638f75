#include "support/errors.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace popcheck {

std::string Position::text() const { return fmt::format("{}:{}:{}", printable(file), line, column); }

std::string Diagnostic::brief() const { return (at ? at->text() + ": " : "") + printable(message); }

std::string Diagnostic::text() const {
  constexpr std::array kSeverities = {"error", "warning", "note"};
  std::string text = printable(message);
  if (at) {
    std::vector<std::string> indent;
    for (const std::string& part : split(printable(at->before), '\t'))
      indent.emplace_back(text_width(part), ' ');
    const std::size_t width = std::max<std::size_t>(text_width(printable(at->marked)), 1);
    text = fmt::format("{}: {}: {}\n{:>5} | {}\n      | {}^{}", at->text(),
                       kSeverities.at(static_cast<std::size_t>(severity)), text, at->line,
                       printable(at->before + at->marked + at->after), join(indent, "\t"),
                       std::string(width - 1, '~'));
  }
  for (const Diagnostic& note : notes) text += "\n" + note.text();
  return text;
}

std::string text_of(const std::vector<Diagnostic>& diagnostics) {
  return join(mapped(diagnostics, &Diagnostic::text), "\n");
}

}  // namespace popcheck
