// Makes code of resolved expressions and statements, for one population. Names and types are right already,
// so what can still be wrong is a matter of size: an empty range, too many values, a constant with no value.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "language/typed/resolve.hpp"
#include "support/function_ref.hpp"
#include "support/override.hpp"
#include "system/instance/builder.hpp"

namespace popcheck {

/// The model reads a cover time, and the command line gave none. It is no error in code that nothing uses.
class NeedsCover : public ModelError {
 public:
  explicit NeedsCover(const Location& at)
      : ModelError(at, "the model reads cover times here, so it needs --cover under any fairness") {}
};

/// Where a declared variable lies in its agent.
struct Field {
  const Type* type;
  int offset;
  bool fixed;
};

class Translator {
 public:
  Translator(Model& model, Builder& builder) : model_(model), types_(model.types), build_(builder) {}

  /// Starts on a new piece of top-level code. Initial values are those of the agent in `self`.
  void enter(Where where, int self = kFirstSlot);
  /// Goes on to another part of it, with the same locals.
  void move_to(Where where) { where_ = where; }
  void declare(const syntax::Name& name, Operand operand) { locals_.push_back({&name, operand}); }
  Given given() { return {*model_.program, types_, model_.warnings}; }

  const Type* type(const syntax::Type& written);
  /// Declares names that run over their types.
  std::vector<Binding> bind(std::span<const syntax::Binder> binders);

  Operand expression(const syntax::Expression& written);
  const Node* scalar(const syntax::Expression& written, const Type* wanted);
  const Node* condition(const syntax::Expression& written) { return scalar(written, types_.boolean); }
  /// The value of a param or a const.
  Operand constant(const syntax::Declaration& declared);
  Operand variable(const Operand& agent, const syntax::Name& name);
  Operand agent_in(int slot) const { return build_.local(types_.agent, slot); }
  const Node* quantify(std::string_view word, const std::vector<Binding>& bindings, const Node* body,
                       const Location& at);

  const Node* statement(const syntax::Statement& written);
  /// A condition on which a step's way depends.
  const Node* tested(const syntax::Expression& written);
  /// The code of a branch, with its mark.
  const Node* branch(const Branch& which, const Node* code, bool is_value = false);
  /// The premises of the implications that `written` asserts: through `and`, `all` and defs.
  std::vector<Premise> premises(const syntax::Expression& written);
  /// For coverage, which lists the branches of a proc even if nothing calls it.
  void mark_uncalled(const syntax::Declaration& proc);

  /// Runs `translate` as a part of that declaration.
  void inside(const syntax::Declaration& declared, const Location& use, FunctionRef<void()> translate);

  std::map<const syntax::Name*, Field> fields;  // by the names in their declarations
  VariablesRead reads;                          // all that have been named

 private:
  struct Local {
    const syntax::Name* name;
    Operand operand;
  };

  // Types and constants.
  const Type* enumerable(const Type* type, const Location& at) const;
  Operand evaluate(const syntax::Expression& written, const Type* wanted);
  Operand parameter_value(const syntax::Declaration& declared, const std::string& text, const Type* wanted);

  // Names and calls.
  Operand name(const syntax::Expression& written);
  Operand member(const syntax::Expression& written);
  Operand call_def(const syntax::Expression& written);
  /// Runs `translate` inside the callee, with its arguments. Returns the code that passes them.
  const Node* call(const syntax::Name& callee, const std::vector<syntax::Expression>& arguments,
                   const Location& at, FunctionRef<void(const Node* setup)> translate);

  // Built-in names.
  Operand built_in(const syntax::Expression& written);
  Operand population(syntax::BuiltIn word, const Location& at);
  Operand arithmetic(Op op, const syntax::Expression& written);
  const Node* of_step(syntax::BuiltIn word, const syntax::Expression& written);
  Operand next(const syntax::Expression& written);
  const Node* enabled(const syntax::Expression& written);
  const Node* log2(const syntax::Expression& written);

  // The outline.
  Operand outlined(const syntax::Expression& written);
  const Node* mark(Outline::Mark made, const Location& at);
  const Node* mark_test(const syntax::Expression& written);
  void note_names(std::span<const Local> names);

  // Expressions.
  Operand of_kind(const syntax::Expression& written);
  Operand quantifier(const syntax::Expression& written);
  const Node* extreme(Op op, const std::vector<Binding>& bindings, const Node* body, const Location& at);
  Operand operation(const syntax::Expression& written);
  const Node* comparison(const syntax::Expression& written);
  Operand membership(const syntax::Expression& written);
  Operand conditional(const syntax::Expression& written);
  Operand record(const syntax::Expression& written);
  [[nodiscard]] Override<int> deeper(const Location& at);

  // Statements.
  const Node* decision(const syntax::Statement& written);
  const Node* assignment(const syntax::Statement& written);
  const Node* choice(const syntax::Statement& written);
  const Node* call_proc(const syntax::Statement& written);

  /// Properties and `init` see the real population; the rest sees the one that the model was designed for.
  bool sees_real_population() const { return where_ >= Where::OnState && where_ != Where::Anywhere; }

  Model& model_;
  Types& types_;
  Builder& build_;
  Phrase* phrase_ = nullptr;             // being translated, if there is an outline
  const Phrase* last_phrase_ = nullptr;  // that was finished
  Where where_ = Where::Constant;
  int self_ = kFirstSlot;
  std::vector<Local> locals_;
  std::vector<const syntax::Declaration*> open_;  // being translated, outermost first
  std::map<const syntax::Declaration*, Operand> constants_;
  std::map<const syntax::Declaration*, const Type*> named_types_;
  int depth_ = 0;
};

inline Operand computed(const Type* type, const Node* value) { return {type, value, {}}; }

}  // namespace popcheck
