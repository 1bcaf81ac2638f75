// Runs a typed program on terms, with the population unknown. It follows the plain evaluator, with one
// difference: both sides of a decision are run, each under its condition, and a choice is a new variable.
#pragma once

#include <functional>
#include <span>

#include "kernel/proof/certificate.hpp"
#include "kernel/proof/datum.hpp"

namespace popcheck::proof {

/// A part of the model that no formula is made for.
[[noreturn]] void unsupported(const Location& at, std::string_view what);

/// `value` means nothing where `fault` is true.
struct Tested {
  Term value, fault;
};

/// The base station, which may be an empty record, and then mobile agents. They are all different.
using Agents = std::vector<Datum>;

/// Each real outcome satisfies `allowed` for some values of the choices, and so does each fault.
struct Effect {
  Agents after;
  Term allowed, fault;
};

/// The agents that a condition is about. There may be others, so quantifiers are its to answer.
class Crowd {
 public:
  enum class Quantifier { Some, Sum, Min, Max };
  using Body = std::function<Tested(Term agent)>;

  virtual ~Crowd() = default;
  /// The sum over all mobile agents of a share, which is a term about Encoder::anyone().
  virtual Term total(Term share, bool is_next) = 0;
  /// The number that is the sum of the body, or its least or greatest. `total` is that sum, if it has a
  /// share. The body's value for anyone is `typical`.
  virtual Tested gather(Quantifier quantifier, const Body& body, Term total, Term typical,
                        const Location& at) = 0;

  Agents now, next;
  Term action, first, second, changed;  // of the step, as in Step
  Term silent;                          // not set unless it can tell
};

class Encoder {
 public:
  struct Local {
    const syntax::Name* name;
    Datum datum;
  };
  using Locals = std::vector<Local>;
  using Declaration = syntax::Declaration;

  /// Throws InputError for a mistake in the theorem's texts, and GaveUp for what is unsupported.
  Encoder(const Theorem& theorem, Terms& terms);
  /// It has only the population, so it takes any model.
  struct OnlyPopulation {};
  Encoder(const Theorem& theorem, Terms& terms, OnlyPopulation);

  Term n, mobiles, cv_min, cv_max;
  /// That `where` is true; and that, with what follows in linear terms from the cover times being acceptable.
  Term wanted, population;
  /// That a constant or a graph has no value, or a variable no values.
  Term ill_formed;
  const bool has_base;
  const bool has_ordered_pairs;
  /// A graph's condition is read only for errors. Any of the pairs that it speaks of may meet, and none need
  /// to.
  bool base_meets_all = true, mobiles_all_meet = true;
  bool is_complete() const { return base_meets_all && mobiles_all_meet; }

  /// Any state of the base station, or of a mobile agent.
  Datum any_state(bool of_base, const std::string& name) const {
    return arbitrary(of_base ? base_ : mobile_, name);
  }
  const Datum& anyone() const { return anyone_; }
  /// Whether it depends on nothing but the population, and these variables.
  bool depends_only_on(Term term, const std::vector<Term>& variables) const;
  const std::map<const Declaration*, Datum>& constants() const { return constants_; }

  /// The first of `after` is a state that this agent may start with.
  Effect initial(bool of_base, const Datum& agent);
  /// Each rule, with all the tables over one variable as one.
  const std::vector<std::vector<const Declaration*>>& rules() const { return rules_; }
  const std::vector<const Declaration*>& actions() const { return actions_; }
  /// Of the base station and the one mobile agent, or else of the two; with just one rule, if it is given.
  Effect meet(Agents agents, std::optional<std::size_t> rule = std::nullopt);
  /// Of the base station, or of the first mobile agent.
  Effect act(const Declaration& action, Agents agents);
  Term is_enabled(const Declaration& action, Agents agents);

  /// A scalar.
  Tested evaluate(const syntax::Expression& written, Crowd& crowd, const Locals& locals);
  /// Whether all `init` lines are true; or only those that read no variable but fixed ones.
  Tested inits(Crowd& crowd, bool only_fixed);
  /// Any value of a property's argument that is no agent.
  Datum argument(const syntax::Binder& binder);
  static Datum agent_at(Term place) { return {.kind = Type::Kind::Agent, .term = place}; }

