// One thread does all, in the order of the messages. A model is read in a few milliseconds, so a request can
// be cancelled only while it waits; and of many changes in a row only the last is read.
#include "apps/lsp/server.hpp"

#include "api/popcheck.hpp"
#include "apps/lsp/channel.hpp"
#include "apps/lsp/completion.hpp"
#include "apps/lsp/outline.hpp"
#include "apps/lsp/places.hpp"
#include "apps/lsp/rename.hpp"
#include "support/unicode.hpp"

namespace popcheck::lsp {
namespace {

struct Cursor {
  const Analysis& analysis;
  const Source& source;
  std::uint32_t offset;
  const Mention* mention;
};

class Server {
 public:
  int run() {
    while (const std::optional<Json> message = channel_.receive()) {
      if (!message->is_object() || (message->contains("method") && !(*message)["method"].is_string())) {
        refuse(nullptr, message->is_discarded() ? Refusal("this is no JSON", Code::ParseError)
                                                : Refusal("this is no message", Code::InvalidRequest));
      } else if (message->value("method", "") == "exit") {
        break;
      } else if (message->contains("method")) {  // else it is a response, and nothing was asked
        handle(*message);
      }
      if (is_stale_ && !waits("textDocument/didChange")) handle({{"method", kPublish}});
    }
    return phase_ == Phase::ShutDown ? 0 : 1;
  }

 private:
  enum class Phase { New, Running, ShutDown };
  static constexpr const char* kPublish = "textDocument/publishDiagnostics";

  static void refuse(const Json& id, const Refusal& why) {
    Channel::send({{"id", id}, {"error", {{"code", why.code}, {"message", printable(why.what())}}}});
  }

  bool waits(std::string_view method, const Json& id = {}) {
    return std::ranges::any_of(channel_.waiting(), [&](const Json& later) {
      const Json::json_pointer cancelled("/params/id");
      return later.contains("method") && later["method"] == method &&
             (id.is_null() || (later.contains(cancelled) && later[cancelled] == id));
    });
  }

  void handle(const Json& message) {
    const std::string method = message["method"];
    const Json params = message.value("params", Json::object());
    workspace_.forget();
    const auto fail = [&](const Refusal& why) {
      if (message.contains("id")) return refuse(message["id"], why);
      Channel::send({{"method", "window/logMessage"},
                     {"params", {{"type", 1}, {"message", printable(method + ": " + why.what())}}}});
    };
    try {
      if (!message.contains("id")) return phase_ == Phase::Running ? take(method, params) : void();
      const bool is_cancelled =
          method.starts_with("textDocument/") && waits("$/cancelRequest", message["id"]);
      if (is_cancelled) throw Refusal("it was cancelled", Code::RequestCancelled);
      Channel::send({{"id", message["id"]}, {"result", answer(method, params)}});
    } catch (const Refusal& why) {
      fail(why);
    } catch (const InputError& error) {
      fail(Refusal(error.diagnostic().brief()));
    } catch (const Json::exception& error) {
      fail(Refusal(error.what(), Code::InvalidParams));
    } catch (const std::exception& error) {
      fail(Refusal(error.what(), Code::InternalError));
    }
  }

  void take(const std::string& method, const Json& params) {
    if (method == kPublish) return publish();
    if (method == "textDocument/didOpen") {
      workspace_.change(params.at("textDocument").at("uri"), Json::array({params.at("textDocument")}));
    } else if (method == "textDocument/didChange") {
      workspace_.change(params.at("textDocument").at("uri"), params.at("contentChanges"));
    } else if (method == "textDocument/didClose") {
      workspace_.close(params.at("textDocument").at("uri"));
    } else if (method != "textDocument/didSave" && method != "workspace/didChangeWatchedFiles") {
      return;
    }
    is_stale_ = true;
  }

  void publish() {
    is_stale_ = false;
    std::map<std::string, Json> all = workspace_.diagnostics();
    for (const std::string& uri : std::exchange(marked_, {})) all.try_emplace(uri, Json::array());
    for (const auto& [uri, diagnostics] : all) {
      Channel::send({{"method", kPublish}, {"params", {{"uri", uri}, {"diagnostics", diagnostics}}}});
      if (!diagnostics.empty()) marked_.push_back(uri);
    }
  }

