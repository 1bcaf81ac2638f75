#include "language/typed/program.hpp"

#include <filesystem>

#include "language/syntax/parser.hpp"
#include "language/typed/resolve.hpp"
#include "support/embedded.hpp"
#include "support/files.hpp"
#include "support/function_ref.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

namespace fs = std::filesystem;
using syntax::Declaration;

constexpr std::size_t kMaxImportDepth = 64;

struct Origin {
  enum class Kind { Disk, Library, Memory };
  Kind kind;
  std::string path;
};

std::optional<Origin> on_disk(const fs::path& path, const Unsaved& unsaved) {
  if (!unsaved.empty() && unsaved.contains(file_key(path))) return Origin{Origin::Kind::Disk, path.string()};
  std::error_code ignored;
  if (!fs::exists(path, ignored) || fs::is_directory(path, ignored)) return std::nullopt;
  // The shorter name is for messages; through a link it may be another file.
  const fs::path shorter = path.lexically_normal();
  return Origin{Origin::Kind::Disk, (fs::equivalent(path, shorter, ignored) ? shorter : path).string()};
}

std::optional<Origin> in_library(const fs::path& path) {
  const std::string normal = path.lexically_normal().string();
  if (!normal.ends_with(".pop") || find_embedded(normal) == nullptr) return std::nullopt;
  return Origin{Origin::Kind::Library, normal};
}

// Declarations with the same key clash, or replace one another.
std::optional<std::pair<Declaration::Kind, std::string>> key_of(const Declaration& declared) {
  using enum Declaration::Kind;
  switch (declared.kind) {
    case Param:
    case Const:
    case Def: return std::pair(Def, declared.name.text);
    case Type:
    case Proc:
    case Rule:
    case Action:
    case Property: return std::pair(declared.kind, declared.name.text);
    default: return std::nullopt;
  }
}

class Loader {
 public:
  explicit Loader(const std::string& name, Unsaved unsaved = {}) : unsaved_(std::move(unsaved)) {
    program_->name = name;
  }

  std::shared_ptr<const Program> load(const Origin& origin, std::string text) {
    if (origin.kind == Origin::Kind::Disk && !is_unsaved(origin))
      program_->file = fs::absolute(origin.path).lexically_normal().string();
    include(origin, std::move(text), nullptr);
    for (Declaration& replacement : replacements_) collect([&] { replace(std::move(replacement)); });
    for (const Source& question : program_->questions) collect([&] { ask(question); });
    index();
    resolve(*program_, findings_);
    report();
    return program_;
  }

  std::shared_ptr<const Program> reload(std::span<const Source> sources, const std::vector<bool>& imports) {
    given_sources_ = sources;
    given_imports_ = &imports;
    return load({Origin::Kind::Memory, sources[0].name}, sources[0].text);
  }

  std::shared_ptr<const Program> reload(const Program& same, const std::vector<std::string>& formulas) {
    program_->file = same.file;
    program_->saved = same.saved;
    for (const std::string& text : formulas) program_->questions.emplace_back("--ask", text);
    return reload(std::vector(same.sources.begin(), same.sources.end()), same.imports);
  }

  std::string text_of(const Origin& origin) {
    if (origin.kind != Origin::Kind::Disk) return std::string(find_embedded(origin.path)->text);
    std::string bytes =
        is_unsaved(origin) ? unsaved_.at(file_key(origin.path)) : read_bytes(origin.path, kMaxFileBytes);
    require_at_most(bytes.size(), kMaxFileBytes, origin.path);
    std::string text = normalize_text(bytes, origin.path);
    if (bytes != text) program_->saved[origin.path] = std::move(bytes);
    return text;
  }

 private:
  bool is_unsaved(const Origin& origin) const {
    return !unsaved_.empty() && unsaved_.contains(file_key(origin.path));
  }

  bool collect(FunctionRef<void()> work) try {
    work();
    return true;
  } catch (const ModelError& mistake) {
    findings_.add(mistake);
    return false;
  }

