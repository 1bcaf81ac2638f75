// Who is in a cast, and what is known of them.
#include "kernel/proof/cast.hpp"

#include <fmt/format.h>

namespace popcheck::proof {
namespace {

constexpr int kLargestCast = 12;

// A scalar that the step leaves alone stays the very same term.
Datum moved(Datum agent, Term is_meant, const Datum& before, const Datum& after) {
  const std::array sides{before.scalars(), after.scalars()};
  std::size_t i = 0;
  each_scalar(agent, "", [&](Datum& part, const std::string&) {
    if (sides[0][i] != sides[1][i]) part.term = choose(is_meant, sides[1][i], part.term);
    ++i;
  });
  return agent;
}

}  // namespace

Cast::Cast(Theory& theory, Purpose wanted)
    : purpose(wanted),
      bad(theory.terms.truth(false)),
      present{theory.terms.truth(true)},
      theory_(theory),
      terms_(theory.terms),
      encoder_(theory.encoder),
      waited_{theory.waited[0]},
      starves_{bad} {
  now = next = {theory.now[0]};
  const bool is_of_step = theory.property != nullptr && is_of_steps(*theory.property);
  if (purpose == Purpose::Errors) {
    bad = add_step(0);
  } else if (purpose == Purpose::Goal || purpose == Purpose::Ending) {
    if (is_of_step) assume(!add_step(0));
    bad = broken_goal(purpose == Purpose::Ending);
  } else if (purpose != Purpose::Start || theory.cut.is_set()) {
    assume(!add_step(2));
  }
  while (size() < 3) add_agent();
  for (const Term share : theory.witnesses) add_witness(share, theory.total(share, false));
  if (purpose == Purpose::Start) add_start();
  if (purpose == Purpose::Starving) add_starving();
  close();
}

// There is always one mobile agent, and the second is there if it can be. The others may be left out.
int Cast::add_agent() {
  const int agent = size();
  const std::string name = fmt::format("a{}", agent);
  present.push_back(agent <= 2 ? at_least(encoder_.mobiles, agent) : terms_.flag("has " + name));
  next.push_back(now.emplace_back(encoder_.any_state(false, name)));
  const bool waits = theory_.waited[1].is_set();
  waited_.push_back(waits ? terms_.unknown("waited(" + name + ")", theory_.waited[1]->ends) : Term());
  starves_.push_back(waits ? terms_.flag("starves(" + name + ")") : Term());
  for (int other = encoder_.has_base ? 0 : 1; theory_.has_ages() && other < agent; ++other) {
    if (!(other == 0 ? encoder_.base_meets_all : encoder_.mobiles_all_meet)) continue;
    ages_[{other, agent}] = terms_.unknown(
        fmt::format("age({}, {})", other == 0 ? "base" : fmt::format("a{}", other), name), Ends{.low = 0});
  }
  return agent;
}

// Any mobile agent: one of the cast, or a new one.
Term Cast::pick(const Location& at) {
  if (size() > kLargestCast) unsupported(at, "so many quantifiers over agents in one condition");
  const int last = add_agent();
  if (last == 1) return terms_.number(1);
  const Term place = terms_.unknown("agent", terms_.number(1), terms_.number(last));
  for (int agent = 2; agent <= last; ++agent) assume(implies(equal(place, agent), present[agent]));
  return place;
}

// If the cast does not account for the whole total, another agent has a share.
void Cast::add_witness(Term share, Term rest) {
  for (int agent = 1; agent < size(); ++agent)
    rest = rest - choose(present[agent], theory_.share_of(share, now[agent]), terms_.number(0));
  const int agent = add_agent();
  assume(implies(at_least(rest, 1), present[agent] && at_least(theory_.share_of(share, now[agent]), 1)));
}

// Any of the first `named` agents may take part, and two more. Returns whether the step has a fault.
Term Cast::add_step(int named) {
  has_step_ = true;
  while (size() <= named + 2) add_agent();
  const auto& actions = encoder_.actions();
  action = terms_.unknown("action", terms_.number(Step::kMeeting), terms_.number(std::ssize(actions) - 1));
  first = terms_.unknown("first", terms_.number(encoder_.has_base ? 0 : 1), terms_.number(named + 1));
  second = terms_.unknown("second", terms_.number(0), terms_.number(named + 2));
  const Term is_meeting = equal(action, Step::kMeeting);
  const Term is_of_pair = is_meeting && at_least(first, 1);
  assume(choose(
      is_meeting,
      at_least(second, 1) && (encoder_.has_ordered_pairs ? !equal(first, second) : less(first, second)),
      equal(first, second)));
  assume(implies(equal(second, named + 2), equal(first, named + 1)));

  // The rules are run once, on whoever it is.
  const auto is_one = [&](int agent) {
    return choose(is_of_pair, equal(first, agent), equal(second, agent));
  };
  Agents before{now[0], now[1], now[1]};
  for (int agent = 2; agent < size(); ++agent) {
    assume(implies(equal(first, agent) || equal(second, agent), present[agent]));
    before[1] = choose(is_one(agent), now[agent], before[1]);
    before[2] = choose(equal(second, agent), now[agent], before[2]);
  }
  Agents after = before;
  Term fault = terms_.truth(false);
  const auto add = [&](Term is_taken, const Effect& effect) {
    for (std::size_t i = 0; i < effect.after.size(); ++i)
      after[i] = moved(after[i], is_taken, before[i], effect.after[i]);
    assume(implies(is_taken, effect.allowed));
    fault = fault || (is_taken && effect.fault);
  };
  if (encoder_.has_base) add(is_meeting && !is_of_pair, encoder_.meet({before[0], before[1]}));
  add(is_of_pair, encoder_.meet(before));
  for (Value i = 0; i < std::ssize(actions); ++i) {
    assume(implies(equal(action, i), is_of_base(*actions[i]) ? equal(first, 0) : at_least(first, 1)));
    add(equal(action, i), encoder_.act(*actions[i], {before[0], before[1]}));
  }
  next[0] = after[0];
  for (int agent = 1; agent < size(); ++agent)
    next[agent] = moved(moved(now[agent], is_one(agent), before[1], after[1]),
                        is_of_pair && equal(second, agent), before[2], after[2]);
  changed = !(equal(before[0], after[0]) && equal(before[1], after[1]) && equal(before[2], after[2]));
  return fault;
}

// A fault in one of the property's own conditions breaks it too.
Term Cast::broken_goal(bool is_in_limit) {
  if (theory_.property == nullptr) return terms_.truth(false);
  Encoder::Locals locals = theory_.arguments;
  for (const syntax::Binder& binder : theory_.property->binders) {
    if (binder.type.kind == syntax::Type::Kind::Agent)
      locals.push_back({&binder.name, Encoder::agent_at(pick(binder.name.at))});
  }
  const auto test = [&](const syntax::Expression* part) {
    return part != nullptr ? encoder_.evaluate(*part, *this, locals)
                           : Tested{terms_.truth(true), terms_.truth(false)};
  };
  const Tested goal = test(theory_.goal);
  const Term is_due = theory_.from_any() || is_in_limit ? theory_.all_passed : terms_.truth(true);
  if (!theory_.is_liveness || is_in_limit) return is_due && (goal.fault || !goal.value);
  const Tested trigger = test(theory_.trigger);
  const Tested meanwhile = test(theory_.meanwhile);
  const Term fault = is_due && (goal.fault || trigger.fault || meanwhile.fault);
  if (theory_.outline.patience == 0) return fault;
  const Term so_far =
      waited_[theory_.waited[0].is_set() ? 0 : 1];  // a wait's one agent is the first to be picked
  return fault || (at_least(so_far, 1) && !meanwhile.value) ||
         (theory_.tick.is_set() ? at_least(so_far, theory_.outline.patience) : terms_.truth(false));
}

// From any start only the fixed variables are as in a clean one.
void Cast::add_start() {
  const bool is_clean = !theory_.from_any();
  if (theory_.cut.is_set()) assume(happens(theory_.cut));
  const auto [is_allowed, fault] = encoder_.inits(*this, !is_clean);
  assume(is_allowed || fault);
  bad = fault;
  const Datum fresh = encoder_.initial(false, encoder_.anyone()).after[0];
  for (const auto& [share, variable] : is_clean ? theory_.totals : std::vector<Theory::Total>()) {
    if (const Term each = theory_.share_of(share, fresh); each.is_constant()) {
      assume(equal(variable, each * encoder_.mobiles));
    } else if (share->ends.low == 0 && share->ends.high == 1 && size() < kLargestCast) {
      add_witness(share, variable);
      add_witness(terms_.number(1) - share, encoder_.mobiles - variable);
    }
  }
  for (int agent = encoder_.has_base ? 0 : 1; agent < size(); ++agent) {
    const Effect start = encoder_.initial(agent == 0, now[agent]);
    assume(start.allowed);
    for (std::size_t i = 0; i < now[agent].parts.size(); ++i) {
      if (is_clean || now[agent].parts[i].is_fixed)
        assume(equal(now[agent].parts[i], start.after[0].parts[i]));
    }
  }
  for (const auto& [pair, variable] : ages_) assume(is_clean ? equal(variable, 0) : terms_.truth(true));
}

// Those who starve have begun to wait, and never reach the goal.
void Cast::add_starving() {
  const bool is_of_agents = theory_.waited[1].is_set();
  std::vector<Term> starving{terms_.truth(!is_of_agents)};
  for (int agent = 1, last = is_of_agents ? add_agent() : 0; agent <= last; ++agent)
    starving.push_back(present[agent] && starves_[agent]);
  assume(terms_.any(starving));
  for (int agent = is_of_agents ? 1 : 0; agent < std::ssize(starving); ++agent) {
    for (const Time time : {Time::Now, Time::Next})
      assume(implies(starving[agent],
                     at_least(waited(agent, time), 1) && !at(theory_.ends, time, std::max(agent, 1))));
  }
}

Term Cast::total(Term share, bool is_next) {
  return at(theory_.total(share, false), is_next ? Time::Next : Time::Now);
}

// The value is a new variable, unless it is a total. close() ties it to the cast. Here it gets the agents
// that show it: one with a fault if there is any, and else those that have the least, the greatest, or a
// share at all.
Tested Cast::gather(Quantifier quantifier, const Body& body, Term total, Term typical, const Location& at) {
  const bool is_sum = quantifier <= Quantifier::Sum;
  const Term value = total.is_set()
                         ? total
                         : (is_sum ? theory_.any_sum(typical, "sum")
                                   : terms_.unknown("extreme", typical->ends, typical->small_ends));
  if (!total.is_set()) gathered_.push_back({quantifier, body, value, typical});
  if (is_closed_) return {value, terms_.truth(false)};
  const Term one = pick(at);
  const auto [share, fault] = body(one);
  assume(fault || (is_sum ? implies(at_least(value, 1), at_least(share, 1)) : equal(value, share)));
  if (quantifier == Quantifier::Sum && typical->ends.high <= 1) {
    const Term other = pick(at);
    assume(fault || implies(at_least(value, 2), !equal(one, other) && at_least(body(other).value, 1)));
  }
  return {value, fault};
}

// What the agents outside the cast have lies between their number times the least share, and times the
// greatest.
void Cast::bound_sum(Term sum, Term typical, FunctionRef<Term(int)> share) {
  Term others = encoder_.mobiles;
  for (int agent = 1; agent < size(); ++agent) {
    sum = sum - choose(present[agent], share(agent), terms_.number(0));
    others = others - as_number(present[agent]);
  }
  assume(implies(at_most(others, 0), equal(sum, 0)));
  const auto times_others = [&](long double end) { return terms_.number(static_cast<Value>(end)) * others; };
  if (std::abs(typical->ends.low) < 0x1p62L) assume(at_most(times_others(typical->ends.low), sum));
  if (std::abs(typical->ends.high) < 0x1p62L) assume(at_most(sum, times_others(typical->ends.high)));
}

void Cast::close() {
  is_closed_ = true;
  Term count = terms_.number(0);
  for (int agent = 1; agent < size(); ++agent) count = count + as_number(present[agent]);
  assume(encoder_.population && at_most(count, encoder_.mobiles));
  while (!gathered_.empty()) {
    const Gathered one = gathered_.back();
    gathered_.pop_back();
    const auto share = [&](int agent) { return one.body(terms_.number(agent)).value; };
    if (one.quantifier <= Quantifier::Sum) bound_sum(one.value, one.typical, share);
    for (int agent = 1; one.quantifier > Quantifier::Sum && agent < size(); ++agent)
      assume(implies(present[agent], one.quantifier == Quantifier::Min ? at_most(one.value, share(agent))
                                                                       : at_most(share(agent), one.value)));
  }
  const auto cover_of = [](const Datum& agent) { return agent.parts[0].term; };
  for (const Theory::Total& one : theory_.totals) {
    bound_sum(one.variable, one.share, [&](int agent) { return theory_.share_of(one.share, now[agent]); });
    for (const Term end : {encoder_.cv_min, encoder_.cv_max}) {  // someone has it
      if (one.share == as_number(equal(cover_of(encoder_.anyone()), end)))
        assume(at_least(one.variable, 1) ||
               (terms_.truth(encoder_.has_base) && equal(cover_of(now[0]), end)));
    }
  }
  for (const auto& [pair, variable] : ages_) {
    const auto [a, b] = pair;
    for (const Term meetings : {variable, age(a, b, Time::Next)})
      assume(implies(present[a] && present[b],
                     less(meetings, cover_of(now[a])) && less(meetings, cover_of(now[b]))));
  }
  for (const Term invariant : theory_.invariants) assume(is_true_of_all(invariant, Time::Now));
  given = terms_.all(known_);
}

}  // namespace popcheck::proof
