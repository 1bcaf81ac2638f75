// The population, types, constants, initial states and whole steps.
#include <fmt/format.h>

#include "kernel/proof/encoder.hpp"
#include "language/typed/resolve.hpp"
#include "support/limits.hpp"
#include "support/override.hpp"

namespace popcheck::proof {
namespace {

using Declared = syntax::Declaration::Kind;

constexpr long double kMostValues = 256;

Term same_states(const Agents& a, const Agents& b) { return equal(a[1], b[1]) && equal(a[2], b[2]); }

}  // namespace

void unsupported(const Location& at, std::string_view what) {
  throw GaveUp(Cause::NotApplicable, fmt::format("a proof cannot take {} ({})", what, at.place()));
}

Encoder::Encoder(const Theorem& theorem, Terms& terms, OnlyPopulation)
    : ill_formed(terms.truth(false)),
      has_base(theorem.program->has(Declared::Base)),
      has_ordered_pairs(theorem.program->has(Declared::Pairs)),
      theorem_(theorem),
      program_(*theorem.program),
      terms_(terms),
      at_(fresh(nullptr)) {
  for (const auto& [name, value] : theorem.parameters) require_param(program_, name);
  describe_population();
}

Encoder::Encoder(const Theorem& theorem, Terms& terms) : Encoder(theorem, terms, OnlyPopulation()) {
  for (const Declaration& declared : program_.declarations) {
    if (declared.kind == Declared::Graph) (is_of_base(declared) ? base_meets_all : mobiles_all_meet) = false;
    if (declared.kind == Declared::Ghost) unsupported(declared.name.at, "ghosts");
    if (declared.most) unsupported(declared.name.at, "a fault");
    if (declared.kind == Declared::Init) inits_.push_back(declared.operands.data());
    if (declared.kind == Declared::Action) actions_.push_back(&declared);
    if (declared.kind == Declared::Param || declared.kind == Declared::Const) constant(declared);
    if (declared.kind != Declared::Rule && declared.kind != Declared::Transitions) continue;
    const auto table = std::ranges::find_if(rules_, [&](const auto& rule) {
      return declared.kind == Declared::Transitions && rule[0]->kind == declared.kind &&
             rule[0]->name.text == declared.name.text;
    });
    (table != rules_.end() ? *table : rules_.emplace_back()).push_back(&declared);
  }
  for (const std::string& text : theorem.inits)
    inits_.push_back(&given("--init", text, false, types_.boolean));
  base_ = layout(true);
  mobile_ = layout(false);
  anyone_ = any_state(false, "anyone");
  anyones_place_ = terms.unknown("anyone");
  for (const Declaration& declared : program_.declarations) {
    if (declared.kind == Declared::Graph) ill_formed = ill_formed || graph_fault(declared);
  }
}

// Here alone agents have ids.
Term Encoder::graph_fault(const Declaration& graph) {
  Agents agents{any_state(true, "base of an edge")};
  const Override context(at_, fresh(&agents));
  for (const syntax::Binder& binder : graph.binders) {
    if (binder.name.text == "base") continue;
    const std::string name = fmt::format("end {} of an edge", agents.size());
    at_.locals.push_back({&binder.name, agent_at(terms_.number(std::ssize(agents)))});
    Datum& agent = agents.emplace_back(any_state(false, name));
    agent.names.emplace_back("id");
    agent.parts.push_back({.term = terms_.unknown(name + ".id", terms_.number(0), mobiles + -1)});
  }
  if (agents.size() == 3) at_.live = !equal(agents[1].parts.back().term, agents[2].parts.back().term);
  number(graph.operands[0]);
  return at_.fault;
}

Encoder::Context Encoder::fresh(Agents* agents, Crowd* crowd) const {
  return {.live = terms_.truth(true),
          .fault = terms_.truth(false),
          .allowed = terms_.truth(true),
          .agents = agents,
          .crowd = crowd};
}

const syntax::Expression& Encoder::given(const std::string& name, const std::string& text, bool is_constant,
                                         const Type* type) {
  std::vector<Warning> ignored;
  return given_.emplace_back(Given{program_, types_, ignored}.expression(
      sources_.emplace_back(name, text), is_constant ? Where::Constant : Where::OnState, type));
}

// An agent meets n - 1 others within its cover time, and with three agents or more that cannot be all
// meetings. All n(n - 1)/2 pairs meet within cv_max, and that parabola lies above each of its chords' lines.
void Encoder::describe_population() {
  const auto size = [&](const char* name, long double low) {
    return terms_.unknown(name, Ends{.low = low}, Ends{.high = kLargestChecked});
  };
  n = size("n", 2);
  cv_min = size("cv_min", 1);
  cv_max = size("cv_max", 1);
  mobiles = n + (has_base ? -1 : 0);
  is_small_ = at_most(n, kLargestChecked) && at_most(cv_max, kLargestChecked);
  population = n->domain && at_most(cv_min, cv_max);
  if (theorem_.fairness == Fairness::Cover && !program_.has(Declared::Graph)) {
    population = population && (at_most(n, 2) || at_most(n, cv_min));
    for (const Value k : {2, 4, 7})
      population = population && at_most(terms_.number(k) * n + -k * (k + 1) / 2, cv_max);
  }
  wanted = theorem_.where.empty() ? terms_.truth(true)
                                  : number(given("--where", theorem_.where, true, types_.boolean));
  // A population for which it has no value is not left out, but makes the theorem ill-formed.
  population = population && (wanted || at_.fault);
  ill_formed = ill_formed || at_.fault;
}

bool Encoder::depends_only_on(Term term, const std::vector<Term>& variables) const {
  return std::ranges::all_of(variables_of(term), [&](Term one) {
    return one == n || one == cv_min || one == cv_max || std::ranges::count(variables, one) > 0;
  });
}

Datum Encoder::layout(bool of_base) {
  Datum state{.kind = Type::Kind::Record,
              .parts = {{.term = cv_min, .low = cv_min, .high = cv_max, .is_fixed = true}},
              .names = {"cv"}};
  for (const syntax::Variable* variable : program_.variables(of_base ? Declared::Base : Declared::Agent)) {
    state.names.push_back(variable->binder.name.text);
    state.parts.push_back(argument(variable->binder));
    state.parts.back().is_fixed = variable->fixed;
    each_scalar(state.parts.back(), "",
                [&](Datum& part, const std::string&) { part.is_fixed = variable->fixed; });
  }
  return state;
}

Datum Encoder::argument(const syntax::Binder& binder) {
  const Override context(at_, fresh(nullptr));
  Datum made = type(binder.type);
  each_scalar(made, "", [&](Datum& part, const std::string&) {
    if (part.kind == Type::Kind::Int && !part.low.is_set())
      unsupported(binder.type.at, "an integer with no range");
    if (part.low.is_set()) ill_formed = ill_formed || less(part.high, part.low);
  });
  return arbitrary(made, binder.name.text);
}

Datum Encoder::type(const syntax::Type& written) {
  using Written = syntax::Type::Kind;
  require_shallow(depth_, written.at);
  const Override depth(depth_, depth_ + 1);
  const Term zero = terms_.number(0);
  if (written.kind == Written::Agent) return agent_at(zero);
  if (written.kind == Written::Enum)
    return {.kind = Type::Kind::Enum, .term = zero, .members = written.resolved->members};
  if (written.kind == Written::Range) {
    const Override context(at_, fresh(nullptr));
    Datum range{.term = zero, .low = number(written.bounds[0]), .high = number(written.bounds[1])};
    ill_formed = ill_formed || at_.fault;
    return range;
  }
  if (written.kind == Written::Named) {
    if (const Declaration* declared = written.names[0].symbol.declaration) return type(*declared->type);
    if (written.names[0].text == "stamp") unsupported(written.at, "stamps");
    return scalar(written.names[0].text == "bool" ? terms_.truth(false) : zero);
  }
  Datum made{.kind = written.resolved->kind, .names = written.resolved->fields};
  for (const syntax::Type& part : written.parts) made.parts.push_back(type(part));
  if (written.kind == Written::Record) return made;
  const Datum index = made.parts[0];
  if (index.low.is_set() && !(index.low.is_constant() && index.high.is_constant()))
    unsupported(written.at, "an array whose size depends on the population");
  made.indices = values_of(index, written.at);
  made.parts = std::vector(made.indices.size(), made.parts[1]);
  if (made.indices.empty() || made.scalars().size() > 4096) unsupported(written.at, "an array of this size");
  for (const Value value : made.indices) {
    made.names.push_back(index.kind == Type::Kind::Enum   ? program_.enum_names[value]
                         : index.kind == Type::Kind::Bool ? std::string(value != 0 ? "true" : "false")
                                                          : std::to_string(value));
  }
  return made;
}

// All that it may have, in any population.
std::vector<Value> Encoder::values_of(const Datum& type, const Location& at) const {
  if (type.kind == Type::Kind::Agent)
    unsupported(at, "an oracle, which reads agents that take no part in its step");
  if (type.kind != Type::Kind::Int)
    return type.kind == Type::Kind::Bool ? std::vector<Value>{0, 1} : type.members;
  const Ends ends{type.low->ends.low, type.high->ends.high};
  if (ends.high - ends.low >= kMostValues || ends.low < -0x1p62L || ends.high > 0x1p62L)
    unsupported(at, "a walk through a range that is long, or grows with the population");
  std::vector<Value> values;
  for (auto value = static_cast<Value>(ends.low); static_cast<long double>(value) <= ends.high; ++value)
    values.push_back(value);
  return values;
}

Datum Encoder::constant(const Declaration& declared) {
  if (const auto known = constants_.find(&declared); known != constants_.end()) return known->second;
  const Override context(at_, fresh(nullptr));
  const auto set =
      std::ranges::find(theorem_.parameters, declared.name.text, [](const auto& pair) { return pair.first; });
  const bool is_set = set != theorem_.parameters.end();
  Datum value = expression(is_set ? given("-D " + set->first, set->second, true, declared.resolved)
                                  : declared.operands[0]);
  if (declared.type) {
    value = convert(value, type(*declared.type));
  } else if (is_set && !declared.resolved->is_scalar()) {
    value = convert(value, widened(expression(declared.operands[0])));
  }
  ill_formed = ill_formed || at_.fault;
  return constants_[&declared] = value;
}

Effect Encoder::initial(bool of_base, const Datum& agent) {
  Agents self{agent};
  const Override context(at_, fresh(&self));
  for (std::size_t i = 1;
       const syntax::Variable* variable : program_.variables(of_base ? Declared::Base : Declared::Agent)) {
    Datum& target = self[0].parts[i++];
    target = arbitrary(target, "initial " + variable->binder.name.text);
    std::vector<Way> ways;
    for (const Expression& value : variable->values)
      ways.push_back({.body = [&] { store(target, expression(value)); }});
    if (!ways.empty()) choice(ways);
  }
  return {self, at_.allowed, at_.fault};
}

Effect Encoder::run_rule(std::size_t rule, Agents agents, Value x, Value y) {
  const Declaration& declared = *rules_[rule][0];
  const Override context(at_, fresh(&agents));
  at_.sees_base = is_of_base(declared);
  for (int pass = 0; pass < (declared.roles == Roles::BothWays ? 2 : 1); ++pass, std::swap(x, y)) {
    at_.live = terms_.truth(true);
    at_.locals = {{nullptr, agent_at(terms_.number(x))}, {nullptr, agent_at(terms_.number(y))}};
    for (std::size_t i = 0; const syntax::Binder& binder : declared.binders) {
      if (binder.name.text != "base") at_.locals[i++].name = &binder.name;
    }
    declared.kind == Declared::Rule ? statement(declared.body) : table(rules_[rule]);
  }
  return {agents, at_.allowed, at_.fault};
}

// An assignment with which the rule changes nothing is dropped if the other changes something. So a way that
// changes nothing is kept if another way of its own assignment acts, or if the other assignment has such a
// way too.
Effect Encoder::either_way(std::size_t rule, const Agents& agents) {
  const Term forwards = terms_.flag("forwards in " + rules_[rule][0]->name.text);
  const std::size_t before = choices_;
  const std::array ways{run_rule(rule, agents, 1, 2), run_rule(rule, agents, 2, 1)};
  const auto acts = [&](const Effect& way) { return way.fault || !same_states(way.after, agents); };
  const auto is_kept = [&](int own) {
    if (rules_[rule][0]->roles == Roles::Ordered) return terms_.truth(true);
    const Effect again = choices_ == before ? ways[own] : run_rule(rule, agents, 1 + own, 2 - own);
    return acts(ways[own]) || (again.allowed && acts(again)) || !acts(ways[1 - own]);
  };
  return {{agents[0], choose(forwards, ways[0].after[1], ways[1].after[1]),
           choose(forwards, ways[0].after[2], ways[1].after[2])},
          ways[0].allowed && ways[1].allowed && choose(forwards, is_kept(0), is_kept(1)),
          choose(forwards, ways[0].fault, ways[1].fault)};
}

Effect Encoder::meet(Agents agents, std::optional<std::size_t> rule) {
  const bool with_base = agents.size() == 2;
  Effect whole{std::move(agents), terms_.truth(true), terms_.truth(false)};
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    if (is_of_base(*rules_[i][0]) != with_base || rule.value_or(i) != i) continue;
    const Effect one = with_base || has_ordered_pairs ? run_rule(i, whole.after, 1, with_base ? 1 : 2)
                                                      : either_way(i, whole.after);
    whole = {one.after, whole.allowed && (whole.fault || one.allowed), whole.fault || one.fault};
  }
  return whole;
}

