// A model file with all that it imports, as one list of declarations, with names and types resolved.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "language/syntax/syntax.hpp"
#include "language/typed/type.hpp"

namespace popcheck {

constexpr std::size_t kMaxFileBytes = std::size_t{4} << 20U;
constexpr std::string_view kNoErrors = "no_errors";

struct Program {
  using Kind = syntax::Declaration::Kind;

  std::string name;  // the path or the bundled name that it was loaded by
  std::string file;  // the absolute path, if it is on disk
  std::deque<Source> sources;
  std::deque<Source> questions;              // the formulas of --ask, which are its last properties
  std::map<std::string, std::string> saved;  // by name: the bytes of each file that differs from its text
  std::vector<bool> imports;                 // in the order of reading: whether each brought in a new source
  std::vector<syntax::Declaration> declarations;  // in the order of the text, with replacements in place
  struct Link {
    Location at;  // the path of an import
    const Source* to;
  };
  std::vector<Link> links;
  std::vector<std::pair<Kind, syntax::Name>> replaced;  // by their keys in `by_name`
  std::vector<Warning> warnings;
  std::vector<Diagnostic> errors;  // in the order of the text; only read_program() leaves any
  bool may_read_ids = false;       // whether some population can; Model::reads_ids says whether one does

  Types types;
  std::vector<syntax::Name> written_enum_names;
  std::vector<std::string> enum_names;  // by their values
  std::map<std::string, syntax::Symbol> enum_symbols;
  /// These point into `declarations`. Params, consts and defs are under Def, and variables under their role.
  std::map<std::pair<Kind, std::string>, syntax::Declaration*> by_name;
  std::map<std::pair<Kind, std::string>, syntax::Variable*> variables_by_name;
  std::map<Kind, std::vector<syntax::Variable*>> variables_by_role;
  std::set<Kind> kinds;

  bool has(Kind kind) const { return kinds.contains(kind); }
  /// A graph, or ordered pairs.
  bool declares_edges() const { return has(Kind::Graph) || has(Kind::Pairs); }
  std::vector<std::string> asked() const;
  /// Null if there is none.
  syntax::Declaration* find(Kind kind, const std::string& word) const;
  const syntax::Variable* find_variable(Kind role, const std::string& word) const;
  const std::vector<syntax::Variable*>& variables(Kind role) const;
  std::vector<std::string> names(Kind kind) const;
};

/// Texts that stand in for files, which need not exist, by their file_key().
using Unsaved = std::map<std::string, std::string>;
std::string file_key(const std::string& path);

/// `model` is a path, taken from `directory` if it is relative, or a bundled name such as "classic/flock".
std::shared_ptr<const Program> read_program(const std::string& model, const std::string& directory = "",
                                            const Unsaved& unsaved = {});
/// The same, but its mistakes are thrown, as an InputError.
std::shared_ptr<const Program> load_program(const std::string& model, const std::string& directory = "",
                                            const Unsaved& unsaved = {});

/// A model that is in no file. It can import only from the bundled library.
std::shared_ptr<const Program> read_program_text(const std::string& name, const std::string& text);
std::shared_ptr<const Program> load_program_text(const std::string& name, const std::string& text);

/// The same program again, from those members of it alone. It reads no file.
std::shared_ptr<const Program> reload_program(const std::string& name, std::span<const Source> sources,
                                              const std::vector<bool>& imports);

/// The program with a property for each of these formulas, in place of those that it was asked before.
std::shared_ptr<const Program> with_questions(std::shared_ptr<const Program> program,
                                              const std::vector<std::string>& formulas);
/// From 1. No model can declare such a name.
inline std::string question_name(std::size_t number) { return "ask-" + std::to_string(number); }

/// Throws InputError, with the names that there are, if the program has no such param.
void require_param(const Program& program, const std::string& name);

struct BundledModel {
  std::string name;
  std::string summary;  // the first sentence of its opening comment
};
std::vector<BundledModel> bundled_models();

}  // namespace popcheck
