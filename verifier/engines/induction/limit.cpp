// Two kinds of deduction take turns. What never rises stays the same in the end: it is *settled*. And
// fairness owes certain steps, so settled conditions cannot have values with which such a step would change
// what is settled. Each fact leaves fewer steps, so more settles. This is the sifting of docs/views.md, for
// every population at once.
#include "engines/induction/limit.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace popcheck::proof {

Limit::Limit(Theory& theory, const Vocabulary& vocabulary, Inquiry& inquiry, Lemmas* lemmas, Term event,
             std::size_t longest)
    : theory_(theory),
      inquiry_(inquiry),
      cast_(inquiry.cast),
      lemmas_(lemmas),
      hypothesis_(event.is_set() ? !cast_.happens(event) : theory.terms.truth(true)),
      is_starving_(theory.terms.truth(cast_.purpose == Cast::Purpose::Starving)),
      longest_(longest) {
  using enum Theory::Meaning::Kind;
  const auto is_usable = [&](const Literal& one) {
    return one.arity < 2 && !theory.mentions(one.term, Age) &&
           (lemmas != nullptr || !(theory.mentions(one.term, Passed) || theory.mentions(one.term, Waited) ||
                                   theory.mentions(one.term, Total)));
  };
  for (const Literal& one : vocabulary.numbers) {
    if (is_usable(one))
      open_.insert(open_.end(), {one, {"-" + one.text, theory.terms.number(0) - one.term, 0, one.arity}});
  }
  std::ranges::copy_if(vocabulary.literals, std::back_inserter(open_), is_usable);
  if (is_starving_.is(0) || !theory.waited[1].is_set()) return;
  for (const char* sign : {"", "not "}) {
    const std::string text = fmt::format("{}starves({})", sign, theory.outline.agents[0]);
    open_.insert(open_.begin(), {text, theory.read(text), 0, 1});
  }
  is_starving_ = cast_.at(open_[1].term, Cast::Time::Now);
}

std::vector<Term> Limit::known(std::size_t count, bool with_steps) const {
  std::vector<Term> all;
  if (with_steps) all.push_back(hypothesis_);
  for (const Found& one : std::span(found_).first(count)) {
    if (const Term term = with_steps ? one.during : one.before; !term.is(1)) all.push_back(term);
  }
  return all;
}

void Limit::add(Deduction deduction, Term term) {
  const bool is_fact = !deduction.step.empty();
  const Term before = is_fact ? cast_.is_true_of_all(term, Cast::Time::Now) : theory_.terms.truth(true);
  found_.push_back({std::move(deduction), term, before,
                    is_fact ? before && cast_.is_true_of_all(term, Cast::Time::Next) : cast_.stays(term)});
}

// Each step that the solver finds rules out all that it raises. Returns whether something has settled that
// did change.
bool Limit::settle(const Literal* context, bool only_numbers) {
  const auto within = [&](const Literal& one) -> Literal {
    if (context == nullptr) return one;
    const int arity = std::max(one.arity, context->arity);
    if (one.term->is_bool)
      return {fmt::format("({}) and ({})", context->text, one.text), context->term && one.term, 0, arity};
    return {fmt::format("if {} then {} else 0", context->text, one.text),
            choose(context->term, one.term, theory_.terms.number(0)), 0, arity};
  };
  std::vector<std::pair<const Literal*, Term>> left;
  for (const Literal& one : open_) {
    if (!seen_.contains(within(one).term) && !(only_numbers && one.term->is_bool))
      left.emplace_back(&one, cast_.rises(one.term));
  }
  std::vector<Term> conditions = known(found_.size(), true);
  if (context != nullptr) conditions.push_back(cast_.at(context->term, Cast::Time::Now));
  for (conditions.emplace_back(); !left.empty();) {
    std::vector<Term> rising;
    for (const auto& [one, rises] : left) rising.push_back(rises);
    conditions.back() = theory_.terms.any(rising);
    if (inquiry_.is_impossible(conditions, longest_)) break;
    std::erase_if(left, [&](const auto& one) { return inquiry_.solver.value(one.second) != 0; });
  }
  std::set<Term> falling;
  for (const auto& [one, rises] : left) falling.insert(one->term);
  const auto opposite = [&](Term term) {
    return term->is_bool
               ? !term
               : (term->kind == Term::Kind::Multiply ? term->parts[1] : theory_.terms.number(0) - term);
  };
  std::vector<Literal> moving;
  for (const auto& [one, rises] : left) {
    if (!falling.contains(opposite(one->term))) moving.push_back(within(*one));
  }
  if (context != nullptr && only_numbers && moving.empty()) return false;
  for (const Literal& one : moving) add({one.text}, one.term);
  for (const Literal& one : open_) {
    const Literal whole = within(one);
    const bool is_settled = falling.contains(one.term) || falling.contains(opposite(one.term));
    if (is_settled && seen_.insert(whole.term).second && one.term->is_bool)
      settled_.insert(context == nullptr ? settled_.begin() + static_cast<std::ptrdiff_t>(plainly_settled_++)
                                         : settled_.end(),
                      whole);
  }
  if (context == nullptr) std::erase_if(open_, [&](const Literal& one) { return seen_.contains(one.term); });
  return !moving.empty();
}

