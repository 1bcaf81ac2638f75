#include "apps/lsp/workspace.hpp"

#include <filesystem>

#include "apps/lsp/channel.hpp"
#include "apps/lsp/places.hpp"
#include "support/embedded.hpp"
#include "support/files.hpp"
#include "support/lists.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace popcheck::lsp {
namespace {

namespace fs = std::filesystem;

const fs::path& library_folder() {
  static const fs::path kFolder = [] {
    fs::path cache = environment("XDG_CACHE_HOME");
    if (!cache.is_absolute()) cache = fs::path(environment("HOME")) / ".cache";
    return file_key(cache / "popcheck" / replaced(build_identity(), " ", "-"));
  }();
  return kFolder;
}

// All of it, since its files import one another.
void write_library() {
  static const std::atomic<bool> kNever = false;
  for (const EmbeddedFile& file : embedded_files()) {
    const fs::path path = library_folder() / file.path;
    if (!file.path.ends_with(".pop") || read_head(path, file.text.size() + 1) == file.text) continue;
    prepare_directory(path.parent_path());
    fs::remove(path);
    write_file(path, file.text, kNever);
    fs::permissions(path, fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read);
  }
}

const Source* source_named(const Program& program, const std::optional<Position>& at) {
  if (!at) return nullptr;
  const auto found = std::ranges::find(program.sources, at->file, &Source::name);
  return found == program.sources.end() ? nullptr : &*found;
}

std::ptrdiff_t errors_in(const Program& program, const Source& source) {
  return std::ranges::count(program.errors, &source,
                            [&](const Diagnostic& one) { return source_named(program, one.at); });
}

// What is replaced is not read, so the importer would not have that mistake.
bool replaces_a_mistake(const Program& importer, const Program& own) {
  return std::ranges::any_of(importer.replaced, [&](const auto& replaced) {
    const syntax::Declaration* old = own.find(replaced.first, replaced.second.text);
    return old != nullptr && std::ranges::any_of(own.errors, [&](const Diagnostic& error) {
             return source_named(own, error.at) == old->at.source &&
                    location_of(*old->at.source, *error.at).offset - old->at.offset < old->at.length;
           });
  });
}

// The import in `importer` through which the source came in; or else its start.
Location import_of(const Program& program, const Source* source, const Source& importer) {
  for (;;) {
    const auto link = std::ranges::find(program.links, source, &Program::Link::to);
    if (link == program.links.end()) return {&importer};
    if (link->at.source == &importer) return link->at;
    source = link->at.source;
  }
}

}  // namespace

std::string key_of(const Source& source) { return file_key(library_folder() / source.name); }

bool is_bundled(const std::string& key) { return key.starts_with((library_folder() / "").string()); }

Analysis::Analysis(const std::string& path, const Unsaved& unsaved)
    : program(read_program(path, "", unsaved)), names(*program), keys(mapped(program->sources, key_of)) {}

const Source* Analysis::source_of(const std::string& key) const {
  const auto found = std::ranges::find(keys, key);
  return found == keys.end() ? nullptr : &program->sources[found - keys.begin()];
}

void Workspace::add_folder(const std::string& uri) {
  if (const std::optional<std::string> path = path_of_uri(uri)) folders_.push_back(*path);
}

void Workspace::change(const std::string& uri, const Json& changes) {
  // A document that is in no folder has no files beside it.
  const std::string key = file_key(path_of_uri(uri).value_or("/dev/null/" + replaced(uri, "/", "%2F")));
  keys_[uri] = key;
  std::string& text = unsaved_[key];
  for (const Json& one : changes) {
    std::string given = replaced(replaced(one.at("text").get<std::string>(), "\r\n", "\n"), "\r", "\n");
    if (one.contains("range")) {
      const Source before("", text);
      const std::uint32_t start = offset_of(before, one["range"].at("start"));
      text.replace(start, std::max(offset_of(before, one["range"].at("end")), start) - start, given);
    } else {
      text = std::move(given);
    }
    if (text.starts_with("\uFEFF")) text.replace(0, 3, " ");  // it is the editor's first character
  }
}

void Workspace::close(const std::string& uri) {
  const auto closed = keys_.extract(uri);
  if (closed && !has_item(keys_, closed.mapped(), [](const auto& entry) { return entry.second; }))
    unsaved_.erase(closed.mapped());
}

const Analysis& Workspace::analysis_of(const std::string& key) {
  return analyses_.try_emplace(key, key, unsaved_).first->second;
}

Workspace::View Workspace::view(const std::string& uri) {
  if (!keys_.contains(uri)) throw Refusal("this document is not open: " + uri, Code::InvalidParams);
  const std::string& key = keys_.at(uri);
  const Analysis* best = &analysis_of(key);
  const auto errors = [&](const Analysis& one) { return errors_in(*one.program, *one.source_of(key)); };
  for (const auto& [other, text] : unsaved_) {
    if (errors(*best) == 0) break;
    try {
      const Analysis& theirs = analysis_of(other);
      if (theirs.source_of(key) != nullptr && errors(theirs) < errors(*best) &&
          !replaces_a_mistake(*theirs.program, *analysis_of(key).program))
        best = &theirs;
    } catch (const InputError&) {  // which that document shows
    }
  }
  return {*best, *best->source_of(key)};
}

