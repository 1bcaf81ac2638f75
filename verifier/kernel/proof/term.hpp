// Formulas of integer arithmetic, shared and simplified as they are made. Their integers have no bound: the
// encoder says where the language's would overflow.
#pragma once

#include <deque>
#include <limits>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "language/typed/type.hpp"
#include "support/function_ref.hpp"

namespace popcheck::proof {

/// Between which a number lies. A long double holds every 64-bit integer.
struct Ends {
  long double low = -std::numeric_limits<long double>::infinity();
  long double high = std::numeric_limits<long double>::infinity();
};

class Terms;

/// Equal terms of one Terms are the same. They are ordered by age, so a part comes before its whole.
class Term {
 public:
  enum class Kind : std::uint8_t {
    Constant,
    Variable,
    Not,
    And,
    Or,
    If,
    Equal,
    AtMost,
    Add,
    Multiply,
    Divide,
    Remainder
  };
  struct Data;

  Term() = default;
  explicit Term(const Data* data) : data_(data) {}

  const Data* operator->() const { return data_; }
  bool is_set() const { return data_ != nullptr; }
  bool is_constant() const;
  /// That constant; false is 0 and true is 1.
  bool is(Value value) const;
  bool operator==(const Term&) const = default;
  bool operator<(const Term& other) const;

 private:
  const Data* data_ = nullptr;
};

struct Term::Data {
  Terms* owner;
  int id;
  Kind kind;
  bool is_bool;
  Value value = 0;
  std::vector<Term> parts;
  Ends ends;        // in every population
  Ends small_ends;  // in those for which overflow is ruled out
  std::string name;
  Term domain;  // of a variable: it is assumed wherever the variable occurs
};

inline bool Term::is_constant() const { return data_->kind == Kind::Constant; }
inline bool Term::is(Value value) const { return is_constant() && data_->value == value; }
inline bool Term::operator<(const Term& other) const { return data_->id < other.data_->id; }

/// Keeps terms, for one thread. Making too many throws GaveUp.
class Terms {
 public:
  Terms() = default;
  Terms(const Terms&) = delete;
  Terms& operator=(const Terms&) = delete;

  Term number(Value value) { return make(Term::Kind::Constant, false, {}, value); }
  Term truth(bool value) { return make(Term::Kind::Constant, true, {}, value ? 1 : 0); }
  /// A new one each time, whatever its name.
  Term flag(std::string name);
  Term unknown(std::string name, Ends ends = {}, Ends small_ends = {});
  /// The same, between two terms.
  Term unknown(std::string name, Term low, Term high);
  void restrict(Term variable, Term condition);

  Term all(std::vector<Term> parts) { return junction(Term::Kind::And, std::move(parts)); }
  Term any(std::vector<Term> parts) { return junction(Term::Kind::Or, std::move(parts)); }
  /// Without simplifying it.
  Term make(Term::Kind kind, bool is_bool, std::vector<Term> parts, Value value = 0);

 private:
  using Key = std::tuple<Term::Kind, bool, Value, std::vector<Term>>;
  Term junction(Term::Kind kind, std::vector<Term> parts);
  Term::Data& add(Term::Kind kind, bool is_bool);

  std::deque<Term::Data> all_;
  std::map<Key, Term> known_;
};

Term operator!(Term a);
Term operator&&(Term a, Term b);
Term operator||(Term a, Term b);
inline Term implies(Term a, Term b) { return !a || b; }
Term choose(Term test, Term yes, Term no);
Term equal(Term a, Term b);
Term at_most(Term a, Term b);
inline Term less(Term a, Term b) { return !at_most(b, a); }
inline Term between(Term low, Term a, Term high) { return at_most(low, a) && at_most(a, high); }
Term operator+(Term a, Term b);
Term operator*(Term a, Term b);
inline Term operator-(Term a, Term b) { return a + a->owner->number(-1) * b; }
/// Both are Euclidean, as in SMT-LIB and in the language. The divisor must not be 0.
Term quotient(Term a, Term b);
Term remainder(Term a, Term b);
inline Term minimum(Term a, Term b) { return choose(at_most(a, b), a, b); }
inline Term maximum(Term a, Term b) { return choose(at_most(a, b), b, a); }

inline Term equal(Term a, Value b) { return equal(a, a->owner->number(b)); }
inline Term at_most(Term a, Value b) { return at_most(a, a->owner->number(b)); }
inline Term at_least(Term a, Value b) { return at_most(a->owner->number(b), a); }
inline Term operator+(Term a, Value b) { return a + a->owner->number(b); }
/// A condition as 0 or 1, and a number as it is.
inline Term as_number(Term a) { return a->is_bool ? choose(a, a->owner->number(1), a->owner->number(0)) : a; }

/// The same operation, on other parts.
Term rebuilt(Term old, const std::vector<Term>& parts);
/// Visits each part of `root` that is not yet `known`, after its own parts. A visit must make it known.
void visit_parts(Term root, FunctionRef<bool(Term)> known, FunctionRef<void(Term)> visit);
/// With the roots themselves, oldest first.
std::vector<Term> parts_of(const std::vector<Term>& roots);
std::vector<Term> variables_of(Term root);

using Images = std::unordered_map<int, Term>;
/// Puts a term for each variable. `images` remembers what became of each part.
Term substitute(Term root, Images& images, FunctionRef<Term(Term)> image_of);

}  // namespace popcheck::proof
