// All that popcheck asks of CaDiCaL.
#pragma once

#include <memory>
#include <span>

namespace popcheck::sat {

using Literal = int;  // a variable, or less than 0 for its negation

/// The work that formulas may still take, in counts that do not depend on the clock.
struct Allowance {
  double literals;
  double conflicts;
};

/// Throws GaveUp at a limit, and once the allowance is spent.
class Solver {
 public:
  explicit Solver(Allowance& allowance);
  ~Solver();

  Literal variable() { return ++variables_; }
  void add(std::span<const Literal> clause);
  void add(std::initializer_list<Literal> clause) { add(std::span(clause)); }
  bool is_satisfiable(std::span<const Literal> assumed);
  /// If it is.
  bool value(Literal literal) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
  Literal variables_ = 0;
};

}  // namespace popcheck::sat
