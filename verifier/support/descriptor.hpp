#pragma once

#include <cerrno>
#include <utility>

#include <unistd.h>

namespace popcheck {

/// Of an open file, or -1.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() { release(); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return number_; }
  /// Returns an errno, or 0: a write may fail as late as this.
  int release() { return number_ >= 0 && close(std::exchange(number_, -1)) != 0 ? errno : 0; }

 private:
  int number_;
};

}  // namespace popcheck
