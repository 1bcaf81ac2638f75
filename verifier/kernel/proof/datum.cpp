#include "kernel/proof/datum.hpp"

namespace popcheck::proof {
namespace {

// Records may list their fields in any order.
void zip(const Datum& from, Datum& to, FunctionRef<void(Term, Datum&)> visit) {
  if (to.is_scalar()) return visit(from.term, to);
  const bool fills = from.array_depth() < to.array_depth();
  if (!fills && from.indices != to.indices)
    throw GaveUp(Cause::NotApplicable, "two arrays have different indices");
  for (std::size_t i = 0; i < to.parts.size(); ++i)
    zip(fills ? from : from.parts[to.kind == Type::Kind::Record ? from.field(to.names[i]) : i], to.parts[i],
        visit);
}

}  // namespace

Term Datum::contains(Term value) const {
  if (low.is_set()) return between(low, value, high);
  std::vector<Term> tests;
  for (const Value member : members) tests.push_back(equal(value, member));
  return members.empty() ? value->owner->truth(true) : value->owner->any(tests);
}

std::vector<Term> Datum::scalars() const {
  if (is_scalar()) return {term};
  std::vector<Term> all;
  for (const Datum& part : parts) std::ranges::copy(part.scalars(), std::back_inserter(all));
  return all;
}

void each_scalar(Datum& datum, const std::string& name, FunctionRef<void(Datum&, const std::string&)> visit) {
  if (datum.is_scalar()) return visit(datum, name);
  for (std::size_t i = 0; i < datum.parts.size(); ++i)
    each_scalar(datum.parts[i],
                name + (datum.kind == Type::Kind::Array ? "[" + datum.names[i] + "]" : "." + datum.names[i]),
                visit);
}

Datum widened(Datum datum) {
  each_scalar(datum, "",
              [](Datum& part, const std::string&) { part = {.kind = part.kind, .term = part.term}; });
  return datum;
}

Datum arbitrary(Datum type, const std::string& name) {
  each_scalar(type, name, [](Datum& part, const std::string& path) {
    Terms& terms = *part.term->owner;
    if (part.term->is_bool) {
      part.term = terms.flag(path);
    } else if (part.low.is_set()) {
      part.term = terms.unknown(path, part.low, part.high);
    } else {
      part.term = terms.unknown(path, terms.number(std::ranges::min(part.members)),
                                terms.number(std::ranges::max(part.members)));
      if (part.term->ends.high - part.term->ends.low >= static_cast<long double>(part.members.size()))
        terms.restrict(part.term, part.contains(part.term));
    }
  });
  return type;
}

Datum converted(const Datum& value, Datum type, Term& fits) {
  zip(value, type, [&](Term term, Datum& part) {
    fits = fits && part.contains(term);
    part.term = term;
  });
  return type;
}

Datum choose(Term test, const Datum& yes, Datum no) {
  zip(yes, no, [&](Term term, Datum& part) { part.term = choose(test, term, part.term); });
  return no;
}

Term equal(const Datum& a, const Datum& b) {
  std::vector<Term> tests;
  Datum other = b;
  zip(a, other, [&](Term term, Datum& part) { tests.push_back(equal(term, part.term)); });
  return tests[0]->owner->all(tests);
}

}  // namespace popcheck::proof
