// JSON-RPC on standard input and output, with the headers of the Language Server Protocol.
#pragma once

#include <deque>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "support/json.hpp"

namespace popcheck::lsp {

enum class Code {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  RequestFailed = -32803,
  RequestCancelled = -32800,
};

/// Why a request has no result.
struct Refusal : std::runtime_error {
  explicit Refusal(const std::string& message, Code why = Code::RequestFailed)
      : std::runtime_error(message), code(why) {}
  Code code;
};

class Channel {
 public:
  /// Waits for the next message, which is discarded if it is no JSON. Nothing at the end of the input. Throws
  /// InputError for a broken header, since no later message could be found.
  std::optional<Json> receive();
  /// Those that have come already, and that receive() has yet to give.
  const std::deque<Json>& waiting();

  static void send(Json message);

 private:
  void read_more();
  bool take_message();

  std::string bytes_;
  std::deque<Json> messages_;
  bool has_ended_ = false;
};

}  // namespace popcheck::lsp
