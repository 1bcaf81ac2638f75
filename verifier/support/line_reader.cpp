#include "support/line_reader.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include <poll.h>
#include <unistd.h>

#include "support/files.hpp"
#include "support/limits.hpp"

namespace popcheck {

// It waits only a moment.
void LineReader::read_more() {
  if (pollfd request{.fd = STDIN_FILENO, .events = POLLIN}; poll(&request, 1, 50) <= 0) return;
  std::array<char, 4096> block{};
  const ssize_t length = read(STDIN_FILENO, block.data(), block.size());
  if (length < 0 && (errno == EINTR || errno == EAGAIN)) return;
  has_ended_ = length <= 0;
  if (length < 0) throw InputError("cannot read standard input: " + std::generic_category().message(errno));
  pending_.append(block.data(), static_cast<std::size_t>(length));
}

std::optional<std::string> LineReader::next() {
  constexpr std::size_t kMaxLine = std::size_t{1} << 16U;
  for (;; read_more()) {
    if (interrupt_) throw GaveUp(Cause::Interrupt, "interrupted");
    if (has_ended_ && pending_.empty()) return std::nullopt;
    limits::check();
    const std::size_t length = std::min(pending_.find('\n'), pending_.size());
    if (length == pending_.size() && length < kMaxLine && !has_ended_) continue;
    const std::string line = pending_.substr(0, length);
    pending_.erase(0, length + 1);
    if (length >= kMaxLine) throw InputError("the line is too long");
    return normalize_text(line, "standard input");
  }
}

}  // namespace popcheck
