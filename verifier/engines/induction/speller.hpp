// Terms about the view, back in the model's own words.
#pragma once

#include "kernel/proof/theory.hpp"

namespace popcheck::proof {

/// A name for an agent that hides none of the program's, nor any of those that are `taken`.
std::string free_name(const Program& program, std::string name, const std::vector<std::string>& taken);

class Speller {
 public:
  enum Binding { kIf, kOr, kAnd, kNot, kComparison, kSum, kProduct, kAtom };

  explicit Speller(Theory& theory);

  /// In brackets, unless it binds at least so tightly. Throws GaveUp if it is very long, as the text of a
  /// small term can be whose parts are shared.
  std::string text(Term term, Binding least = kIf) const;
  /// Of a scalar of the view that has this value.
  std::string value(Term variable, Value value) const;

 private:
  std::pair<std::string, Binding> spell(Term term) const;
  std::pair<std::string, Binding> comparison(Term term, bool is_negated) const;
  std::string total(Term share) const;

  Theory& theory_;
  std::map<Term, std::string> names_;
  std::set<Term> enums_;
  std::string bound_;  // the agent of a count
};

}  // namespace popcheck::proof
