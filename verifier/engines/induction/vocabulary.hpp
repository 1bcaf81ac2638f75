// The literals of one attempt at a proof. A lemma is a clause of them.
#pragma once

#include "engines/induction/survey.hpp"
#include "engines/induction/tape.hpp"

namespace popcheck::proof {

/// What is counted, beyond the view.
struct Counting {
  std::vector<std::string> totals;
  std::vector<Survey::Atom> atoms;
  bool has_outsiders = false;  // an agent that a count leaves out is a witness too
  bool has_fastest = false;    // an agent with the cover time cv_min is a witness
};

/// A bit for each literal.
using Row = std::vector<std::uint64_t>;
inline bool has_bit(const Row& row, std::size_t i) { return (row[i / 64] >> (i % 64) & 1U) != 0; }
inline void set_bit(Row& row, std::size_t i) { row[i / 64] |= std::uint64_t{1} << (i % 64); }

class Vocabulary {
 public:
  struct Literal {
    std::string text;  // it binds at least as tightly as `or`
    Term term;
    int cost;
    int arity;
    std::vector<Term> subject;  // its variables, but for those of the population
  };

  Vocabulary(Theory& theory, const Survey& survey, const Counting& counting);

  std::vector<Literal> literals;      // the cheapest first
  std::vector<Literal> numbers;       // that may only rise, or only fall
  std::vector<Theory::Total> totals;  // that a literal, a witness or a monitor has
  /// The variables of a view: n, cv_min, cv_max; of the base station its arguments, slots, totals, passed()
  /// and waited(); for x and for y their slots and waited(); and the three ages. Some may not be set.
  std::vector<Term> view;

  /// Without y, a lemma about y says nothing, so its literals count as true.
  Row row_of(std::span<const Value> values, bool has_y);

 private:
  void add(const std::string& text, int cost, bool has_opposite = true);
  void add_ages(const Survey& survey, const Counting& counting);
  void add_monitors();
  void lay_out();

  Theory& theory_;
  Speller speller_;
  std::set<Term> seen_;
  std::optional<Tape> tape_;
};

}  // namespace popcheck::proof
