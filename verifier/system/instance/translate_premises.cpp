// An implication whose left side is never true holds, and says nothing. This finds those left sides, so that
// a check can look for each.
#include "system/instance/translator.hpp"

namespace popcheck {

std::vector<Premise> Translator::premises(const syntax::Expression& written) {
  using Kind = syntax::Expression::Kind;
  const std::string& word = written.name.text;
  const std::vector<syntax::Expression>& operands = written.operands;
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
  } else if (const syntax::Declaration* def = written.name.symbol.declaration;
             def != nullptr && def->kind == Declared::Def) {
    const Node* setup =
        call(written.name, operands, written.at, [&](const Node*) { found = premises(def->operands[0]); });
    for (Premise& premise : found) premise.met = build_.then(setup, premise.met);
  }
  return found;
}

}  // namespace popcheck
