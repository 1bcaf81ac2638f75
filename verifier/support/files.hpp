// Reading and writing files. Every failure is an InputError that names the path and the cause.
#pragma once

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <unistd.h>

#include "support/function_ref.hpp"

namespace popcheck {

/// Throws InputError if it cannot be read, or is larger. normalize_text() makes text of it.
std::string read_bytes(const std::string& path, std::size_t max_bytes);
void require_at_most(std::size_t bytes, std::size_t max_bytes, const std::string& path);
std::string normalize_text(std::string_view raw, const std::string& name);

/// The first bytes of a regular file. Empty for anything else, a link included.
std::string read_head(const std::string& path, std::size_t bytes);

/// "-" is standard output. A file is replaced whole or left as it was, and keeps its links and its owner.
/// What is no regular file, or is already open, is written in place; once `interrupt` is set, a write there
/// that is stuck fails.
void write_file(const std::string& path, std::string_view text, const std::atomic<bool>& interrupt);

/// Fails now if write_file(path) is bound to fail later.
void check_writable(const std::string& path);

/// Makes the directory if need be, and checks that files can be written there.
void prepare_directory(const std::string& path);

/// Equal for two paths if writing to one would spoil what the other has, or will have. "-" for standard
/// output, under any name; empty for a device that keeps nothing, such as /dev/null or a terminal.
std::string file_identity(const std::string& path);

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

/// Standard input, line by line, in a way that a limit or Ctrl-C can end.
class LineReader {
 public:
  explicit LineReader(const std::atomic<bool>& interrupt) : interrupt_(interrupt) {}

  /// Normalized, and nothing at the end. Throws GaveUp or InputError; after a failed read it is at the end.
  std::optional<std::string> next();

 private:
  void read_more();

  const std::atomic<bool>& interrupt_;
  std::string pending_;
  bool has_ended_ = false;
};

/// A file of lines that only grows, and that one process at a time may have, where there are locks.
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
  void sync_folder() const;

  std::string path_;
  Descriptor file_;
  std::uint64_t size_ = 0;  // of the lines that were there at first
  bool is_locked_ = false;
};

}  // namespace popcheck
