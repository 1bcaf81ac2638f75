// A file may be a part of several programs, each of which ties the name to more places. When all are known,
// the programs are read again with the new name, and must have the same names standing for the same things.
#include "apps/lsp/rename.hpp"

#include <filesystem>
#include <list>

#include "apps/lsp/channel.hpp"
#include "apps/lsp/places.hpp"
#include "language/syntax/lexer.hpp"
#include "support/lists.hpp"

namespace popcheck::lsp {
namespace {

using Places = std::map<std::string, std::map<std::uint32_t, Location>>;  // by file and offset

const std::string& key_in(const Analysis& analysis, const Source* source) {
  const std::deque<Source>& sources = analysis.program->sources;
  return analysis
      .keys[std::ranges::find(sources, source, [](const Source& one) { return &one; }) - sources.begin()];
}

void add_places(const Analysis& analysis, const Location& declared, Places& places) {
  for (const Mention& one : analysis.names.mentions()) {
    if (one.declared == declared) places[key_in(analysis, one.at.source)].emplace(one.at.offset, one.at);
  }
}

// Null if it has none of the places.
const Mention* first_among(const Analysis& analysis, const Places& places) {
  for (const auto& [key, own] : places) {
    const Source* source = analysis.source_of(key);
    for (const auto& [offset, at] : own) {
      if (const Mention* found = source != nullptr ? analysis.names.find(*source, offset) : nullptr)
        return found;
    }
  }
  return nullptr;
}

// Adds the places that other programs tie to these, and returns the programs that have any. Only a file that
// has one, or names the file of such a program, can be the next.
std::list<Analysis> follow_to_importers(const Workspace& workspace, Places& places) {
  std::map<std::string, Workspace::File> files = workspace.files();
  std::list<Analysis> involved;
  std::list<Analysis> others;
  std::set<std::string> read;
  std::set<std::string> names;
  const auto reach = [&](const std::string& key) {
    if (!is_bundled(key) && read.insert(key).second) others.emplace_back(key, workspace.unsaved());
  };
  for (std::size_t before = 1; std::exchange(before, involved.size()) != involved.size();) {
    for (const auto& [key, own] : places) reach(key);
    for (const Analysis& one : involved) {
      names.merge(files[one.keys[0]].names);
      names.insert(std::filesystem::path(one.keys[0]).filename());
    }
    for (const auto& [key, file] : files) {
      const auto is_in_text = [&text = file.text](const std::string& name) {
        return text.find(name) != std::string::npos;
      };
      if (std::ranges::any_of(names, is_in_text)) reach(key);
    }
    for (auto next = others.begin(); next != others.end();) {
      const auto other = next++;
      const Mention* shared = first_among(*other, places);
      if (shared == nullptr) continue;
      add_places(*other, shared->declared, places);
      involved.splice(involved.end(), others, other);
    }
  }
  return involved;
}

// For each name, the first that stands for the same.
std::vector<std::size_t> ties_of(const Analysis& analysis) {
  std::map<Location, std::size_t> first;
  std::vector<std::size_t> ties;
  for (const Mention& one : analysis.names.mentions())
    ties.push_back(one.declared.source == nullptr ? ~std::size_t{0}
                                                  : first.emplace(one.declared, ties.size()).first->second);
  return ties;
}

void require_name(const std::string& name) {
  Findings ignored;
  const Source source("", name);
  const Token first = tokenize(source, ignored)[0];
  if (first.kind != Token::Kind::Word || first.at.text() != name || first.text != name)
    throw Refusal(
        fmt::format("'{}' is no name: a name has letters, digits and _, and begins with no digit", name));
}

// What has a mistake was not read, so a name in it would be missed. A part may lack what its importer has.
void require_flawless(const std::list<Analysis>& involved) {
  for (const Analysis& one : involved) {
    const auto imports_it = [&](const Analysis& other) {
      return &other != &one && other.source_of(one.keys[0]);
    };
    if (!one.program->errors.empty() && std::ranges::none_of(involved, imports_it))
      throw Refusal("a mistake must be mended first: " + one.program->errors[0].brief());
  }
}

void require_same_meaning(const std::list<Analysis>& involved, const Places& places, Unsaved texts,
                          const std::string& name) {
  for (const auto& [key, own] : places) {
    std::string& text = texts[key] = own.begin()->second.source->text;
    for (auto place = own.rbegin(); place != own.rend(); ++place)
      text.replace(place->first, place->second.length, name);
  }
  for (const Analysis& before : involved) {
    const Analysis after(before.keys[0], texts);
    if (!before.program->errors.empty()) continue;
    if (!after.program->errors.empty())
      throw Refusal("that would make a mistake: " + after.program->errors[0].brief());
    if (ties_of(before) != ties_of(after))
      throw Refusal(fmt::format("'{}' has a meaning already in {}", name, before.program->name));
  }
}

}  // namespace

Json rename(const Workspace& workspace, const Analysis& analysis, const Mention& mention,
            const std::string& name) {
  require_name(name);
  Places places;
  add_places(analysis, mention.declared, places);
  const std::list<Analysis> involved = follow_to_importers(workspace, places);
  Json changes = Json::object();
  for (const auto& [key, own] : places) {
    if (is_bundled(key))
      throw Refusal(
          fmt::format("the bundled {} uses '{}'", own.begin()->second.source->name, mention.at.text()));
    Json& edits = changes[workspace.uri_of(key)];
    for (const auto& [offset, at] : own) edits.push_back({{"range", range_of(at)}, {"newText", name}});
  }
  require_flawless(involved);
  require_same_meaning(involved, places, workspace.unsaved(), name);
  return {{"changes", changes}};
}

}  // namespace popcheck::lsp
