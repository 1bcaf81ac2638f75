// Every name in a program's text, and what it stands for.
#pragma once

#include "language/typed/program.hpp"

namespace popcheck::lsp {

struct Mention {
  Location at;
  Location declared;  // it has no source if the name is built in
  const Type* type;   // null if it has none, or has a mistake
};

class Names {
 public:
  explicit Names(const Program& program);

  /// In the order of the sources, and of their text.
  const std::vector<Mention>& mentions() const { return mentions_; }
  /// The one that a cursor is in, or just after. Null if there is none.
  const Mention* find(const Source& source, std::uint32_t offset) const;
  /// What it is, with its type.
  std::string heading(const Mention& mention) const;
  /// That of its declaration: the lines above it, and the end of its own.
  std::string comment(const Mention& mention) const;

 private:
  struct Entity {
    std::string heading;
    Location start;  // of its declaration, if that may have a comment
  };

  std::string typed(const std::string& words, const Type* type) const;
  void add(const syntax::Name& name, const Location& declared, const Type* type);
  void declare(const syntax::Name& name, const Type* type, Entity entity);
  void add_field(const syntax::Name& name, const Type* type, std::vector<std::string> record);
  void add_step(const syntax::Name& name);
  void add_local(const syntax::Name& name, const Type* type);
  void visit(const syntax::Name& name, const Type* type);
  void visit(const syntax::Type& written);
  void visit(const syntax::Binder& binder);
  void visit(const syntax::Expression& written);
  void visit(const syntax::Statement& written);
  void visit(const syntax::Transition& row);
  void visit(const syntax::Declaration& declared);
  void visit_name(const syntax::Declaration& declared);
  template <class Part>
  void visit(const std::optional<Part>& part) {
    if (part) visit(*part);
  }
  template <class Part>
  void visit(const std::vector<Part>& parts) {
    for (const Part& part : parts) visit(part);
  }

  const Program& program_;
  std::vector<Mention> mentions_;
  std::map<Location, Entity> entities_;
  // Records agree if their fields have the same names, so those names tell which field is meant.
  std::map<std::pair<std::string, std::vector<std::string>>, Location> fields_;
  std::vector<std::tuple<const syntax::Name*, const Type*, std::vector<std::string>>> field_uses_;
};

}  // namespace popcheck::lsp