// The cheapest first: numbers, under conditions on the base station.
bool Limit::settle_in_some_context() {
  std::vector<Literal> contexts;
  std::copy_if(settled_.begin(), settled_.begin() + static_cast<std::ptrdiff_t>(plainly_settled_),
               std::back_inserter(contexts), [&](const Literal& one) {
                 return std::ranges::none_of(std::array{one.term, !one.term}, [&](Term side) {
                   std::vector<Term> conditions = known(found_.size(), true);
                   conditions.push_back(cast_.at(side, Cast::Time::Now));
                   return inquiry_.is_impossible(conditions, 0);
                 });
               });
  for (const bool only_numbers : {true, false}) {
    for (const int arity : {0, 1}) {
      bool has_more = false;
      for (const Literal& context : contexts) {
        if (context.arity != arity || !settle(&context, only_numbers)) continue;
        has_more = true;
        if (only_numbers) settle(&context, false);
      }
      if (has_more) return true;
    }
  }
  return false;
}

// It looks for a step of that kind which the limit does not allow, and asks whether the settled conditions
// alone are to blame.
bool Limit::learn_from(const std::string& duty) {
  constexpr int kMostInVain = 24;
  const std::size_t before = found_.size();
  const bool is_of_pair =
      duty.starts_with(theory_.outline.agents[0] + " meets ") && !duty.starts_with("base ");
  const Speller speller(theory_);
  Images swaps;
  const auto for_y = [&](Term term) {
    return substitute(term, swaps, [&](Term variable) {
      const Theory::Meaning* meaning = theory_.meaning(variable);
      if (meaning == nullptr || meaning->agent != 1) return variable;
      if (meaning->kind == Theory::Meaning::Kind::Slot) return theory_.now[2].scalars()[meaning->index];
      return theory_.read(
          variable->name.substr(0, variable->name.find('(') + 1) + theory_.outline.agents[1] + ")", true);
    });
  };
  std::vector<Term> bits;
  for (const Literal& one : settled_) {
    if (!is_of_pair || one.arity == 1 || theory_.encoder.depends_only_on(one.term, {}))
      bits.push_back(one.term);
    if (is_of_pair && one.arity == 1) bits.push_back(for_y(one.term));
  }
  const Term serves = cast_.serves(duty);
  std::vector<Term> tried{is_of_pair ? cast_.present[2] : theory_.terms.truth(true)};
  for (int in_vain = 0; in_vain < kMostInVain && found_.size() < 400;) {
    std::vector<Term> conditions = known(found_.size(), false);
    conditions.insert(conditions.end(), tried.begin(), tried.end());
    conditions.push_back(is_starving_ || (serves && !theory_.terms.all(known(found_.size(), true))));
    if (inquiry_.is_impossible(conditions, 0)) break;
    conditions = known(found_.size(), true);
    conditions.push_back(serves);
    const std::size_t kept = conditions.size();
    std::map<Term, Term> values;
    for (const Term bit : bits) {
      const Term here = cast_.at(bit, Cast::Time::Now);
      if (inquiry_.solver.value(here) != 0 && values.emplace(here, bit).second) conditions.push_back(here);
    }
    if (!inquiry_.is_impossible(conditions, longest_)) {
      tried.push_back(
          !theory_.terms.all({conditions.begin() + static_cast<std::ptrdiff_t>(kept), conditions.end()}));
      ++in_vain;
      continue;
    }
    inquiry_.shrink_core(conditions, kept);
    std::vector<Term> literals;
    for (const Term one : inquiry_.core) {
      if (values.contains(one)) literals.push_back(!values.at(one));
    }
    const Term fact = theory_.terms.any(literals);
    add({speller.text(fact), duty}, fact);
  }
  return found_.size() > before;
}

bool Limit::run() {
  while (!inquiry_.is_impossible(known(found_.size(), true), longest_)) {
    if (settle(nullptr, true) || settle(nullptr, false)) continue;
    bool has_more = false;
    for (const std::string& duty : cast_.duties()) has_more |= learn_from(duty);
    if (!has_more && !settle_in_some_context()) return inquiry_.is_impossible(known(found_.size(), true), 0);
  }
  return true;
}

std::vector<Term> Limit::facts() const {
  std::vector<Term> all;
  for (const Found& one : found_) {
    if (!one.deduction.step.empty()) all.push_back(one.term);
  }
  return all;
}

// From the last to the first, each brings in what its own obligation takes.
std::vector<Deduction> Limit::deductions_for(const std::optional<std::vector<Term>>& wanted) {
  std::set<Term> needed;
  const auto justify = [&](std::size_t count, Term breach) {
    std::vector<Term> conditions = known(count, true);
    std::stable_partition(conditions.begin(), conditions.end(),
                          [&](Term one) { return needed.contains(one); });
    const std::size_t kept =
        1 + std::ranges::count_if(conditions, [&](Term one) { return needed.contains(one); });
    conditions.insert(conditions.begin(), breach);
    POPCHECK_ASSERT(inquiry_.is_impossible(conditions, 0));
    inquiry_.shrink_core(conditions, kept);
    needed.insert(inquiry_.core.begin(), inquiry_.core.end());
    if (lemmas_ != nullptr) lemmas_->keep(inquiry_.used);
  };
  if (!wanted) justify(found_.size(), theory_.terms.truth(true));
  std::vector<Deduction> deductions;
  for (std::size_t i = found_.size(); i-- > 0;) {
    const auto& [deduction, term, before, during] = found_[i];
    if (!needed.contains(during) &&
        !(wanted && !deduction.step.empty() && std::ranges::count(*wanted, term) > 0))
      continue;
    justify(i, deduction.step.empty() ? cast_.rises(term) : cast_.spoils(term, deduction.step));
    deductions.insert(deductions.begin(), deduction);
  }
  return deductions;
}

}  // namespace popcheck::proof
