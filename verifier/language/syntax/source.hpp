// Places in model files, and diagnostics that point at them.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "support/errors.hpp"

namespace popcheck {

struct Source {
  Source(std::string source_name, std::string source_text);

  std::string name;
  std::string text;
  std::vector<std::uint32_t> line_starts;
};

struct Location {
  const Source* source = nullptr;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;

  std::string_view text() const { return std::string_view(source->text).substr(offset, length); }
  bool operator<(const Location& other) const {
    return std::tie(source, offset, length) < std::tie(other.source, other.offset, other.length);
  }
  bool operator==(const Location&) const = default;
  int line() const;
  Position position() const;
  /// "file:line:column".
  std::string place() const { return position().text(); }
  /// From here to the end of `last`.
  Location through(const Location& last) const {
    return {source, offset, last.offset + last.length - offset};
  }
};

/// Something that is allowed, but is rarely meant.
struct Warning {
  Location at;
  std::string message;

  Diagnostic diagnostic() const {
    return {.severity = Severity::Warning, .at = at.position(), .message = message};
  }
};

std::vector<Diagnostic> diagnostics(const std::vector<Warning>& warnings);

/// An InputError with a place.
class ModelError : public InputError {
 public:
  ModelError(const Location& at, std::string_view message)
      : InputError(Diagnostic{.at = at.position(), .message = std::string(message)}) {}
  template <Formattable First, Formattable... Rest>
  ModelError(const Location& at, Format<First, Rest...> message, const First& first, const Rest&... rest)
      : ModelError(at, fmt::format(message, first, rest...)) {}
  ModelError(const Location& at, std::string_view message, const Location& other, std::string_view note)
      : InputError(Diagnostic{
            .at = at.position(),
            .message = std::string(message),
            .notes = {{.severity = Severity::Note, .at = other.position(), .message = std::string(note)}}}) {}
};

/// What is wrong with a text. Reading goes on after a mistake, so that a user learns of them all at once.
struct Findings {
  static constexpr std::size_t kMostErrors = 100;

  std::vector<Diagnostic> errors;
  std::vector<Warning> warnings;
  std::set<std::string, std::less<>> unread;  // the words of what was passed over after a mistake
  bool has_gap = false;                       // some text, such as an import, was not even seen

  void add(const InputError& error);
  bool is_full() const { return errors.size() > kMostErrors; }
  /// Whether what was passed over may have declared it.
  bool may_declare(std::string_view name) const { return has_gap || unread.contains(name); }
};

/// Throws ModelError if the comment may be hiding code; see find_doubtful_line_end.
void reject_hidden_code(const Location& comment);

}  // namespace popcheck
