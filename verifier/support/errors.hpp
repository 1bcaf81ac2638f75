#pragma once

#include <stdexcept>

namespace popcheck {

/// A bad command line, model or file. The message names the place and the cause, and is ready to show.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The work was cut short. Whatever it had not settled is inconclusive.
class LimitReached : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace popcheck
