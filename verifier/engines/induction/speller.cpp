#include "engines/induction/speller.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace popcheck::proof {

std::string free_name(const Program& program, std::string name, const std::vector<std::string>& taken) {
  while (program.find(Program::Kind::Def, name) != nullptr || program.enum_symbols.contains(name) ||
         std::ranges::count(taken, name) > 0)
    name += "_";
  return name;
}

Speller::Speller(Theory& theory) : theory_(theory) {
  std::vector<std::string> taken(theory.outline.agents.begin(), theory.outline.agents.end());
  for (const auto& [name, datum] : theory.arguments) {
    taken.push_back(name->text);
    if (datum.kind == Type::Kind::Enum) enums_.insert(datum.term);
  }
  bound_ = free_name(*theory.outline.theorem.program, "z", taken);
  if (theory.encoder.has_base) names_.emplace(theory.encoder.mobiles, "mobiles");
  for (const auto& [declared, datum] : theory.encoder.constants()) {
    if (datum.is_scalar() && datum.kind == Type::Kind::Int && !datum.term->parts.empty() &&
        std::ranges::count(taken, declared->name.text) == 0)
      names_.emplace(datum.term, declared->name.text);
  }
  Agents all = theory.now;
  each_scalar(all.emplace_back(theory.encoder.anyone()), bound_,
              [&](Datum& part, const std::string& name) { names_[part.term] = name; });
  for (Datum& agent : all) {
    each_scalar(agent, "", [&](Datum& part, const std::string&) {
      if (part.kind == Type::Kind::Enum) enums_.insert(part.term);
    });
  }
}

std::string Speller::text(Term term, Binding least) const {
  constexpr std::size_t kLongest = 4000;
  const auto [words, binding] = spell(term);
  if (words.size() > kLongest) throw GaveUp(Cause::TooLarge, "a condition is too long to write in a lemma");
  return binding < least ? "(" + words + ")" : words;
}

std::string Speller::value(Term variable, Value value) const {
  const std::vector<std::string>& names = theory_.outline.theorem.program->enum_names;
  if (variable->is_bool) return value != 0 ? "true" : "false";
  return enums_.contains(variable) && value >= 0 && value < std::ssize(names) ? names[value]
                                                                              : std::to_string(value);
}

std::string Speller::total(Term share) const {
  const bool is_count = share->kind == Term::Kind::If && share->parts[1].is(1) && share->parts[2].is(0);
  return fmt::format("{}({} | {})", is_count ? "count" : "sum", bound_,
                     text(is_count ? share->parts[0] : share));
}

std::pair<std::string, Speller::Binding> Speller::comparison(Term term, bool is_negated) const {
  Term a = term->parts[0];
  Term b = term->parts[1];
  const bool is_swapped = theory_.encoder.depends_only_on(a, {}) && !b.is_constant();
  if (is_swapped) std::swap(a, b);
  const char* order = is_swapped ? (is_negated ? "<" : ">=") : (is_negated ? ">" : "<=");
  return {fmt::format("{} {} {}", text(a, kSum),
                      term->kind == Term::Kind::Equal ? (is_negated ? "!=" : "==") : order,
                      b.is_constant() ? value(a, b->value) : text(b, kSum)),
          kComparison};
}

std::pair<std::string, Speller::Binding> Speller::spell(Term term) const {
  if (names_.contains(term)) return {names_.at(term), kAtom};
  const std::vector<Term>& parts = term->parts;
  const auto joined = [&](const char* between, Binding binding, Binding of_rest) {
    std::string words = text(parts[0], binding);
    for (const Term part : std::span(parts).subspan(1)) words += between + text(part, of_rest);
    return std::pair(words, binding);
  };
  switch (term->kind) {
    using enum Term::Kind;
    case Constant: return {value(term, term->value), term->value < 0 ? kSum : kAtom};
    case Variable: {
      const Theory::Meaning* meaning = theory_.meaning(term);
      const bool is_total = meaning != nullptr && meaning->kind == Theory::Meaning::Kind::Total;
      return {is_total ? total(theory_.totals[meaning->index].share) : term->name, kAtom};
    }
    case Not:
      if (parts[0]->kind == Equal || parts[0]->kind == AtMost) return comparison(parts[0], true);
      return {"not " + text(parts[0], kNot), kNot};
    case And: return joined(" and ", kAnd, kAnd);
    case Or: return joined(" or ", kOr, kOr);
    case Equal:
    case AtMost: return comparison(term, false);
    case Add:
      if (parts[1].is_constant() && parts[1]->value < 0)
        return {text(parts[0], kSum) + " - " + std::to_string(parts[1]->value).substr(1), kSum};
      if (parts[1]->kind == Multiply && parts[1]->parts[0].is(-1))
        return {text(parts[0], kSum) + " - " + text(parts[1]->parts[1], kProduct), kSum};
      return joined(" + ", kSum, kSum);
    case Multiply: return joined(" * ", kProduct, kAtom);
    case Divide: return joined(" / ", kProduct, kAtom);
    case Remainder: return joined(" % ", kProduct, kAtom);
    case If: break;
  }
  const std::vector<Term>& sides = parts[0]->parts;
  const char* extreme = parts[0]->kind != Term::Kind::AtMost
                            ? ""
                            : (sides == std::vector{parts[1], parts[2]}
                                   ? "min"
                                   : (sides == std::vector{parts[2], parts[1]} ? "max" : ""));
  if (*extreme != '\0' && theory_.outline.theorem.program->find(Program::Kind::Def, extreme) == nullptr)
    return {fmt::format("{}({}, {})", extreme, text(sides[0]), text(sides[1])), kAtom};
  return {fmt::format("if {} then {} else {}", text(parts[0], kOr), text(parts[1], kOr), text(parts[2])),
          kIf};
}

}  // namespace popcheck::proof
