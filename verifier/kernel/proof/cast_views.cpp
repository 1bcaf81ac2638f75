// What the texts of a certificate say of a cast, before and after its step.
#include <fmt/format.h>

#include "kernel/proof/cast.hpp"
#include "support/text.hpp"

namespace popcheck::proof {

Term Cast::at(Term term, Time time, int x, int y) {
  return substitute(term, images_[{time, x, y}], [&](Term variable) { return image(variable, time, x, y); });
}

Term Cast::image(Term variable, Time time, int x, int y) {
  using enum Theory::Meaning::Kind;
  const Theory::Meaning* meaning = theory_.meaning(variable);
  if (meaning == nullptr) return variable;
  const std::array who{0, x, y};
  const int agent = who[meaning->agent];
  if (meaning->kind == Slot) return (time == Time::Now ? now : next)[agent].scalars()[meaning->index];
  if (meaning->kind == Age) return age(agent, who[meaning->index], time);
  if (meaning->kind == Waited) return waited(agent, time);
  if (meaning->kind == Starves) return starves_[agent];
  if (time == Time::Now) return variable;
  Term value = variable;
  if (meaning->kind == Total) {
    const Term share = theory_.totals[meaning->index].share;
    for (int one = 1; one < size(); ++one) {
      const std::array shares{theory_.share_of(share, now[one]), theory_.share_of(share, next[one])};
      if (shares[0] != shares[1]) value = value + shares[1] - shares[0];
    }
    return value;
  }
  if (restarts_monitors()) return terms_.number(0);
  for (Value i = 0; i < std::ssize(theory_.events); ++i)
    value = choose(equal(variable, i) && happens(theory_.events[i]), terms_.number(i + 1), value);
  return value;
}

// Agents that a graph may keep apart have no age. It reads as 0.
Term Cast::age(int a, int b, Time time) {
  if (time == Time::Afresh || !ages_.contains(std::minmax(a, b))) return terms_.number(0);
  const Term before = ages_.at(std::minmax(a, b));
  if (time == Time::Now || !has_step_) return before;
  const Term is_theirs = (equal(first, a) && equal(second, b)) || (equal(first, b) && equal(second, a));
  return choose(equal(action, Step::kMeeting), choose(is_theirs, terms_.number(0), before + 1), before);
}

Term Cast::waited(int agent, Time time) {
  const Term before = waited_[agent];
  if (time == Time::Now || (!has_step_ && !restarts_monitors())) return before;
  const auto is_true = [&](Term condition) { return at(condition, Time::Next, std::max(agent, 1)); };
  if (restarts_monitors()) return as_number(is_true(theory_.begins_at_start) && !is_true(theory_.ends));
  const Term grows = theory_.tick.is_set()
                         ? happens(theory_.tick) && !at_least(before, theory_.outline.patience)
                         : terms_.truth(false);
  return choose(
      is_true(theory_.ends), terms_.number(0),
      choose(at_most(before, 0), as_number(is_true(theory_.begins)), choose(grows, before + 1, before)));
}

Term Cast::for_pairs(Term term, FunctionRef<Term(int, int)> instance) {
  const int arity = theory_.arity(term);
  std::vector<Term> all;
  for (int x = 1; x < (arity == 0 ? 2 : size()); ++x) {
    if (arity < 2) all.push_back(implies(present[x], instance(x, x == 1 ? 2 : 1)));
    for (int y = 1; arity == 2 && y < size(); ++y) {
      if (x != y) all.push_back(terms_.any({!present[x], !present[y], instance(x, y)}));
    }
  }
  return terms_.all(all);
}

Term Cast::is_true_of_all(Term condition, Time time) {
  return for_pairs(condition, [&](int x, int y) { return at(condition, time, x, y); });
}

Term Cast::is_false_of_first(Term condition, Time time) {
  return present[theory_.arity(condition)] && !at(condition, time);
}

Term Cast::stays(Term rank) {
  return for_pairs(
      rank, [&](int x, int y) { return equal(at(rank, Time::Now, x, y), at(rank, Time::Next, x, y)); });
}

// The meetings come first, and then the fair actions by their names.
std::vector<std::string> Cast::duties() const {
  const auto& [x, y] = theory_.outline.agents;
  std::vector<std::string> all;
  if (encoder_.has_base && encoder_.base_meets_all) all.push_back("base meets " + x);
  if (encoder_.mobiles_all_meet) all.push_back(fmt::format("{} meets {}", x, y));
  for (const syntax::Declaration* one : encoder_.actions()) {
    if (one->fair) all.push_back(one->name.text);
  }
  return all;
}

Term Cast::serves(const std::string& duty) {
  const std::vector<std::string> all = duties();
  if (std::ranges::find(all, duty) == all.end())
    throw InputError(
        fmt::format("fairness owes no step '{}'{}", duty, all.empty() ? "" : ", but only " + listed(all)));
  const auto is_step = [&](Value what, Value a, Value b) {
    return equal(action, what) && equal(first, a) && equal(second, b);
  };
  if (encoder_.has_base && encoder_.base_meets_all && duty == all[0]) return is_step(Step::kMeeting, 0, 1);
  const auto& actions = encoder_.actions();
  const auto found =
      std::ranges::find(actions, duty, [](const syntax::Declaration* one) { return one->name.text; });
  if (found == actions.end()) return !present[2] || is_step(Step::kMeeting, 1, 2);
  const int agent = is_of_base(**found) ? 0 : 1;
  return is_step(found - actions.begin(), agent, agent) || !encoder_.is_enabled(**found, {now[0], now[1]});
}

Term Cast::spoils(Term fact, const std::string& duty) {
  return present[theory_.arity(fact)] && choose(at(fact, Time::Now), !at(fact, Time::Next), serves(duty));
}

}  // namespace popcheck::proof
