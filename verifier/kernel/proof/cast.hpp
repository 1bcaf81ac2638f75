// A few agents of a population of any size, in one state or one step, as a formula.
//
// A lemma is about all pairs of agents, and a solver is told it only of those in the cast. That is sound:
// whatever real state or step breaks an obligation, the cast can be filled with its agents so that all that
// is `given` is true. So each thing that is added to `given` must be true of some such filling.
#pragma once

#include "kernel/proof/theory.hpp"

namespace popcheck::proof {

class Cast final : public Crowd {
 public:
  enum class Purpose {
    Start,     // a start, or a step to the cut
    Step,      // any step with no fault
    Errors,    // any step; it is `bad` if it has a fault
    Goal,      // a state or a step; it is `bad` if it breaks the property, or the patience
    Starving,  // a step with no fault, while someone waits for ever
    Ending     // a state after the last event; it is `bad` if it misses the goal
  };
  /// Afresh is Next, with all ages 0. Where there is no step, Next is Now.
  enum class Time { Now, Next, Afresh };

  Cast(Theory& theory, Purpose wanted);

  const Purpose purpose;
  Term given, bad;
  /// Of the base station and each mobile agent. The first two of those are the x and y of an obligation.
  std::vector<Term> present;

  /// A term about the view, with these agents for x and y.
  Term at(Term term, Time time, int x = 1, int y = 2);
  Term is_true_of_all(Term condition, Time time);
  Term is_false_of_first(Term condition, Time time);
  Term happens(Term event) { return !at(event, Time::Now) && at(event, Time::Next); }

  /// What a deduction says of a step in the limit: that a rank stays, or that a fact is true.
  Term stays(Term rank);
  Term rises(Term rank) {
    return present[theory_.arity(rank)] &&
           less(at(as_number(rank), Time::Now), at(as_number(rank), Time::Next));
  }
  /// Of the step that a deduction names: a fair execution has such steps again and again. Throws InputError
  /// if there is no such duty.
  Term serves(const std::string& duty);
  /// That the step refutes the fact's deduction.
  Term spoils(Term fact, const std::string& duty);
  std::vector<std::string> duties() const;

  Term total(Term share, bool is_next) override;
  Tested gather(Quantifier quantifier, const Body& body, Term total, Term typical,
                const Location& at) override;

 private:
  struct Gathered {
    Quantifier quantifier;
    Body body;
    Term value, typical;
  };

  bool restarts_monitors() const { return purpose == Purpose::Start; }
  int size() const { return static_cast<int>(present.size()); }
  void assume(Term condition) { known_.push_back(condition); }
  int add_agent();
  Term pick(const Location& at);
  void add_witness(Term share, Term rest);
  Term add_step(int named);
  Term broken_goal(bool is_in_limit);
  void add_start();
  void add_starving();
  void close();
  void bound_sum(Term sum, Term typical, FunctionRef<Term(int)> share);

  Term image(Term variable, Time time, int x, int y);
  Term age(int a, int b, Time time);
  Term waited(int agent, Time time);
  Term for_pairs(Term term, FunctionRef<Term(int, int)> instance);

  Theory& theory_;
  Terms& terms_;
  Encoder& encoder_;
  bool has_step_ = false;
  bool is_closed_ = false;
  std::vector<Term> known_;
  std::vector<Term> waited_, starves_;
  std::map<std::pair<int, int>, Term> ages_;
  std::vector<Gathered> gathered_;
  std::map<std::tuple<Time, int, int>, Images> images_;
};

}  // namespace popcheck::proof
