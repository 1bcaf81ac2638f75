#include "apps/lsp/channel.hpp"

#include <charconv>

#include <poll.h>
#include <strings.h>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace popcheck::lsp {
namespace {

constexpr std::size_t kMaxHeaderBytes = 4096;
constexpr std::size_t kMaxMessageBytes = std::size_t{64} << 20U;
constexpr int kMaxNesting = 200;

std::size_t content_length(std::string_view header) {
  for (const std::string& line : split(header, '\n')) {
    const std::size_t colon = line.find(':');
    if (strcasecmp(line.substr(0, colon).c_str(), "Content-Length") != 0) continue;
    const std::string_view value = trim(std::string_view(line).substr(colon + 1));
    std::size_t length = 0;
    const auto [end, error] = std::from_chars(value.begin(), value.end(), length);
    if (error == std::errc() && end == value.end() && length <= kMaxMessageBytes) return length;
  }
  throw InputError("a message must begin with a Content-Length of at most {}, and an empty line",
                   kMaxMessageBytes);
}

}  // namespace

void Channel::read_more() {
  std::array<char, 65536> block{};
  const ssize_t length = read(STDIN_FILENO, block.data(), block.size());
  if (length > 0) bytes_.append(block.data(), static_cast<std::size_t>(length));
  has_ended_ = length == 0 || (length < 0 && errno != EINTR && errno != EAGAIN);
  while (take_message()) {
  }
}

bool Channel::take_message() {
  const std::string_view header = std::string_view(bytes_).substr(0, kMaxHeaderBytes);
  const std::size_t end = header.find("\r\n\r\n");
  if (end == std::string::npos && header.size() < kMaxHeaderBytes) return false;
  const std::size_t length = content_length(end == std::string::npos ? "" : header.substr(0, end));
  if (bytes_.size() < end + 4 + length) return false;
  const auto is_shallow = [](int depth, Json::parse_event_t, const Json&) { return depth < kMaxNesting; };
  messages_.push_back(Json::parse(bytes_.substr(end + 4, length), is_shallow, false));
  bytes_.erase(0, end + 4 + length);
  return true;
}

const std::deque<Json>& Channel::waiting() {
  for (pollfd input{.fd = STDIN_FILENO, .events = POLLIN}; !has_ended_ && poll(&input, 1, 0) > 0;)
    read_more();
  return messages_;
}

std::optional<Json> Channel::receive() {
  for (pollfd input{.fd = STDIN_FILENO, .events = POLLIN}; messages_.empty() && !has_ended_;) {
    if (poll(&input, 1, -1) > 0) read_more();
  }
  if (messages_.empty()) return std::nullopt;
  Json message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

void Channel::send(Json message) {
  static const std::atomic<bool> kNever = false;
  message["jsonrpc"] = "2.0";
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  write_file("-", fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body), kNever);
}

}  // namespace popcheck::lsp
