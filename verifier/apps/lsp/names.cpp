#include "apps/lsp/names.hpp"

#include "language/syntax/parser.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

namespace popcheck::lsp {
namespace {

using Kind = Program::Kind;

std::string_view line_of(const Source& source, int line) {
  const std::string_view rest = std::string_view(source.text).substr(source.line_starts[line - 1]);
  return rest.substr(0, rest.find('\n'));
}

std::string_view without_marks(std::string_view comment) {
  const bool is_of_line = comment.starts_with("//");
  if (!is_of_line) comment = comment.substr(0, comment.find("*/"));
  return trim(comment.substr(std::min(comment.find_first_not_of(is_of_line ? "/" : "/*"), comment.size())));
}

std::string comment_above(const Source& source, int line) {
  std::vector<std::string> lines;
  for (bool is_in_block = false; --line > 0;) {
    const std::string_view text = trim(line_of(source, line));
    is_in_block |= text.ends_with("*/") && !text.starts_with("//");
    const std::size_t opening = text.find("/*");
    if (is_in_block ? opening != 0 && opening != std::string_view::npos : !text.starts_with("//")) break;
    lines.emplace(lines.begin(), without_marks(text));
    is_in_block &= opening != 0;
  }
  return std::string(trim(join(lines, "\n")));
}

}  // namespace

Names::Names(const Program& program) : program_(program) {
  for (const syntax::Name& name : program.written_enum_names) {
    const syntax::Name& first = *program.enum_symbols.at(name.text).name;
    entities_[first.at] = {"enum name " + name.text, first.at};
    add(name, first.at, nullptr);
  }
  visit(program.declarations);
  for (const auto& [name, type, record] : field_uses_) add_field(*name, type, record);  // after the types'
  for (const auto& [kind, name] : program.replaced) {
    if (const syntax::Declaration* now = program.find(kind, name.text))
      add(name, now->name.at, now->resolved);
  }
  std::map<const Source*, std::size_t> numbers;
  for (const Source& source : program.sources) numbers.emplace(&source, numbers.size());
  const auto place = [&](const Mention& one) { return std::pair(numbers[one.at.source], one.at.offset); };
  std::ranges::stable_sort(mentions_, {}, place);
  const auto is_same = [](const Mention& a, const Mention& b) { return a.at == b.at; };
  mentions_.erase(std::unique(mentions_.begin(), mentions_.end(), is_same), mentions_.end());
}

const Mention* Names::find(const Source& source, std::uint32_t offset) const {
  const auto found = std::ranges::find_if(mentions_, [&](const Mention& one) {
    return one.at.source == &source && one.at.offset <= offset && offset <= one.at.offset + one.at.length;
  });
  return found == mentions_.end() ? nullptr : &*found;
}

std::string Names::typed(const std::string& words, const Type* type) const {
  if (type == nullptr) return words;
  return words + ": " + (type->kind == Type::Kind::Agent ? "agent" : show_type(*type, program_.enum_names));
}

std::string Names::heading(const Mention& mention) const {
  const auto found = entities_.find(mention.declared);
  if (found != entities_.end() && !found->second.heading.empty()) return found->second.heading;
  return typed((mention.declared.source == nullptr ? "built-in " : "field ") + std::string(mention.at.text()),
               mention.type);
}

std::string Names::comment(const Mention& mention) const {
  const auto found = entities_.find(mention.declared);
  if (found == entities_.end() || found->second.start.source == nullptr) return "";
  const Location& start = found->second.start;
  const std::string_view line = line_of(*start.source, start.line());
  const std::size_t column = start.offset - start.source->line_starts[start.line() - 1];
  const std::size_t own = std::min(line.find("//", column), line.find("/*", column));
  const std::string above =
      trim(line.substr(0, column)).empty() ? comment_above(*start.source, start.line()) : "";
  return own == std::string_view::npos
             ? above
             : std::string(trim(above + "\n" + std::string(without_marks(line.substr(own)))));
}

void Names::add(const syntax::Name& name, const Location& declared, const Type* type) {
  if (name.at.source != nullptr && name.at.text() == name.text)
    mentions_.push_back({name.at, declared, type});
}

void Names::declare(const syntax::Name& name, const Type* type, Entity entity) {
  entities_[name.at] = std::move(entity);
  add(name, name.at, type);
}

void Names::add_field(const syntax::Name& name, const Type* type, std::vector<std::string> record) {
  std::ranges::sort(record);
  const Location& first = fields_.try_emplace({name.text, record}, name.at).first->second;
  entities_[first] = {.start = first};
  add(name, first, type);
}

// A table of transitions goes by its variable.
void Names::add_step(const syntax::Name& name) {
  for (const Kind kind : {Kind::Rule, Kind::Action}) {
    if (const syntax::Declaration* step = program_.find(kind, name.text))
      return add(name, step->name.at, nullptr);
  }
  if (const syntax::Variable* tabled = program_.find_variable(Kind::Agent, name.text))
    add(name, tabled->binder.name.at, tabled->binder.type.resolved);
}

void Names::add_local(const syntax::Name& name, const Type* type) {
  if (name.text != "base") declare(name, type, {typed(name.text, type)});
}

void Names::visit(const syntax::Name& name, const Type* type) {
  using enum syntax::Symbol::Kind;
  if (name.symbol.name != nullptr) return add(name, name.symbol.name->at, type);
  if (name.symbol.kind == BuiltIn || (name.symbol.kind == Variable && type != nullptr)) add(name, {}, type);
}

void Names::visit(const syntax::Type& written) {
  for (std::size_t i = 0; i < written.names.size(); ++i) {
    written.kind == syntax::Type::Kind::Record
        ? add_field(written.names[i], written.parts[i].resolved, mapped(written.names, &syntax::Name::text))
        : visit(written.names[i], written.resolved);
  }
  visit(written.bounds);
  visit(written.parts);
}

void Names::visit(const syntax::Binder& binder) {
  add_local(binder.name,
            binder.type.kind == syntax::Type::Kind::Agent ? program_.types.agent : binder.type.resolved);
  visit(binder.type);
}

void Names::visit(const syntax::Expression& written) {
  using enum syntax::Expression::Kind;
  const Type* owner = written.kind == Field ? written.operands[0].type : nullptr;
  if (owner != nullptr && owner->part(written.name.text) != nullptr) {
    field_uses_.emplace_back(&written.name, written.type, owner->fields);
  } else if (written.kind == Quantifier) {
    add(written.name, {}, written.type);
  } else {
    visit(written.name, written.type);
  }
  for (std::size_t i = 0; i < written.binders.size(); ++i) {
    written.kind == Record ? void(field_uses_.emplace_back(
                                 &written.binders[i].name, written.operands[i].type,
                                 mapped(written.binders, [](const auto& one) { return one.name.text; })))
                           : visit(written.binders[i]);
  }
  visit(written.operands);
}

void Names::visit(const syntax::Statement& written) {
  written.kind == syntax::Statement::Kind::Let ? add_local(written.name, written.operands[0].type)
                                               : visit(written.name, nullptr);
  visit(written.binders);
  visit(written.operands);
  visit(written.body);
  visit(written.weight);
}

void Names::visit(const syntax::Transition& row) {
  visit(row.states);
  visit(row.binders);
  visit(row.condition);
  visit(row.weight);
}

void Names::visit_name(const syntax::Declaration& declared) {
  if (declared.kind == Kind::Transitions) return visit(declared.name, nullptr);
  if (declared.name.text.empty()) return;
  const auto shown = [](const syntax::Binder& one) {
    return one.type.kind == syntax::Type::Kind::Agent
               ? one.name.text
               : fmt::format("{}: {}", one.name.text, one.type.at.text());
  };
  std::string heading =
      fmt::format("{} {}", declared.most ? "fault" : keyword_of(declared.kind), declared.name.text);
  if (!declared.binders.empty()) heading += "(" + join(mapped(declared.binders, shown), ", ") + ")";
  heading = typed(heading, declared.resolved);
  if (declared.kind == Kind::Param || declared.kind == Kind::Const)
    heading += fmt::format(" = {}", declared.operands[0].at.text());
  declare(declared.name, declared.resolved, {heading, declared.at});
}

void Names::visit(const syntax::Declaration& declared) {
  visit_name(declared);
  for (const syntax::Binder& binder : declared.binders)
    declared.kind == Kind::Allow ? add_step(binder.name) : visit(binder);
  for (const syntax::Variable& variable : declared.variables) {
    const auto& [name, type] = variable.binder;
    const std::string words =
        fmt::format("{}{} variable {}", variable.fixed ? "fixed " : "", keyword_of(declared.kind), name.text);
    Location start = name.at;
    if (variable.fixed) start.offset = name.at.source->text.rfind("fixed", name.at.offset - 1);
    declare(name, type.resolved, {typed(words, type.resolved), start});
    visit(type);
    visit(variable.values);
  }
  visit(declared.type);
  visit(declared.operands);
  visit(declared.weight);
  visit(declared.most);
  visit(declared.body);
  visit(declared.transitions);
}

}  // namespace popcheck::lsp
