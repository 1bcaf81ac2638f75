// Keeps the model's outline, if it has one.
#include "system/instance/translator.hpp"

namespace popcheck {
namespace {

Phrase::Kind kind_of(const syntax::Expression& written) {
  using enum Phrase::Kind;
  using Written = syntax::Expression::Kind;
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

Operand Translator::outlined(const syntax::Expression& written) {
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
const Node* Translator::mark_test(const syntax::Expression& written) {
  return model_.outline ? mark({.condition = last_phrase_}, written.at) : nullptr;
}

const Node* Translator::tested(const syntax::Expression& written) {
  const Node* test = condition(written);
  return build_.then(mark_test(written), test);
}

const Node* Translator::branch(const Branch& which, const Node* code, bool is_value) {
  if (!model_.outline) return code;
  const Node* first = mark({.branch = which}, which.at);
  return is_value ? build_.then(first, code) : build_.block({first, code}, which.at);
}

}  // namespace popcheck