std::string Workspace::uri_of(const std::string& key) const {
  const auto open = std::ranges::find(keys_, key, [](const auto& entry) { return entry.second; });
  if (open != keys_.end()) return open->first;
  for (const std::string& folder : folders_) {  // which the editor may know by a link
    const std::string real = (fs::path(file_key(folder)) / "").string();
    if (key.starts_with(real)) return uri_of_path(fs::path(folder) / key.substr(real.size()));
  }
  return uri_of_path(key);
}

Json Workspace::location(const Location& at) const {
  const std::string key = key_of(*at.source);
  if (is_bundled(key)) write_library();
  return {{"uri", uri_of(key)}, {"range", range_of(at)}};
}

Json Workspace::diagnostic_json(const Analysis& analysis, const Diagnostic& one, const Location& at) const {
  Json json = {{"range", range_of(at)},
               {"severity", one.severity == Severity::Error ? 1 : 2},
               {"source", "popcheck"},
               {"message", printable(one.message)}};
  for (const Diagnostic& note : one.notes) {
    const Source* source = source_named(*analysis.program, note.at);
    try {
      json["relatedInformation"].push_back(
          {{"location", location(source != nullptr ? location_of(*source, *note.at) : at)},
           {"message", printable(note.message)}});
    } catch (const InputError&) {  // the library cannot be written out
      json["message"] = printable(one.message + "; " + note.brief());
    }
  }
  return json;
}

// An error in another file shows at the import too. An open file speaks for itself.
void Workspace::add_diagnostics(const std::string& uri, std::map<std::string, Json>& all) {
  const auto [analysis, own] = view(uri);
  const Program& program = *analysis.program;
  std::vector<Diagnostic> found = program.errors;
  append(found, popcheck::diagnostics(program.warnings));
  for (const Diagnostic& one : found) {
    const Source* source = source_named(program, one.at);
    if (source == nullptr || source == &own) {
      all[uri].push_back(
          diagnostic_json(analysis, one, source != nullptr ? location_of(own, *one.at) : Location{&own}));
      continue;
    }
    if (&own != &program.sources[0]) continue;
    if (one.severity == Severity::Error) {
      const Diagnostic imported{
          .message = fmt::format("in {}:{}: {}", fs::path(source->name).filename().string(), one.at->line,
                                 one.message),
          .notes = {{.at = one.at, .message = one.message}}};
      all[uri].push_back(diagnostic_json(analysis, imported, import_of(program, source, own)));
    }
    const std::string key = key_of(*source);
    if (is_bundled(key) || unsaved_.contains(key)) continue;
    Json& theirs = all[uri_of(key)];
    const Json json = diagnostic_json(analysis, one, location_of(*source, *one.at));
    if (std::find(theirs.begin(), theirs.end(), json) == theirs.end()) theirs.push_back(json);
  }
}

std::map<std::string, Json> Workspace::diagnostics() {
  std::map<std::string, Json> all;
  for (const auto& [uri, key] : keys_) {
    all[uri] = Json::array();
    try {
      if (!is_bundled(key)) add_diagnostics(uri, all);
    } catch (const InputError& error) {
      const Source empty("", "");
      all[uri].push_back({{"range", range_of({&empty})},
                          {"severity", 1},
                          {"message", printable(error.diagnostic().message)}});
    }
  }
  return all;
}

std::map<std::string, Workspace::File> Workspace::files() const {
  constexpr std::size_t kMostEntries = 200'000;
  constexpr auto kOptions =
      fs::directory_options::skip_permission_denied | fs::directory_options::follow_directory_symlink;
  std::map<std::string, File> all;
  for (const auto& [key, text] : unsaved_) all[key] = {text, {fs::path(key).filename()}};
  std::set<std::string> followed;
  std::size_t seen = 0;
  for (const std::string& folder : folders_) {
    std::error_code error;
    std::error_code ignored;
    for (fs::recursive_directory_iterator entry(folder, kOptions, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
      if (++seen > kMostEntries)
        throw Refusal(fmt::format("'{}' has too many files to look for the models among them", folder));
      const std::string& path = entry->path().native();
      const std::string name = path.substr(path.rfind('/') + 1);
      if (name[0] == '.' || (entry->is_symlink(ignored) && !followed.insert(file_key(path)).second))
        entry.disable_recursion_pending();
      if (!name.ends_with(".pop") || !entry->is_regular_file(ignored)) continue;
      const auto [file, is_new] = all.try_emplace(file_key(path));
      if (is_new) file->second.text = read_bytes(path, std::numeric_limits<std::uint32_t>::max());
      file->second.names.insert({name, fs::path(file->first).filename()});
    }
  }
  std::erase_if(all, [](const auto& file) { return is_bundled(file.first); });
  return all;
}

}  // namespace popcheck::lsp
