#include "kernel/proof/encoder.hpp"
#include "language/typed/resolve.hpp"
#include "support/override.hpp"

namespace popcheck::proof {

using syntax::BuiltIn;
using syntax::Symbol;

Datum Encoder::expression(const Expression& written) {
  require_shallow(depth_, written.at);
  if (++operations_ > 20'000'000) throw GaveUp(Cause::TooLarge, "the model is too large as a formula");
  const Override depth(depth_, depth_ + 1);
  const std::vector<Expression>& operands = written.operands;
  switch (written.kind) {
    case Expression::Kind::Number: return scalar(terms_.number(written.number));
    case Expression::Kind::Name:
    case Expression::Kind::Call: return name(written);
    case Expression::Kind::Field: return member(state_of(operands[0]), written.name);
    case Expression::Kind::Index: return element(written);
    case Expression::Kind::Operator: return scalar(operation(written));
    case Expression::Kind::In: return scalar(membership(written));
    case Expression::Kind::Quantifier: return scalar(quantifier(written, 0));
    case Expression::Kind::Record: {
      Datum record{.kind = Type::Kind::Record};
      for (std::size_t i = 0; i < operands.size(); ++i) {
        record.names.push_back(written.binders[i].name.text);
        record.parts.push_back(expression(operands[i]));
      }
      return record;
    }
    case Expression::Kind::Temporal: unsupported(written.at, "a nested formula");
    case Expression::Kind::If: break;
  }
  const Term test = number(operands[0]);
  if (test.is_constant()) return expression(operands[test.is(1) ? 1 : 2]);
  const auto side = [&](Term condition, const Expression& value) {
    const Override live(at_.live, at_.live && condition);
    return expression(value);
  };
  const Datum yes = side(test, operands[1]);
  return choose(test, yes, widened(side(!test, operands[2])));
}

// A condition that is evaluated only if another is true.
Term Encoder::guarded(Term condition, const Expression& written) {
  if (condition.is(0)) return condition;
  const Override live(at_.live, at_.live && condition);
  return number(written);
}

Datum Encoder::name(const Expression& written) {
  const Symbol& symbol = written.name.symbol;
  if (symbol.kind == Symbol::Kind::Variable) return member((*at_.agents)[0], written.name);
  if (symbol.kind == Symbol::Kind::EnumName)
    return {.kind = Type::Kind::Enum, .term = terms_.number(symbol.value)};
  if (symbol.kind == Symbol::Kind::Local) {
    const auto found = std::find_if(at_.locals.rbegin(), at_.locals.rend(),
                                    [&](const Local& one) { return one.name == symbol.name; });
    if (found == at_.locals.rend()) throw ModelError(written.at, "this range must be constant");
    return found->datum;
  }
  if (symbol.kind == Symbol::Kind::BuiltIn) {
    if (static_cast<BuiltIn>(symbol.value) != BuiltIn::Next) return scalar(built_in(written));
    const Override later(at_.agents, &at_.crowd->next);
    return expression(written.operands[0]);
  }
  if (symbol.declaration->kind != Declaration::Kind::Def) return constant(*symbol.declaration);
  Datum value;
  call(written.name, written.operands, [&] { value = expression(symbol.declaration->operands[0]); });
  return value;
}

// Of an agent. A record stays as it is.
Datum Encoder::state_of(const Expression& agent) {
  if (agent.name.symbol.kind == Symbol::Kind::Base) {
    if (at_.agents == nullptr) throw ModelError(agent.at, "this range must be constant");
    if (!at_.sees_base) unsupported(agent.at, "an oracle, which reads agents that take no part in its step");
    return (*at_.agents)[0];
  }
  Datum found = expression(agent);
  if (found.kind != Type::Kind::Agent) return found;
  const Term place = found.term;
  const Agents& agents = *at_.agents;
  if (place.is_constant()) return agents[place->value];
  if (at_.probed != nullptr)
    return place == anyones_place_ && at_.probed == &agents ? anyone_ : any_state(false, "another");
  found = agents[1];
  for (Value i = 2; i < std::ssize(agents); ++i) found = choose(equal(place, i), agents[i], found);
  return found;
}

Datum Encoder::member(const Datum& whole, const syntax::Name& name) {
  const std::size_t field = whole.field(name.text);
  if (field == whole.parts.size()) unsupported(name.at, "'id'");
  if (!whole.parts[field].is_fixed && whole.names[0] == "cv") ++changing_reads_;
  return whole.parts[field];
}

Datum Encoder::element(const Expression& written) {
  const Datum array = expression(written.operands[0]);
  const Term index = as_number(number(written.operands[1]));
  Datum found = array.parts[0];
  std::vector<Term> hits;
  for (std::size_t i = 0; i < array.parts.size(); ++i) {
    if (!hits.emplace_back(equal(index, array.indices[i])).is(0))
      found = choose(hits.back(), array.parts[i], found);
  }
  fail_if(!terms_.any(hits));
  return found;
}

Term Encoder::built_in(const Expression& written) {
  const std::vector<Expression>& operands = written.operands;
  const auto word = static_cast<BuiltIn>(written.name.symbol.value);
  const auto agent = [&](const Expression& one) {
    return one.name.symbol.kind == Symbol::Kind::Base ? terms_.number(0) : number(one);
  };
  const Crowd* crowd = at_.crowd;
  switch (word) {
    using enum BuiltIn;
    case False:
    case True: return terms_.truth(word == True);
    case N: return n;
    case Mobiles: return mobiles;
    case CvMin: return cv_min;
    case CvMax: return cv_max;
    case Min:
    case Max: {
      Term best = number(operands[0]);
      for (const Expression& other : std::span(operands).subspan(1))
        best = (word == Min ? minimum : maximum)(best, number(other));
      return best;
    }
    case Abs: {
      const Term value = number(operands[0]);
      return checked(maximum(value, terms_.number(0) - value));
    }
    case Log2: return log2(number(operands[0]), written.at);
    case Enabled: return guard_of(*operands[0].name.symbol.declaration, agent(operands[1]));
    case Meeting: return equal(crowd->action, Step::kMeeting);
    case Changed: return crowd->changed;
    case Meets: {
      const Term a = agent(operands[0]);
      const Term b = agent(operands.back());
      const auto takes_part = [&](Term one) { return equal(crowd->first, one) || equal(crowd->second, one); };
      return equal(crowd->action, Step::kMeeting) && takes_part(a) &&
             (operands.size() == 1 ? takes_part(a) : takes_part(b) && !equal(a, b));
    }
    case Took: {
      const Term is_it = equal(
          crowd->action, std::ranges::find(actions_, operands[0].name.symbol.declaration) - actions_.begin());
      return operands.size() == 1 ? is_it : is_it && equal(crowd->first, agent(operands[1]));
    }
    case Initiates:
      if (!has_ordered_pairs) unsupported(written.at, "'initiates' without ordered pairs");
      return equal(crowd->action, Step::kMeeting) && equal(crowd->first, agent(operands[0]));
    case Silent:
      if (crowd == nullptr || !crowd->silent.is_set() || !is_complete()) unsupported(written.at, "'silent'");
      return crowd->silent;
    case Adjacent: unsupported(written.at, "'adjacent'");
    default: unsupported(written.at, "stamps");
  }
}

Term Encoder::operation(const Expression& written) {
  const std::string& symbol = written.name.text;
  const std::vector<Expression>& operands = written.operands;
  const Datum left = expression(operands[0]);
  const Term a = left.term;
  if (symbol == "not") return !a;
  if (symbol == "and") return a && guarded(a, operands[1]);
  if (symbol == "or") return a || guarded(!a, operands[1]);
  if (symbol == "implies") return !a || guarded(a, operands[1]);
  if (operands.size() == 1) return checked(terms_.number(0) - a);
  const Datum right = expression(operands[1]);
  const Term b = right.term;
  if (symbol == "==" || symbol == "iff") return equal(left, right);
  if (symbol == "!=") return !equal(left, right);
  if (symbol[0] == '<') return symbol.size() == 1 ? less(a, b) : at_most(a, b);
  if (symbol[0] == '>') return symbol.size() == 1 ? less(b, a) : at_most(b, a);
  return arithmetic(symbol, a, b, written.at);
}

Term Encoder::arithmetic(const std::string& symbol, Term a, Term b, const Location& at) {
  if (symbol == "^") return power(a, b, at);
  if (symbol != "/" && symbol != "%") return checked(symbol == "+" ? a + b : (symbol == "-" ? a - b : a * b));
  fail_if(equal(b, 0));
  b = choose(equal(b, 0), terms_.number(1), b);
  return symbol == "/" ? checked(quotient(a, b)) : remainder(a, b);
}

// An exponent above 63 counts as a fault, as it is but for the bases 0, 1 and -1.
Term Encoder::power(Term base, Term exponent, const Location& at) {
  if (!base.is_constant() && exponent->ends.high > 8)
    unsupported(at, "a high power of a number that is not constant");
  fail_if(!between(terms_.number(0), exponent, terms_.number(63)));
  Term result = terms_.number(1);
  Term product = result;
  for (Value i = 1; i <= 63 && static_cast<long double>(i) <= exponent->ends.high; ++i)
    result = choose(equal(exponent, i), product = product * base, result);
  return checked(result);
}

// Beyond 2^62 it is only known to be large. A condition serves for many agents and times, which one such
// unknown cannot.
Term Encoder::log2(Term argument, const Location& at) {
  if (at_.crowd != nullptr && argument->ends.high > 0x1p62L && !depends_only_on(argument, {}))
    unsupported(at, "a condition on the logarithm of a variable that grows with the population");
  fail_if(at_most(argument, 0));
  Term& large = large_logarithms_[argument];
  if (!large.is_set()) large = terms_.unknown("a large logarithm", Ends{.low = 63}, Ends{.high = 63});
  Term result = large;
  for (Value exponent = 62; exponent >= 0; --exponent)
    result = choose(at_most(argument, Value{1} << exponent), terms_.number(exponent), result);
  return result;
}

Term Encoder::checked(Term result) {
  using Limits = std::numeric_limits<Value>;
  if (result->small_ends.low < Limits::min() || result->small_ends.high > Limits::max())
    fail_if(is_small_ && !between(terms_.number(Limits::min()), result, terms_.number(Limits::max())));
  return result;
}

Datum Encoder::convert(const Datum& value, const Datum& type) {
  Term fits = terms_.truth(true);
  Datum made = converted(value, type, fits);
  fail_if(!fits);
  return made;
}

Term Encoder::membership(const Expression& written) {
  const Datum item = expression(written.operands[0]);
  const Override live(at_.live, at_.live);
  if (written.name.text == "..") {
    const Term is_above = at_most(number(written.operands[1]), item.term);
    at_.live = at_.live && is_above;
    return is_above && at_most(item.term, number(written.operands[2]));
  }
  std::vector<Term> hits;
  for (const Expression& member : std::span(written.operands).subspan(1))
    at_.live = at_.live && !hits.emplace_back(equal(item, expression(member)));
  return terms_.any(hits);
}

// From that binder on. `all` is true if there is no exception, so each word but `min` and `max` is a sum.
Term Encoder::quantifier(const Expression& written, std::size_t binder) {
  const std::string& word = written.name.text;
  if (binder == written.binders.size())
    return word == "count" ? as_number(number(written.operands[0])) : number(written.operands[0]);
  if (written.binders[binder].type.kind == syntax::Type::Kind::Agent) return over_agents(written, binder);
  const bool is_logical = word == "all" || word == "some";
  const bool is_extreme = word == "min" || word == "max";
  Term result = is_logical ? terms_.truth(word == "all") : terms_.number(0);
  Term has_any = terms_.truth(false);
  for_each(std::span(written.binders).subspan(binder, 1), terms_.truth(true), [&](Term inside) {
    const Override live(at_.live, at_.live && inside);
    const Term one = quantifier(written, binder + 1);
    if (is_extreme) {
      result = choose(inside, choose(has_any, (word == "min" ? minimum : maximum)(result, one), one), result);
    } else if (is_logical) {
      result = word == "all" ? result && implies(inside, one) : result || (inside && one);
    } else {
      result = result + choose(inside, one, terms_.number(0));
    }
    has_any = has_any || inside;
  });
  if (is_extreme) fail_if(!has_any);
  return is_logical ? result : checked(result);
}

// The body is first run for anyone. If it then depends on that agent alone it is a share, whose total steps
// can keep.
Term Encoder::over_agents(const Expression& written, std::size_t binder) {
  using enum Crowd::Quantifier;
  const std::string& word = written.name.text;
  const bool is_logical = word == "all" || word == "some";
  if (at_.crowd == nullptr)
    unsupported(written.at, "an oracle, which reads agents that take no part in its step");
  if (at_.probed != nullptr) {
    ++changing_reads_;  // for all that is known
    if (is_logical) return terms_.flag("inner");
    const bool is_last_count = word == "count" && binder + 1 == written.binders.size();
    return is_last_count ? terms_.unknown("inner", terms_.number(0), mobiles) : terms_.unknown("inner");
  }
  Context outer = fresh(at_.agents, at_.crowd);
  outer.locals = at_.locals;
  const auto body = [this, &written, binder, outer](Term agent) {
    const Override context(at_, outer);
    at_.probed = agent == anyones_place_ ? at_.agents : nullptr;
    at_.locals.push_back({&written.binders[binder].name, agent_at(agent)});
    const Term value = quantifier(written, binder + 1);
    return Tested{as_number(written.name.text == "all" ? !value : value), at_.fault};
  };
  const Term typical = body(anyones_place_).value;
  const auto quantifier = is_logical ? Some : (word == "min" ? Min : (word == "max" ? Max : Sum));
  const bool is_share = quantifier <= Sum && depends_only_on(typical, anyone_.scalars());
  const Term total = is_share ? at_.crowd->total(typical, at_.agents == &at_.crowd->next) : Term();
  const auto [value, fault] = at_.crowd->gather(quantifier, body, total, typical, written.at);
  fail_if(fault);
  return is_logical ? (word == "all" ? at_most(value, 0) : !at_most(value, 0)) : checked(value);
}

}  // namespace popcheck::proof
