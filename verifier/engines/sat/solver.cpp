#include "engines/sat/solver.hpp"

#include <cadical.hpp>

#include "support/limits.hpp"

namespace popcheck::sat {
namespace {

constexpr int kSatisfiable = 10;
constexpr int kUnsatisfiable = 20;
constexpr double kLiteralsOfAConflict = 1e6;  // in a formula of so many, a conflict takes twice as long

[[noreturn]] void spent() { throw GaveUp(Cause::TooLarge, "the SAT solver used up its allowance of work"); }

}  // namespace

struct Solver::State final : CaDiCaL::Terminator, CaDiCaL::Learner {
  explicit State(Allowance& given) : allowance(given) {}

  bool terminate() override {
    return allowance.conflicts < 0 || (limits::tie.alarm != nullptr && *limits::tie.alarm);
  }
  bool learning(int) override {
    allowance.conflicts -= 1 + literals / kLiteralsOfAConflict;
    return false;
  }
  void learn(int) override {}

  Allowance& allowance;
  double literals = 0;
  CaDiCaL::Solver cadical;
  bool is_in_call = false;
};

Solver::Solver(Allowance& allowance) : state_(std::make_unique<State>(allowance)) {
  state_->cadical.configure("unsat");  // most of the time goes to the last refutation
  state_->cadical.set("quiet", 1);
  state_->cadical.connect_terminator(state_.get());
  state_->cadical.connect_learner(state_.get());
}

// CaDiCaL is not written for exceptions. If an allocation has failed inside it, it cannot be freed safely.
Solver::~Solver() {
  if (state_->is_in_call) std::ignore = state_.release();
}

void Solver::add(std::span<const Literal> clause) {
  limits::check();
  state_->literals += static_cast<double>(clause.size());
  if ((state_->allowance.literals -= static_cast<double>(clause.size())) < 0) spent();
  state_->is_in_call = true;
  for (const Literal literal : clause) state_->cadical.add(literal);
  state_->cadical.add(0);
  state_->is_in_call = false;
}

bool Solver::is_satisfiable(std::span<const Literal> assumed) {
  for (;;) {  // an alarm may be a false one
    limits::check();
    if (state_->allowance.conflicts < 0) spent();
    state_->is_in_call = true;
    state_->cadical.reserve(variables_);
    for (const Literal literal : assumed) state_->cadical.assume(literal);
    const int answer = state_->cadical.solve();
    state_->is_in_call = false;
    if (answer == kSatisfiable || answer == kUnsatisfiable) return answer == kSatisfiable;
  }
}

bool Solver::value(Literal literal) const { return state_->cadical.val(literal) > 0; }

}  // namespace popcheck::sat
