// The documents that an editor has open, and the programs that they make.
#pragma once

#include <memory>

#include "apps/lsp/names.hpp"
#include "support/json.hpp"

namespace popcheck::lsp {

/// A file with all that it imports.
struct Analysis {
  Analysis(const std::string& path, const Unsaved& unsaved);

  /// Null if the file is none of its sources.
  const Source* source_of(const std::string& key) const;

  std::shared_ptr<const Program> program;
  Names names;
  std::vector<std::string> keys;  // of its sources, as Unsaved has them
};

class Workspace {
 public:
  void add_folder(const std::string& uri);
  /// Opens the document if need be. A change without a range is its whole text.
  void change(const std::string& uri, const Json& changes);
  void close(const std::string& uri);
  /// Comes before each message, since any file may have changed on disk.
  void forget() { analyses_.clear(); }

  struct View {
    const Analysis& analysis;
    const Source& source;
  };
  /// An open document, in its own program; or in that of another open one which imports it and has what it
  /// lacks. Throws Refusal if it is not open, and InputError if it is no text.
  View view(const std::string& uri);
  /// By URI: all that there are, with an empty list for each open document that has none.
  std::map<std::string, Json> diagnostics();

  /// A bundled file is first written out, so that any editor can open it.
  Json location(const Location& at) const;
  std::string uri_of(const std::string& key) const;
  const Unsaved& unsaved() const { return unsaved_; }
  struct File {
    std::string text;
    std::set<std::string> names;  // its own, and those of links to it
  };
  /// The user's models that are open, or in the editor's folders, by their keys.
  std::map<std::string, File> files() const;

 private:
  const Analysis& analysis_of(const std::string& key);
  Json diagnostic_json(const Analysis& analysis, const Diagnostic& one, const Location& at) const;
  void add_diagnostics(const std::string& uri, std::map<std::string, Json>& all);

  std::vector<std::string> folders_;
  std::map<std::string, std::string> keys_;  // by the URIs of the open documents
  Unsaved unsaved_;
  std::map<std::string, Analysis> analyses_;
};

/// Of a source, bundled or not.
std::string key_of(const Source& source);
bool is_bundled(const std::string& key);

}  // namespace popcheck::lsp