 private:
  using Expression = syntax::Expression;
  using Statement = syntax::Statement;

  /// Where code is being run.
  struct Context {
    Term live;  // the condition under which it comes here
    Term fault, allowed;
    Agents* agents = nullptr;
    Crowd* crowd = nullptr;  // null in a step
    bool sees_base = true;
    const Agents* probed = nullptr;  // the time at which anyone_ is seen, while a share is looked for
    std::deque<Local> locals;
  };
  struct Way {
    std::span<const syntax::Binder> binders;
    std::function<Term()> guard;  // may be empty
    std::function<void()> body;
  };

  // In encode_system.cpp.
  Context fresh(Agents* agents, Crowd* crowd = nullptr) const;
  const Expression& given(const std::string& name, const std::string& text, bool is_constant,
                          const Type* type);
  void describe_population();
  Term graph_fault(const Declaration& graph);
  Datum layout(bool of_base);
  Datum type(const syntax::Type& written);
  std::vector<Value> values_of(const Datum& type, const Location& at) const;
  Datum constant(const Declaration& declared);
  Effect run_rule(std::size_t rule, Agents agents, Value x, Value y);
  Effect either_way(std::size_t rule, const Agents& agents);
  Term guard_of(const Declaration& action, Term agent);

  // In encode_expressions.cpp.
  Datum expression(const Expression& written);
  Term number(const Expression& written) { return expression(written).term; }
  Term guarded(Term condition, const Expression& written);
  Datum name(const Expression& written);
  Datum state_of(const Expression& agent);
  Datum member(const Datum& whole, const syntax::Name& name);
  Datum element(const Expression& written);
  Term built_in(const Expression& written);
  Term operation(const Expression& written);
  Term arithmetic(const std::string& symbol, Term a, Term b, const Location& at);
  Term power(Term base, Term exponent, const Location& at);
  Term log2(Term argument, const Location& at);
  Term membership(const Expression& written);
  Term quantifier(const Expression& written, std::size_t binder);
  Term over_agents(const Expression& written, std::size_t binder);
  Term checked(Term result);
  Datum convert(const Datum& value, const Datum& type);
  void fail_if(Term condition) { at_.fault = at_.fault || (at_.live && condition); }

  // In encode_statements.cpp.
  void statement(const Statement& written);
  Term weighed(Term guard, const std::optional<Expression>& weight);
  void under(Term condition, FunctionRef<void()> run);
  void call(const syntax::Name& callee, const std::vector<Expression>& arguments, FunctionRef<void()> run);
  Datum domain(const syntax::Binder& binder);
  void for_each(std::span<const syntax::Binder> binders, Term inside, FunctionRef<void(Term)> visit);
  Term bind_any(std::span<const syntax::Binder> binders);
  Term is_open(const Way& way);
  void choice(const std::vector<Way>& ways);
  void table(const std::vector<const Declaration*>& tables);
  std::vector<std::pair<Term, Datum*>> places(const Expression& written);
  void store(Datum& place, const Datum& value) { place = choose(at_.live, convert(value, place), place); }

  const Theorem& theorem_;
  const Program& program_;
  Terms& terms_;
  Types types_;
  std::deque<Source> sources_;
  std::deque<Expression> given_;
  std::vector<const Expression*> inits_;
  std::vector<std::vector<const Declaration*>> rules_;
  std::vector<const Declaration*> actions_;
  std::map<const Declaration*, Datum> constants_;
  std::map<Term, Term> large_logarithms_;
  Term is_small_;
  Datum base_, mobile_, anyone_;
  Term anyones_place_;
  Context at_;
  std::size_t choices_ = 0;  // that have been made
  std::size_t operations_ = 0;
  std::size_t changing_reads_ = 0;  // of variables that are not fixed
  int depth_ = 0;
};

inline bool is_of_base(const syntax::Declaration& step) {
  return std::ranges::any_of(step.binders, [](const syntax::Binder& one) { return one.name.text == "base"; });
}

}  // namespace popcheck::proof
