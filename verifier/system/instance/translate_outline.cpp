// What only explains a model: its outline, if it has one, and the premises of its properties.
#include "system/instance/translator.hpp"

namespace popcheck {
namespace {

Phrase::Kind kind_of(const Expression& written) {
  using enum Phrase::Kind;
  using Written = Expression::Kind;
  static const std::map<std::string, Phrase::Kind> kLogic = {
      {"not", Not}, {"and", And}, {"or", Or}, {"implies", Implies}};
  const std::string& word = written.name.text;
  switch (written.kind) {
    case Written::Name: return Name;
    case Written::Operator: return kLogic.contains(word) ? kLogic.at(word) : Plain;
    case Written::If: return If;
    case Written::Quantifier: return Quantifier;
    case Written::Call:
      return word == "min" || word == "max" || word == "abs" || word == "log2" ? Plain : Whole;
    case Written::Number:
    case Written::In: return Plain;
    default: return Whole;
  }
}

}  // namespace

Operand Translator::outlined(const Expression& written) {
  Phrase& made = model_.outline->phrases.emplace_back(
      Phrase{.kind = kind_of(written), .word = written.name.text, .at = written.at});
  if (phrase_ != nullptr) {
    phrase_->parts.push_back(&made);
  } else {
    model_.outline->roots.emplace(written.at, &made);
  }
  const Override inner(phrase_, &made);
  const Operand value = of_kind(written);
  made.type = value.type;
  if (value.type->is_scalar()) made.code = build_.read(value, written.at);
  last_phrase_ = &made;
  return value;
}

void Translator::note_names(std::span<const Local> names) {
  for (const auto& [name, operand] : names) {
    if (operand.type->is_scalar())
      phrase_->names.push_back({name->text, operand.type, build_.read(operand, phrase_->at)});
  }
}

const Node* Translator::mark(Outline::Mark made, const Location& at) {
  model_.outline->marks.push_back(std::move(made));
  return build_.add({.op = Op::Mark, .value = std::ssize(model_.outline->marks) - 1, .at = at});
}

// For the condition that has just been translated. Null if there is no outline.
const Node* Translator::mark_test(const Expression& written) {
  return model_.outline ? mark({.condition = last_phrase_}, written.at) : nullptr;
}

const Node* Translator::tested(const Expression& written) {
  const Node* test = condition(written);
  return build_.then(mark_test(written), test);
}

const Node* Translator::branch(const Branch& which, const Node* code, bool is_value) {
  if (!model_.outline) return code;
  const Node* first = mark({.branch = which}, which.at);
  return is_value ? build_.then(first, code) : build_.block({first, code}, which.at);
}

// An implication whose left side is never true holds, and says nothing. This finds those left sides, so that
// a check can look for each.

std::vector<Premise> Translator::premises(const Expression& written) {
  using Kind = Expression::Kind;
  const std::string& word = written.name.text;
  const std::vector<Expression>& operands = written.operands;
  std::vector<Premise> found;
  // The right side of `and` and `implies` is evaluated only where the left is true, which may guard it.
  const auto add_guarded = [&] {
    std::vector<Premise> inner = premises(operands[1]);
    const Node* guard = inner.empty() ? nullptr : condition(operands[0]);
    for (Premise& premise : inner) {
      premise.met = build_.operation(Op::And, written.at, guard, premise.met);
      found.push_back(premise);
    }
  };

  if (written.kind == Kind::Operator && word == "implies") {
    found.push_back({.at = operands[0].at, .met = condition(operands[0]), .is_whole = true});
    add_guarded();
  } else if (written.kind == Kind::Operator && word == "and") {
    found = premises(operands[0]);
    add_guarded();
    for (Premise& premise : found) premise.is_whole = false;
  } else if (written.kind == Kind::Quantifier && word == "all") {
    const Override scope(locals_, locals_);
    const std::vector<Binding> bindings = bind(written.binders);
    found = premises(operands[0]);
    for (Premise& premise : found) premise.met = quantify("some", bindings, premise.met, written.at);
  } else if (const Declaration* def = written.name.symbol.declaration;
             def != nullptr && def->kind == Declared::Def) {
    const Node* setup =
        call(written.name, operands, written.at, [&](const Node*) { found = premises(def->operands[0]); });
    for (Premise& premise : found) premise.met = build_.then(setup, premise.met);
  }
  return found;
}

}  // namespace popcheck
