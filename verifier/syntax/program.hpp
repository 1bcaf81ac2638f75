// A model file with all that it imports, as one list of declarations.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "syntax/syntax.hpp"

namespace popcheck {

struct Program {
  std::string name;  // the path or the bundled name that it was loaded by
  std::string file;  // the absolute path, if it is on disk
  std::deque<Source> sources;
  std::map<std::string, std::string> saved;  // by name: the bytes of each file that differs from its text
  std::vector<bool>
      imports;  // in the order of reading: whether each brought in the next source, or one that was there
  std::vector<syntax::Declaration> declarations;  // in the order of the text, with replacements in place
  std::vector<syntax::Name> enum_names;
  std::vector<Warning> warnings;
  bool may_read_ids = false;  // whether some population can; Model::reads_ids says whether one does

  /// A graph, or ordered pairs.
  bool declares_edges() const;
};

/// `model` is a path, taken from `directory` if it is relative, or a bundled name such as "classic/flock".
std::shared_ptr<const Program> load_program(const std::string& model, const std::string& directory = "");

/// A model that is in no file. It can import only from the bundled library.
std::shared_ptr<const Program> load_program_text(const std::string& name, const std::string& text);

/// The same program again, from those members of it alone. It reads no file.
std::shared_ptr<const Program> reload_program(const std::string& name, std::span<const Source> sources,
                                              const std::vector<bool>& imports);

/// Throws InputError, with the names that there are, if the program has no such param.
void require_param(const Program& program, const std::string& name);

struct BundledModel {
  std::string name;
  std::string summary;  // the first sentence of its opening comment
};
std::vector<BundledModel> bundled_models();

}  // namespace popcheck
