#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>

namespace popcheck {

// An error or a warning, as a plain value. The terminal, JSON and annotations all show it from here.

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

/// An error that is given such parts takes its message as a format for them.
template <class T>
concept Formattable = fmt::is_formattable<T>::value;
template <class... Parts>
using Format = fmt::format_string<const Parts&...>;

/// A bad command line, model or file. what() names the place and the cause, and is ready to show.
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::vector<Diagnostic> all)
      : std::runtime_error(text_of(all)), diagnostics_(std::move(all)) {}
  explicit InputError(Diagnostic diagnostic) : InputError(only(std::move(diagnostic))) {}
  /// With no place. Each note is a line of its own.
  explicit InputError(std::string message, const std::vector<std::string>& notes = {})
      : InputError(unplaced(std::move(message), notes)) {}
  template <Formattable First, Formattable... Rest>
  InputError(Format<First, Rest...> message, const First& first, const Rest&... rest)
      : InputError(fmt::format(message, first, rest...)) {}

  /// The first.
  const Diagnostic& diagnostic() const { return diagnostics_.front(); }
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  static std::vector<Diagnostic> only(Diagnostic diagnostic) { return {std::move(diagnostic)}; }
  static Diagnostic unplaced(std::string message, const std::vector<std::string>& notes) {
    Diagnostic made{.message = std::move(message)};
    for (const std::string& note : notes) made.notes.push_back({.severity = Severity::Note, .message = note});
    return made;
  }

  std::vector<Diagnostic> diagnostics_;
};

/// Why work was not finished. Only the first three, the run's limits, may make two runs of a command differ.
enum class Cause { Time, Memory, Interrupt, TooLarge, NotApplicable };

constexpr bool is_limit(Cause cause) { return cause <= Cause::Interrupt; }

/// Whatever the work had not settled is inconclusive.
class GaveUp : public std::runtime_error {
 public:
  GaveUp(Cause cause, const std::string& reason) : std::runtime_error(reason), cause_(cause) {}
  template <Formattable First, Formattable... Rest>
  GaveUp(Cause cause, Format<First, Rest...> reason, const First& first, const Rest&... rest)
      : GaveUp(cause, fmt::format(reason, first, rest...)) {}
  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

/// An invariant of the program. It is checked in every build, since no verdict is better than a wrong one, so
/// it must not stand in an innermost loop.
#define POPCHECK_ASSERT(condition) \
  ((condition) ? void() : ::popcheck::assertion_fails(#condition, __FILE_NAME__, __LINE__))

[[noreturn]] inline void assertion_fails(const char* condition, const char* file, int line) {
  throw std::logic_error(std::string(file) + ":" + std::to_string(line) + ": " + condition + " is false");
}

}  // namespace popcheck
