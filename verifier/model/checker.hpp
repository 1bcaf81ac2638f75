// Checks names and types, and makes code as it goes. The work is split by what is checked: check_types.cpp,
// check_names.cpp, check_later_words.cpp, check_expressions.cpp, check_statements.cpp and check_outline.cpp.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/builder.hpp"
#include "model/scope.hpp"
#include "support/function_ref.hpp"

namespace popcheck {

/// The model reads a cover time, and the command line gave none. It is no error in code that nothing uses.
class NeedsCover : public ModelError {
 public:
  explicit NeedsCover(const Location& at)
      : ModelError(at, "the model reads cover times here, so it needs --cover under any fairness") {}
};

class Checker {
 public:
  Checker(Model& model, Builder& builder, Globals& globals);

  /// Starts on a new piece of top-level code.
  void enter(Context context);
  /// Goes on to another part of it, with the same locals.
  void move_to(Context context) { context_ = context; }
  void declare(const syntax::Name& name, Operand operand);

  const Type* type(const syntax::Type& written);
  const Type* named_type(const syntax::Name& name);
  /// Declares names that run over their types.
  std::vector<Binding> bind(const std::vector<syntax::Binder>& binders, bool agents_allowed);

  Operand expression(const syntax::Expression& written);
  const Node* scalar(const syntax::Expression& written, const Type* wanted);
  const Node* condition(const syntax::Expression& written) { return scalar(written, build_.boolean()); }
  /// The value of a param or a const.
  Operand constant(const syntax::Declaration& declared);
  Operand variable(const Operand& agent, const syntax::Name& name);
  Operand agent_in(int slot) const;
  const Node* quantify(std::string_view word, const std::vector<Binding>& bindings, const Node* body,
                       const Location& at);

  const Node* statement(const syntax::Statement& written);
  /// A condition on which a step's way depends.
  const Node* tested(const syntax::Expression& written);
  /// The code of a branch, with its mark.
  const Node* branch(const Branch& which, const Node* code, bool is_value = false);
  /// The premises of the implications that `written` asserts: through `and`, `all` and defs.
  std::vector<Premise> premises(const syntax::Expression& written);

  /// The variables that have been named since the last call.
  VariablesRead take_reads() { return std::exchange(reads_, {}); }

  /// Checks a def or a proc even if nothing calls it.
  void check_uncalled(const syntax::Declaration& declared);

 private:
  // Types and constants.
  const Type* compound_type(const syntax::Type& written);
  void require_enumerable(const Type* type, const Location& at) const;
  Operand evaluate(const syntax::Expression& written, const Type* wanted);
  Operand parameter_value(const syntax::Declaration& declared, const std::string& text, const Type* wanted);

  // Names and calls.
  Operand name(const syntax::Expression& written);
  std::optional<Operand> built_in_value(const syntax::Name& name);
  [[noreturn]] void unknown_name(const syntax::Name& name, bool is_called = false);
  Operand member(const syntax::Expression& written);
  Operand call(const syntax::Expression& written);
  Operand step_function(const syntax::Expression& written);
  Operand next(const syntax::Expression& written);
  // In check_later_words.cpp: built-ins that a model's own names may hide.
  Operand silent(const syntax::Name& name);
  std::optional<Operand> later_function(const syntax::Expression& written);
  Operand enabled(const syntax::Expression& written);
  Operand log2(const syntax::Expression& written);
  const Node* extreme(Op op, const std::vector<Binding>& bindings, const Node* body, const Location& at);
  Operand call_def(const syntax::Declaration& def, const syntax::Expression& written);
  std::vector<Local> pass(const syntax::Declaration& callee, const std::vector<syntax::Expression>& arguments,
                          const Location& at, std::vector<const Node*>& setup);
  /// Runs `check` with only `locals` in scope, and rejects recursion.
  void inside(const syntax::Declaration& declared, const Location& use, std::vector<Local> locals,
              FunctionRef<void()> check);
  bool is_base(const syntax::Expression& written) const;
  const Local* find_local(const std::string& name) const;
  void require_step(const syntax::Name& name) const;

  // In check_outline.cpp.
  Operand outlined(const syntax::Expression& written);
  const Node* mark(Outline::Mark made, const Location& at);
  const Node* mark_test(const syntax::Expression& written);
  void note_names(std::span<const Local> names);

  // Expressions.
  Operand of_kind(const syntax::Expression& written);
  Operand operation(const syntax::Expression& written);
  Operand comparison(const syntax::Expression& written);
  Operand membership(const syntax::Expression& written);
  Operand conditional(const syntax::Expression& written);
  Operand record(const syntax::Expression& written);
  void warn_if_never_equal(const Operand& a, const Operand& b, const Location& at);
  [[nodiscard]] Override<int> deeper(const Location& at);

  // Statements.
  const Node* decision(const syntax::Statement& written);
  const Node* assignment(const syntax::Statement& written);
  const Node* choice(const syntax::Statement& written);
  const Node* call_proc(const syntax::Statement& written);

  Model& model_;
  Builder& build_;
  Globals& globals_;
  Phrase* phrase_ = nullptr;             // being checked, if there is an outline
  const Phrase* last_phrase_ = nullptr;  // that was finished
  Context context_;
  std::vector<Local> locals_;
  std::vector<const syntax::Declaration*> open_;  // being checked, outermost first
  std::map<const syntax::Declaration*, Operand> constants_;
  std::map<const syntax::Declaration*, const Type*> named_types_;
  VariablesRead reads_;
  int depth_ = 0;
};

void require_arguments(const syntax::Name& name, std::size_t given, std::size_t least, std::size_t most);

inline Operand computed(const Type* type, const Node* value) { return {type, value, {}}; }

}  // namespace popcheck
