// Standard input, line by line, in a way that a limit or Ctrl-C can end.
#pragma once

#include <atomic>
#include <optional>
#include <string>

namespace popcheck {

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

}  // namespace popcheck
