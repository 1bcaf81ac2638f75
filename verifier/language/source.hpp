// Places in model files, and diagnostics that point at them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/errors.hpp"

namespace popcheck {

struct Source {
  std::string name;
  std::string text;
};

struct Location {
  const Source* source = nullptr;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;

  std::string_view text() const { return std::string_view(source->text).substr(offset, length); }
  int line() const;
  /// "file:line:column".
  std::string place() const;
  /// From here to the end of `last`.
  Location through(const Location& last) const {
    return {source, offset, last.offset + last.length - offset};
  }
};

/// "file:line:column: severity: message", then the source line and a caret.
std::string diagnostic(const Location& at, std::string_view severity, std::string_view message);

/// An InputError whose text is a diagnostic.
class ModelError : public InputError {
 public:
  ModelError(const Location& at, std::string_view message) : InputError(diagnostic(at, "error", message)) {}
  ModelError(const Location& at, std::string_view message, const Location& other, std::string_view note)
      : InputError(diagnostic(at, "error", message) + "\n" + diagnostic(other, "note", note)) {}
};

}  // namespace popcheck
