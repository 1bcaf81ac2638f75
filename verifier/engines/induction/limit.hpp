// Finds what is true of a fair execution in the end.
#pragma once

#include "engines/induction/lemmas.hpp"

namespace popcheck::proof {

class Limit {
 public:
  /// Under the hypothesis of the inquiry's cast, and that the event, if it is set, no longer happens. It may
  /// use lemmas of up to `longest` literals, and the monitors only if the inquiry has lemmas.
  Limit(Theory& theory, const Vocabulary& vocabulary, Inquiry& inquiry, Lemmas* lemmas, Term event,
        std::size_t longest);

  /// Deduces all that it can. Returns whether that is a contradiction; if not, the inquiry's solver has a
  /// step that may go on for ever.
  bool run();
  /// About the view.
  std::vector<Term> facts() const;
  /// Those that the contradiction, or else these facts, rest on. It keeps their lemmas.
  std::vector<Deduction> deductions_for(const std::optional<std::vector<Term>>& wanted);

 private:
  using Literal = Vocabulary::Literal;
  struct Found {
    Deduction deduction;
    Term term;
    Term before, during;  // what it says of the state before a step, and of the step
  };

  std::vector<Term> known(std::size_t count, bool with_steps) const;
  void add(Deduction deduction, Term term);
  bool settle(const Literal* context, bool only_numbers);
  bool settle_in_some_context();
  bool learn_from(const std::string& duty);

  Theory& theory_;
  Inquiry& inquiry_;
  Cast& cast_;
  Lemmas* lemmas_;
  Term hypothesis_;
  Term is_starving_;  // x, or the system
  std::size_t longest_;
  std::vector<Found> found_;
  std::vector<Literal> open_;     // numbers and conditions that may still change
  std::vector<Literal> settled_;  // conditions that do not, with their opposites
  std::size_t plainly_settled_ = 0;
  std::set<Term> seen_;
};

}  // namespace popcheck::proof
