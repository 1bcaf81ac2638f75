// An error or a warning, as a plain value. The terminal, JSON and annotations all show it from here.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace popcheck {

/// A place in a file, or in the value of an option, with enough of its line to show.
struct Position {
  std::string file;
  int line = 0;
  int column = 0;
  std::string before, marked, after;

  /// "file:line:column".
  std::string text() const;
  bool operator==(const Position&) const = default;
};

enum class Severity { Error, Warning, Note };

struct Diagnostic {
  Severity severity = Severity::Error;
  std::optional<Position> at;
  std::string message;  // one line: a line end in it is users' text
  std::vector<Diagnostic> notes;

  /// "file:line:column: message".
  std::string brief() const;
  /// With the severity, the source line and a caret where it has a place, and then its notes.
  std::string text() const;
  bool operator==(const Diagnostic&) const = default;
};

/// One after another.
std::string text_of(const std::vector<Diagnostic>& diagnostics);

}  // namespace popcheck