  void ask(const Source& question) {
    Declaration declared{.kind = Declaration::Kind::Property, .name = {question_name(++questions_)}};
    Findings own;
    parse_property(question, own, declared);
    append(findings_.warnings, own.warnings);
    program_->may_read_ids |= question.text.find("id") != std::string::npos;
    add(std::move(declared));
  }

  void index() {
    for (Declaration& declared : program_->declarations) {
      program_->kinds.insert(declared.kind);
      if (const auto key = key_of(declared)) program_->by_name.emplace(*key, &declared);
      for (syntax::Variable& variable : declared.variables) {
        program_->variables_by_name.emplace(std::pair(declared.kind, variable.binder.name.text), &variable);
        program_->variables_by_role[declared.kind].push_back(&variable);
      }
    }
  }

  void report() {
    std::ranges::stable_sort(findings_.errors, {}, [&](const Diagnostic& one) {
      const auto source = std::ranges::find(program_->sources, one.at->file, &Source::name);
      return std::tuple(source - program_->sources.begin(), one.at->line, one.at->column);
    });
    if (findings_.is_full())
      findings_.errors.back() = {
          .message =
              fmt::format("there are more than {} errors, and no more are shown", Findings::kMostErrors)};
    program_->errors = std::move(findings_.errors);
    program_->warnings = std::move(findings_.warnings);
  }

  // A file on disk that has the path and the text of a bundled one is that one. So in a copy of the library,
  // what one file finds beside it and another finds bundled is still imported once.
  static std::string identity(const Origin& origin, std::string_view text) {
    if (origin.kind != Origin::Kind::Disk) return origin.path;
    std::string path = file_key(origin.path);
    for (const EmbeddedFile& file : embedded_files()) {
      if (path.ends_with(fmt::format("/{}", file.path)) && file.text == text) return std::string(file.path);
    }
    return path;
  }

  void include(const Origin& origin, std::string text, const Source* importer) {
    const std::string id = identity(origin, text);
    open_.emplace_back(id, origin.path);
    const Source& source = program_->sources.emplace_back(Source{origin.path, std::move(text)});
    included_.emplace(id, &source);
    std::set<const Source*>& importers = importers_[&source];
    if (importer != nullptr) importers = importers_[importer];
    importers.insert(&source);
    syntax::File file = parse_file(source, findings_);
    std::ranges::move(file.enum_names, std::back_inserter(program_->written_enum_names));
    program_->may_read_ids |= file.names_id;
    std::vector<Declaration> replacements;
    for (Declaration& declared : file.declarations) {
      if (declared.replaces) {
        replacements.push_back(std::move(declared));
      } else if (declared.kind == Declaration::Kind::Import) {
        findings_.has_gap |= !collect([&] { follow(origin, declared.name); });
      } else {
        collect([&] { add(std::move(declared)); });
      }
    }
    // After those of the imports, so that a variant of a variant has the last word.
    std::ranges::move(replacements, std::back_inserter(replacements_));
    open_.pop_back();
  }

  void follow_again(const syntax::Name& path) {
    program_->imports.push_back(given_imports_->at(program_->imports.size()));
    if (!program_->imports.back()) return;
    const Source& next = given_sources_[program_->sources.size()];
    include({Origin::Kind::Memory, next.name}, next.text, path.at.source);
  }

