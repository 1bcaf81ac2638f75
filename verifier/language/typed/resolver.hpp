// The work of resolve(), split by what is resolved: declarations, statements and types, expressions, names.
//
// A mistake is recorded, and what has it gets no type. Nothing is said of a part with no type, so no error
// merely follows from another.
#pragma once

#include <array>

#include "language/typed/resolve.hpp"
#include "support/function_ref.hpp"
#include "support/override.hpp"

namespace popcheck {

using syntax::BuiltIn, syntax::Declaration, syntax::Expression, syntax::Statement;

class Resolver {
 public:
  Resolver(const Program& program, Types& types, Findings& findings)
      : program_(program), types_(types), findings_(findings) {}

  struct Local {
    const syntax::Name* name;
    const Type* type;
    const char* read_only = nullptr;  // why it cannot be assigned to
    syntax::Symbol::Kind kind = syntax::Symbol::Kind::Local;
    bool made_in_next = false;
    std::optional<Value> known;
  };

  void declaration(Declaration& declared);
  void variables(Declared role, const std::vector<syntax::Variable*>& all);
  void initial_values(Declared role, const std::vector<syntax::Variable*>& all);
  /// Starts on a new piece of code.
  void enter(Where where);
  void declare(Local local);
  /// Of any type if `wanted` is null.
  const Type* expression(Expression& written, const Type* wanted = nullptr);
  /// Records a mistake. The result is the type of what has one.
  const Type* error(const Location& at, const std::string& message);
  template <Formattable First, Formattable... Rest>
  const Type* error(const Location& at, Format<First, Rest...> message, const First& first,
                    const Rest&... rest) {
    return error(at, fmt::format(message, first, rest...));
  }

 private:
  using Use = syntax::Use;

  // Declarations.
  void reject_built_in(const syntax::Name& name);
  void named(Declaration& declared, const Location& use);
  void reject_arguments(const Expression& weight, std::span<const syntax::Binder> arguments);
  void body_of(Declaration& declared);
  bool pair(Declaration& declared, std::string_view what);
  bool participant(syntax::Binder& binder);
  void action(Declaration& declared);
  void transitions(Declaration& declared);
  void property(Declaration& declared);
  void allow_idle(const syntax::Name& name);
  void check_storable(const Type& type, const syntax::Variable& variable);

  // Formulas.
  void choose_reading(Declaration& property);
  void assumption(Declaration& declared);
  /// `before` has the operators at whose right end it stands with no bracket between, outermost first.
  void formula(Expression& written, std::vector<std::string> before = {});
  void require_brackets(const Expression& temporal, std::vector<std::string> before);

  // Statements and types.
  void statement(Statement& written);
  void weight(std::optional<Expression>& written);
  void assignment(Statement& written);
  const char* why_read_only(const Expression& target);
  const Type* type(syntax::Type& written, bool may_be_computed = false);
  const Type* type_of_kind(syntax::Type& written);
  const Type* compound(Type made, const Location& at);
  const Type* named_type(syntax::Name& name);
  const Type* enumerable(const Type* type, const Location& at);
  void bind(std::span<syntax::Binder> binders, bool agents_allowed);
  void reject_repeats(const std::vector<const syntax::Name*>& names);

  // Expressions.
  const Type* of_kind(Expression& written);
  const Type* quantifier(Expression& written);
  const Type* operation(Expression& written);
  const Type* record(Expression& written);
  void compare(const Expression& a, const Expression& b, const Location& at);
  void require(Expression& resolved, const Type* wanted);
  std::string show(const Type* type) const { return show_type(*type, program_.enum_names); }

  // Names and calls.
  const Type* name(Expression& written);
  const Type* call(Expression& written);
  const Type* built_in(Expression& written, bool is_called);
  const Type* arithmetic(Expression& written, BuiltIn function);
  void enabled(Expression& written);
  const Type* next(Expression& written);
  const Type* member(Expression& written);
  const Type* variable(Declared role, syntax::Name& name, const Location& at);
  const Type* ghost(Expression& written);
  bool is_ghost_block(const Expression& field) const;
  Declaration* find_action(Expression& written);
  void pass(Declaration& callee, syntax::Name& name, std::vector<Expression>& arguments);
  void agent_or_base(Expression& written);
  bool is_base(syntax::Name& name);
  bool has_arguments(const syntax::Name& name, std::size_t given, std::size_t least, std::size_t most);
  const Local* find_local(const std::string& name) const;
  void use(const Use& use);
  const Type* unknown(const syntax::Name& name, const std::string& message,
                      const std::vector<std::string>& known);
  const Type* unknown_name(const syntax::Name& name, bool is_called);

  struct Context {
    Where where = Where::Constant;
    bool may_write_base = false;
    const char* no_variables = nullptr;  // the error, if it may read none
    std::vector<Use>* uses = nullptr;    // of the def or the proc in hand
    bool is_graph = false;
  };

  const Program& program_;
  Types& types_;
  Findings& findings_;
  Context context_;
  std::vector<Local> locals_;
  std::vector<const Declaration*> open_;        // being resolved, outermost first
  std::array<const Declaration*, 2> graphs_{};  // without and with the base station
  int depth_ = 0;
};

const std::vector<std::string>& built_in_names();
/// Words that no top-level name may hide: those of the grammar, and those that stand for the population.
bool is_reserved_name(const std::string& name);

}  // namespace popcheck
