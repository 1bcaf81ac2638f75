#pragma once

#include <stdexcept>

#include "support/diagnostic.hpp"

namespace popcheck {

/// A bad command line, model or file. what() names the place and the cause, and is ready to show.
class InputError : public std::runtime_error {
 public:
  explicit InputError(Diagnostic diagnostic)
      : std::runtime_error(diagnostic.text()), diagnostic_(std::move(diagnostic)) {}
  /// With no place. Each note is a line of its own.
  explicit InputError(std::string message, const std::vector<std::string>& notes = {})
      : InputError(unplaced(std::move(message), notes)) {}

  const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  static Diagnostic unplaced(std::string message, const std::vector<std::string>& notes) {
    Diagnostic made{.message = std::move(message)};
    for (const std::string& note : notes) made.notes.push_back({.severity = Severity::Note, .message = note});
    return made;
  }

  Diagnostic diagnostic_;
};

/// The work was cut short. Whatever it had not settled is inconclusive.
class LimitReached : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace popcheck