  Json initialize(const Json& params) {
    const Json::json_pointer nesting(
        "/capabilities/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport");
    takes_nested_outline_ = params.contains(nesting) && params[nesting] == true;
    const Json folders = params.value("workspaceFolders", Json());
    for (const Json& folder : folders) workspace_.add_folder(folder.at("uri"));
    if (folders.empty() && params.value("rootUri", Json()).is_string())
      workspace_.add_folder(params["rootUri"]);
    phase_ = Phase::Running;
    constexpr int kIncremental = 2;
    return {{"capabilities",
             {{"positionEncoding", "utf-16"},
              {"textDocumentSync", {{"openClose", true}, {"change", kIncremental}, {"save", true}}},
              {"definitionProvider", true},
              {"hoverProvider", true},
              {"completionProvider", {{"triggerCharacters", Json::array({"."})}}},
              {"documentSymbolProvider", true},
              {"renameProvider", {{"prepareProvider", true}}}}},
            {"serverInfo", {{"name", "popcheck"}, {"version", version()}}}};
  }

  Json answer(const std::string& method, const Json& params) {
    if (phase_ == Phase::ShutDown) throw Refusal("the server has been shut down", Code::InvalidRequest);
    if (method == "initialize")
      return phase_ == Phase::New ? initialize(params)
                                  : throw Refusal("it is initialized", Code::InvalidRequest);
    if (phase_ == Phase::New) throw Refusal("'initialize' must come first", Code::ServerNotInitialized);
    if (method == "shutdown") return phase_ = Phase::ShutDown, is_stale_ = false, Json();
    if (method == "textDocument/documentSymbol") {
      const std::string uri = params.at("textDocument").at("uri");
      const Json outline = outline_of(workspace_.view(uri).source);
      return takes_nested_outline_ ? outline : flat_outline(outline, uri);
    }
    if (method == "textDocument/definition") return definition(cursor(params));
    if (method == "textDocument/hover") return hover(cursor(params));
    if (method == "textDocument/prepareRename") return range_of(own_name(cursor(params)).at);
    if (method == "textDocument/rename") {
      const Cursor at = cursor(params);
      return rename(workspace_, at.analysis, own_name(at), params.at("newName"));
    }
    if (method == "textDocument/completion") {
      const Cursor at = cursor(params);
      return completions(*at.analysis.program, at.analysis.names, at.source, at.offset);
    }
    throw Refusal("there is no method " + method, Code::MethodNotFound);
  }

  Cursor cursor(const Json& params) {
    const auto [analysis, source] = workspace_.view(params.at("textDocument").at("uri"));
    const std::uint32_t offset = offset_of(source, params.at("position"));
    return {analysis, source, offset, analysis.names.find(source, offset)};
  }

  Json definition(const Cursor& at) const {
    for (const auto& [path, to] : at.analysis.program->links) {
      if (path.source == &at.source && path.offset <= at.offset && at.offset <= path.offset + path.length)
        return workspace_.location({to});
    }
    const bool is_declared = at.mention != nullptr && at.mention->declared.source != nullptr;
    return is_declared ? workspace_.location(at.mention->declared) : Json();
  }

  static const Mention& own_name(const Cursor& at) {
    if (at.mention == nullptr) throw Refusal("there is no name here");
    const std::string_view name = at.mention->at.text();
    if (at.mention->declared.source == nullptr) throw Refusal(fmt::format("'{}' is built in", name));
    if (is_bundled(key_of(*at.mention->declared.source)))
      throw Refusal(fmt::format("'{}' is declared in the bundled library", name));
    return *at.mention;
  }

  // As plain text, so that a comment stays text.
  static Json hover(const Cursor& at) {
    if (at.mention == nullptr) return nullptr;
    const std::string comment = at.analysis.names.comment(*at.mention);
    const std::string text =
        at.analysis.names.heading(*at.mention) + (comment.empty() ? "" : "\n\n" + comment);
    return {{"contents", {{"kind", "plaintext"}, {"value", printable_lines(text)}}},
            {"range", range_of(at.mention->at)}};
  }

  Channel channel_;
  Workspace workspace_;
  Phase phase_ = Phase::New;
  bool takes_nested_outline_ = false;
  bool is_stale_ = false;            // whether the editor's diagnostics are
  std::vector<std::string> marked_;  // the URIs that have some
};

}  // namespace

int serve() { return Server().run(); }

}  // namespace popcheck::lsp