  void follow(const Origin& importer, const syntax::Name& path) {
    if (given_imports_ != nullptr) return follow_again(path);
    const fs::path beside = fs::path(importer.path).parent_path() / path.text;
    std::optional<Origin> found;
    if (importer.kind == Origin::Kind::Disk) found = on_disk(beside, unsaved_);
    if (importer.kind == Origin::Kind::Library) found = in_library(beside);
    if (!found) found = in_library(path.text);
    if (!found) {
      std::vector<std::string> known;
      for (const EmbeddedFile& file : embedded_files()) known.emplace_back(file.path);
      const std::string hint = in_library("models/" + path.text)
                                   ? fmt::format("; did you mean 'models/{}'?", path.text)
                                   : did_you_mean(path.text, known);
      throw ModelError(path.at, "cannot find '{}' beside this file or in the bundled library{}", path.text,
                       hint);
    }
    std::string text;
    try {
      text = text_of(*found);
    } catch (const InputError& error) {
      throw ModelError(path.at, error.diagnostic().message);
    }
    const std::string id = identity(*found, text);
    std::vector<std::string> cycle;
    for (const auto& [open_id, shown] : open_) {
      if (open_id == id || !cycle.empty()) cycle.push_back(shown);
    }
    if (!cycle.empty())
      throw ModelError(path.at, "import cycle: {} -> {}", join(cycle, " -> "), cycle.front());
    if (open_.size() >= kMaxImportDepth)
      throw ModelError(path.at, "imports are nested more than {} deep", kMaxImportDepth);
    program_->imports.push_back(!included_.contains(id));
    if (program_->imports.back()) include(*found, std::move(text), path.at.source);
    program_->links.push_back({path.at, included_.at(id)});
  }

  void add(Declaration declared) {
    if (const auto key = key_of(declared)) {
      const auto [place, is_new] = places_.emplace(*key, program_->declarations.size());
      if (!is_new) {
        const syntax::Name& first = program_->declarations[place->second].name;
        const bool imported = first.at.source != declared.at.source;
        throw ModelError(declared.name.at,
                         fmt::format("'{}' is already declared{}", first.text,
                                     imported ? "; write 'replace' before this to stand in for it" : ""),
                         first.at, "the first declaration is here");
      }
    }
    program_->declarations.push_back(std::move(declared));
  }

  void replace(Declaration replacement) {
    const auto key = key_of(replacement);
    if (!key)
      throw ModelError(replacement.name.at,
                       "only a rule, action, proc, def, const, param, type or property can be replaced");
    const auto place = places_.find(*key);
    if (place == places_.end()) {
      if (findings_.may_declare(key->second)) return;
      findings_.unread.insert(key->second);
      std::vector<std::string> known;
      for (const auto& [other, index] : places_) {
        if (other.first == key->first) known.push_back(other.second);
      }
      throw ModelError(replacement.name.at, "there is no imported '{}' of this kind to replace{}",
                       key->second, did_you_mean(key->second, known));
    }
    Declaration& original = program_->declarations[place->second];
    if (importers_.at(replacement.at.source).contains(original.at.source)) {
      throw ModelError(replacement.name.at,
                       "'replace' stands in for an imported declaration, and this one is not",
                       original.name.at, "it is here");
    }
    program_->replaced.emplace_back(key->first, original.name);
    original = std::move(replacement);
  }

  std::shared_ptr<Program> program_ = std::make_shared<Program>();
  Findings findings_;
  std::span<const Source> given_sources_;
  const std::vector<bool>* given_imports_ = nullptr;
  Unsaved unsaved_;
  std::map<std::string, const Source*> included_;
  std::vector<std::pair<std::string, std::string>> open_;  // identity and name of each file being read
  std::map<std::pair<Declaration::Kind, std::string>, std::size_t> places_;
  std::map<const Source*, std::set<const Source*>> importers_;  // a file itself, and those that led to it
  std::vector<Declaration> replacements_;
  std::size_t questions_ = 0;
};

std::shared_ptr<const Program> flawless(std::shared_ptr<const Program> program) {
  if (!program->errors.empty()) throw InputError(program->errors);
  return program;
}

std::string first_sentence(std::string_view text) {
  std::string comment;
  for (const std::string& line : split(text, '\n')) {
    if (!line.starts_with("//")) break;
    comment += std::string(trim(line.substr(2))) + " ";
  }
  int brackets = 0;
  for (std::size_t i = 0; i + 1 < comment.size(); ++i) {
    brackets += static_cast<int>(comment[i] == '(') - static_cast<int>(comment[i] == ')');
    if (brackets == 0 && (comment[i] == '.' || comment[i] == '?') && comment[i + 1] == ' ')
      return comment.substr(0, i + 1);
  }
  return std::string(trim(comment));
}

}  // namespace

std::string file_key(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : real.string();
}

