#pragma once

#include <utility>

namespace popcheck {

/// Sets a variable for as long as it lives.
template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), outer_(std::exchange(variable, std::move(value))) {}
  ~Override() { variable_ = std::move(outer_); }
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;

 private:
  T& variable_;
  T outer_;
};

}  // namespace popcheck
