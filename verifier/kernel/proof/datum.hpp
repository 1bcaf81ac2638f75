// A value of the language, made of terms.
#pragma once

#include "kernel/proof/term.hpp"

namespace popcheck::proof {

/// It serves as a type too, whose scalars then say what they may hold. An agent's state is a record, with
/// `cv` first.
struct Datum {
  Type::Kind kind = Type::Kind::Int;
  Term term;                   // of a scalar; for an agent, its place among those at hand
  Term low, high;              // of an integer, if it has a range
  std::vector<Value> members;  // of an enum, if it is bounded
  bool is_fixed = false;

  std::vector<Datum> parts;
  std::vector<std::string> names;  // a record's fields, or an array's indices as a model writes them
  std::vector<Value> indices;

  bool is_scalar() const { return term.is_set(); }
  int array_depth() const { return kind == Type::Kind::Array ? 1 + parts[0].array_depth() : 0; }
  std::size_t field(const std::string& name) const { return std::ranges::find(names, name) - names.begin(); }
  /// For a scalar's type.
  Term contains(Term value) const;
  /// In the order of a model's slots.
  std::vector<Term> scalars() const;
};

inline Datum scalar(Term term) {
  return {.kind = term->is_bool ? Type::Kind::Bool : Type::Kind::Int, .term = term};
}

/// Visits each scalar with its name, such as "x.queue[1].time".
void each_scalar(Datum& datum, const std::string& name, FunctionRef<void(Datum&, const std::string&)> visit);
/// With no bounds, as a local has it.
Datum widened(Datum datum);
/// Any value of that type.
Datum arbitrary(Datum type, const std::string& name);

/// `value` in the form of `type`; an element's value fills an array. Where it does not fit, `fits` is false.
Datum converted(const Datum& value, Datum type, Term& fits);
/// In the form of `no`.
Datum choose(Term test, const Datum& yes, Datum no);
Term equal(const Datum& a, const Datum& b);

}  // namespace popcheck::proof