syntax::Declaration* Program::find(Kind kind, const std::string& word) const {
  const auto found = by_name.find({kind, word});
  return found == by_name.end() ? nullptr : found->second;
}

const syntax::Variable* Program::find_variable(Kind role, const std::string& word) const {
  const auto found = variables_by_name.find({role, word});
  return found == variables_by_name.end() ? nullptr : found->second;
}

const std::vector<syntax::Variable*>& Program::variables(Kind role) const {
  static const std::vector<syntax::Variable*> kNone;
  return variables_by_role.contains(role) ? variables_by_role.at(role) : kNone;
}

std::vector<std::string> Program::names(Kind kind) const {
  std::vector<std::string> found;
  for (const auto& [key, declared] : by_name) {
    if (key.first == kind) found.push_back(key.second);
  }
  return found;
}

std::shared_ptr<const Program> load_program(const std::string& model, const std::string& directory,
                                            const Unsaved& unsaved) {
  return flawless(read_program(model, directory, unsaved));
}

std::shared_ptr<const Program> read_program(const std::string& model, const std::string& directory,
                                            const Unsaved& unsaved) {
  std::optional<Origin> found = on_disk(fs::path(directory) / model, unsaved);
  // A missing "name.pop" is a missing file of the user's: a bundled model must not silently stand in for it.
  if (!found) found = in_library(fmt::format("models/{}.pop", model));
  if (!found && model.starts_with("models/")) found = in_library(model);
  if (!found) {
    const std::vector<std::string> known = mapped(bundled_models(), &BundledModel::name);
    std::string hint = did_you_mean(model, known);
    for (const std::string& name : known) {
      if (fs::path(name).filename() == fs::path(model).stem())
        hint = fmt::format("; did you mean '{}'?", name);
    }
    if (on_disk(fs::path(directory) / (model + ".pop"), unsaved))
      hint = fmt::format("; did you mean '{}.pop'?", model);
    throw InputError("'{}' is neither a file nor a bundled model (see 'popcheck list'){}", model, hint);
  }
  Loader loader(model, unsaved);
  return loader.load(*found, loader.text_of(*found));
}

std::shared_ptr<const Program> read_program_text(const std::string& name, const std::string& text) {
  return Loader(name).load({Origin::Kind::Memory, name}, normalize_text(text, name));
}

std::shared_ptr<const Program> load_program_text(const std::string& name, const std::string& text) {
  return flawless(read_program_text(name, text));
}

std::shared_ptr<const Program> reload_program(const std::string& name, std::span<const Source> sources,
                                              const std::vector<bool>& imports) {
  POPCHECK_ASSERT(std::ssize(sources) == 1 + std::ranges::count(imports, true));
  return flawless(Loader(name).reload(sources, imports));
}

std::vector<std::string> Program::asked() const { return mapped(questions, &Source::text); }

std::shared_ptr<const Program> with_questions(std::shared_ptr<const Program> program,
                                              const std::vector<std::string>& formulas) {
  if (program->asked() == formulas) return program;
  return flawless(Loader(program->name).reload(*program, formulas));
}

void require_param(const Program& program, const std::string& name) {
  std::vector<std::string> known;
  for (const syntax::Declaration& declared : program.declarations) {
    if (declared.kind == syntax::Declaration::Kind::Param) known.push_back(declared.name.text);
  }
  if (has_item(known, name)) return;
  throw InputError("{} has no param '{}' (it has {}){}", program.name, name,
                   known.empty() ? "none" : join(known, ", "), did_you_mean(name, known));
}

std::vector<BundledModel> bundled_models() {
  std::vector<BundledModel> models;
  for (const EmbeddedFile& file : embedded_files()) {
    // What is under parts/ is there to be imported, and is no model on its own.
    if (!file.path.starts_with("models/") || file.path.find("/parts/") != std::string_view::npos) continue;
    const fs::path name = fs::path(file.path).lexically_relative("models").replace_extension();
    models.push_back({name.string(), first_sentence(file.text)});
  }
  return models;
}

}  // namespace popcheck
