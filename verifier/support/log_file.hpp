// A file of lines that only grows, and that one process at a time may have, where there are locks.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/files.hpp"
#include "support/function_ref.hpp"

namespace popcheck {

/// Every failure is an InputError that names the path and the cause.
class LogFile {
 public:
  struct Place {
    std::uint64_t offset, length;
  };

  /// Makes it if need be, and locks it. It changes nothing that is there.
  explicit LogFile(std::string path);
  /// False on a file system with no locks. Two processes then add their lines in turn.
  bool is_locked() const { return is_locked_; }

  /// As much of it as there is.
  std::string read(Place place) const;
  /// Without their line ends. What follows the last of those was cut off, and is removed.
  void for_each_line(FunctionRef<void(const std::string&, std::uint64_t offset)> visit);
  /// Whether that found none.
  bool was_empty() const { return size_ == 0; }
  /// It is on the disk when this returns. If it fails, the file is as before. For one thread at a time.
  void append(std::string_view lines);

 private:
  [[noreturn]] void fail(std::string_view verb, int code) const;
  void sync_folder() const;

  std::string path_;
  Descriptor file_;
  std::uint64_t size_ = 0;  // of the lines that were there at first
  bool is_locked_ = false;
};

}  // namespace popcheck
