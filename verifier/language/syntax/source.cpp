#include "language/syntax/source.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace popcheck {

Source::Source(std::string source_name, std::string source_text)
    : name(std::move(source_name)), text(std::move(source_text)), line_starts{0} {
  for (std::uint32_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n') line_starts.push_back(i + 1);
  }
}

int Location::line() const {
  return static_cast<int>(std::ranges::upper_bound(source->line_starts, offset) -
                          source->line_starts.begin());
}

Position Location::position() const {
  constexpr std::size_t kContext = 160;  // bytes shown on either side, where a line is very long
  const std::string_view all = source->text;
  const std::uint32_t start = source->line_starts[line() - 1];
  const std::string_view before = all.substr(start, offset - start);
  std::string_view rest = all.substr(offset, kContext);
  rest = rest.substr(0, rest.find('\n'));
  return {.file = source->name,
          .line = line(),
          .column = static_cast<int>(text_width(before)) + 1,
          .before = std::string(before.substr(before.size() - std::min(before.size(), kContext))),
          .marked = std::string(rest.substr(0, length)),
          .after = std::string(rest.substr(std::min<std::size_t>(length, rest.size())))};
}

std::vector<Diagnostic> diagnostics(const std::vector<Warning>& warnings) {
  return mapped(warnings, &Warning::diagnostic);
}

void Findings::add(const InputError& error) {
  const Diagnostic& mistake = error.diagnostic();
  // A second complaint about one place follows from the first.
  if (!is_full() && !has_item(errors, mistake.at, &Diagnostic::at)) errors.push_back(mistake);
}

void reject_hidden_code(const Location& comment) {
  const std::optional<std::size_t> at = find_doubtful_line_end(comment.text());
  if (!at) return;
  const std::string_view rest = comment.text().substr(*at);
  throw ModelError({comment.source, static_cast<std::uint32_t>(comment.offset + *at),
                    static_cast<std::uint32_t>(first_character(rest).value().bytes)},
                   "only some editors show {} as a line end, so what follows it may or may not be "
                   "part of this comment; replace it with a real line end or a space",
                   name_character(rest));
}

}  // namespace popcheck
