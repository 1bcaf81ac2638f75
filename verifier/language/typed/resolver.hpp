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

  void declaration(syntax::Declaration& declared);
  void variables(Declared role, const std::vector<syntax::Variable*>& all);
  void initial_values(Declared role, const std::vector<syntax::Variable*>& all);
  /// Starts on a new piece of code.
  void enter(Where where);
  void declare(Local local);
  /// Of any type if `wanted` is null.
  const Type* expression(syntax::Expression& written, const Type* wanted = nullptr);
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
  void named(syntax::Declaration& declared, const Location& use);
  void body_of(syntax::Declaration& declared);
  bool pair(syntax::Declaration& declared, std::string_view what);
  bool participant(syntax::Binder& binder);
  void action(syntax::Declaration& declared);
  void transitions(syntax::Declaration& declared);
  void property(syntax::Declaration& declared);
  void allow_idle(const syntax::Name& name);
  void check_storable(const Type& type, const syntax::Variable& variable);

  // Statements and types.
  void statement(syntax::Statement& written);
  void assignment(syntax::Statement& written);
  const char* why_read_only(const syntax::Expression& target);
  const Type* type(syntax::Type& written, bool may_be_computed = false);
  const Type* type_of_kind(syntax::Type& written);
  const Type* compound(Type made, const Location& at);
  const Type* named_type(syntax::Name& name);
  const Type* enumerable(const Type* type, const Location& at);
  void bind(std::span<syntax::Binder> binders, bool agents_allowed);
  void reject_repeats(const std::vector<const syntax::Name*>& names);

  // Expressions.
  const Type* of_kind(syntax::Expression& written);
  const Type* quantifier(syntax::Expression& written);
  const Type* operation(syntax::Expression& written);
  const Type* record(syntax::Expression& written);
  void compare(const syntax::Expression& a, const syntax::Expression& b, const Location& at);
  void require(syntax::Expression& resolved, const Type* wanted);
  std::string show(const Type* type) const { return show_type(*type, program_.enum_names); }

  // Names and calls.
  const Type* name(syntax::Expression& written);
  const Type* call(syntax::Expression& written);
  const Type* built_in(syntax::Expression& written, bool is_called);
  const Type* arithmetic(syntax::Expression& written, syntax::BuiltIn function);
  void enabled(syntax::Expression& written);
  const Type* next(syntax::Expression& written);
  const Type* member(syntax::Expression& written);
  const Type* variable(Declared role, syntax::Name& name, const Location& at);
  syntax::Declaration* find_action(syntax::Expression& written);
  void pass(syntax::Declaration& callee, syntax::Name& name, std::vector<syntax::Expression>& arguments);
  void agent_or_base(syntax::Expression& written);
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
  };

  const Program& program_;
  Types& types_;
  Findings& findings_;
  Context context_;
  std::vector<Local> locals_;
  std::vector<const syntax::Declaration*> open_;        // being resolved, outermost first
  std::array<const syntax::Declaration*, 2> graphs_{};  // without and with the base station
  int depth_ = 0;
};

/// Words that no top-level name may hide: those of the grammar, and those that stand for the population.
bool is_reserved_name(const std::string& name);

}  // namespace popcheck
