#include "engines/induction/vocabulary.hpp"

#include <fmt/format.h>

namespace popcheck::proof {

Vocabulary::Vocabulary(Theory& theory, const Survey& survey, const Counting& counting)
    : theory_(theory), speller_(theory) {
  for (const auto& [text, cost] : survey.atoms) add(text, cost);
  for (const Survey::Counter& counter : survey.counters) {
    const Term term = theory.read(counter.name, true);
    if (theory.arity(term) < 2) numbers.push_back({counter.name, term, 0, theory.arity(term)});
  }
  std::set<Term> counted;
  for (const std::string& total : counting.totals) {
    numbers.push_back({total, theory.read(total, true), 0, 0});
    for (const Term variable : variables_of(numbers.back().term)) counted.insert(variable);
    add(total + " <= 0", 110);
    add(total + " <= 1", 130);
    add(total + " >= mobiles", 135);
  }
  for (const auto& [text, cost] : counting.atoms) add(text, cost);
  for (const auto& [text, cost] : survey.atoms_of_counts) {
    try {
      const auto is_missing = [&](Term one) {
        return theory.mentions(one, Theory::Meaning::Kind::Total) && !counted.contains(one);
      };
      if (!counted.empty() && std::ranges::none_of(variables_of(theory.read(text)), is_missing))
        add(text, cost);
    } catch (const InputError&) {  // as in add()
    }
  }
  if (theory.has_ages()) add_ages(survey, counting);
  add_monitors();
  std::ranges::stable_sort(literals, {}, &Literal::cost);
  lay_out();
}

// What is added is what the checker will read. The language has no words for some terms, such as the order of
// names.
void Vocabulary::add(const std::string& text, int cost, bool has_opposite) try {
  const Term term = theory_.read(text);
  const auto is_argument = [&](const Encoder::Local& one) {
    return std::ranges::count(variables_of(term), one.datum.term) > 0;
  };
  if (term.is_constant() ||
      (theory_.outline.patience == 0 && std::ranges::any_of(theory_.arguments, is_argument)) ||
      !seen_.insert(term).second)
    return;
  std::vector<Term> subject = variables_of(term);
  std::erase_if(subject, [&](Term variable) { return theory_.meaning(variable) == nullptr; });
  literals.push_back(
      {term->kind == Term::Kind::If ? "(" + text + ")" : text, term, cost, theory_.arity(term), subject});
  if (has_opposite) add(speller_.text(!term), cost, false);
} catch (const InputError&) {
}

// A pair is at least as old as a counter that has risen, or fallen from a mark, since they met. Lower ages
// allow all that higher ones do, so there are no upper bounds.
void Vocabulary::add_ages(const Survey& survey, const Counting& counting) {
  const auto& [x, y] = theory_.outline.agents;
  std::vector<std::string> ages{fmt::format("age({}, {})", x, y)};
  for (const std::string& agent : theory_.encoder.has_base ? std::vector{x, y} : std::vector<std::string>())
    ages.push_back("age(base, " + agent + ")");
  for (const std::string& age : ages) {
    add(age + " >= 1", 200, false);
    for (const Survey::Counter& counter : survey.counters) {
      std::vector<std::string> spans(counter.rises ? 1 : 0, counter.name);
      for (const std::string& mark : counter.falls ? counter.marks : std::vector<std::string>()) {
        spans.push_back(mark + " - " + counter.name);
        if (counting.has_fastest) spans.push_back(mark + " - cv_min - " + counter.name);
      }
      const int cost = counter.is_timer ? 130 : 250;
      for (const std::string& span : spans) {
        add(fmt::format("{} >= {}", age, span), cost, false);
        add(fmt::format("{} > {}", age, span), cost + 20, false);
        add(fmt::format("{} >= {} - 1", age, span), cost + 20, false);
      }
    }
  }
}

void Vocabulary::add_monitors() {
  for (std::size_t i = 0; i < theory_.events.size(); ++i) {
    add(fmt::format("passed() <= {}", i), 100);
    if (i > 0) add(fmt::format("passed() == {}", i), 100);
  }
  for (const Term waited : theory_.waited) {
    for (int i = 0; waited.is_set() && i < theory_.outline.patience; ++i)
      add(fmt::format("{} <= {}", waited->name, i), 100 + i);
    for (int i = 1; waited.is_set() && i + 1 < theory_.outline.patience; ++i)
      add(fmt::format("{} == {}", waited->name, i), 100 + i);
  }
  for (const auto& [name, datum] : theory_.arguments) {
    for (const Value member : datum.members)
      add(name->text + " == " + speller_.value(datum.term, member), 100);
    if (datum.term->is_bool) add(name->text, 100);
    for (long double value = datum.term->ends.low;
         datum.low.is_set() && std::isfinite(value) &&
         value <= std::min(datum.term->ends.high, datum.term->ends.low + 8);
         ++value)
      add(fmt::format("{} == {}", name->text, static_cast<Value>(value)), 100);
  }
}

void Vocabulary::lay_out() {
  std::vector<Term> terms;
  for (const Literal& literal : literals) terms.push_back(literal.term);
  std::vector<Term> roots = terms;
  for (const Term share : theory_.witnesses) roots.push_back(theory_.total(share, false));
  if (theory_.outline.patience > 0) roots.insert(roots.end(), {theory_.begins_at_start, theory_.ends});
  const std::vector<Term> parts = parts_of(roots);
  std::ranges::copy_if(theory_.totals, std::back_inserter(totals), [&](const Theory::Total& one) {
    return std::binary_search(parts.begin(), parts.end(), one.variable);
  });

  view = {theory_.encoder.n, theory_.encoder.cv_min, theory_.encoder.cv_max};
  for (const Encoder::Local& argument : theory_.arguments) view.push_back(argument.datum.term);
  for (int agent = 0; agent < 3; ++agent) {
    std::ranges::copy(theory_.now[agent].scalars(), std::back_inserter(view));
    for (const Theory::Total& one : agent == 0 ? totals : std::vector<Theory::Total>())
      view.push_back(one.variable);
    if (agent == 0) view.push_back(theory_.passed);
    view.push_back(theory_.waited[agent]);
  }
  const auto& [x, y] = theory_.outline.agents;
  for (const std::string& pair : {"base, " + x, "base, " + y, x + ", " + y}) {
    const bool has_age = theory_.has_ages() && (theory_.encoder.has_base || !pair.starts_with("base, "));
    view.push_back(has_age ? theory_.read("age(" + pair + ")", true) : Term());
  }
  tape_.emplace(view, terms);
}

Row Vocabulary::row_of(std::span<const Value> values, bool has_y) {
  Tape& tape = tape_.value();
  tape.run(values);
  Row row(literals.size() / 64 + 1);
  for (std::size_t i = 0; i < literals.size(); ++i)
    row[i / 64] |= static_cast<std::uint64_t>(tape[i]) << (i % 64);
  for (std::size_t i = 0; !has_y && i < literals.size(); ++i) {
    if (literals[i].arity == 2) set_bit(row, i);
  }
  return row;
}

}  // namespace popcheck::proof