Effect Encoder::act(const Declaration& action, Agents agents) {
  const Override context(at_, fresh(&agents));
  at_.sees_base = is_of_base(action);
  at_.locals.push_back({&action.binders[0].name, agent_at(terms_.number(1))});
  at_.live = bind_any(std::span(action.binders).subspan(1));
  if (!action.operands.empty()) at_.live = at_.live && number(action.operands[0]);
  at_.live = weighed(at_.live, action.weight);
  const Term is_taken = at_.live || at_.fault;
  statement(action.body);
  return {agents, is_taken && (at_.allowed || at_.fault), at_.fault};
}

Term Encoder::guard_of(const Declaration& action, Term agent) {
  const Override scope(at_.locals, {{&action.binders[0].name, agent_at(agent)}});
  std::vector<Term> ways;
  for_each(std::span(action.binders).subspan(1), terms_.truth(true), [&](Term inside) {
    ways.push_back(inside && (action.operands.empty() ? inside : guarded(inside, action.operands[0])));
  });
  return weighed(terms_.any(ways), action.weight);
}

Term Encoder::is_enabled(const Declaration& action, Agents agents) {
  const Override context(at_, fresh(&agents));
  return guard_of(action, terms_.number(1));
}

Tested Encoder::evaluate(const Expression& written, Crowd& crowd, const Locals& locals) {
  const Override context(at_, fresh(&crowd.now, &crowd));
  at_.locals.assign(locals.begin(), locals.end());
  const Datum value = expression(written);
  if (!value.is_scalar()) throw ModelError(written.at, "this is an array or a record; give one of its parts");
  return {value.term, at_.fault};
}

// From any start an `init` restricts only the fixed variables. With none it rules out nothing, not even a
// population.
Tested Encoder::inits(Crowd& crowd, bool only_fixed) {
  Tested all{terms_.truth(true), terms_.truth(false)};
  const auto has_fixed = [&](Declared role) {
    return std::ranges::count(program_.variables(role), true, &syntax::Variable::fixed) > 0;
  };
  if (only_fixed && !has_fixed(Declared::Base) && !has_fixed(Declared::Agent)) return all;
  for (const Expression* init : inits_) {
    const std::size_t before = changing_reads_;
    const Tested one = evaluate(*init, crowd, {});
    if (!only_fixed || changing_reads_ == before)
      all = {all.value && one.value, all.fault || (all.value && one.fault)};
  }
  return all;
}

}  // namespace popcheck::proof
