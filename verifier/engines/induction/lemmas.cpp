// The solver is asked for a state that breaks what is wanted, and satisfies all lemmas so far. One of its
// views is then excluded by a new lemma that the samples allow. If none can be, and it was a lemma that the
// step broke, the step's target is taken for reachable, which drops that lemma. There are finitely many rows,
// so this ends. Only the lemmas in a refutation's core need a proof of their own.
#include "engines/induction/lemmas.hpp"

#include "support/text.hpp"

namespace popcheck::proof {

using Time = Cast::Time;

Inquiry::Inquiry(Theory& theory, Cast::Purpose purpose, Session& session, Lemmas* lemmas)
    : cast(theory, purpose), solver(session), lemmas_(lemmas) {
  solver.assume(cast.given);
  // A variable that the solver has not seen has no value in its type.
  for (const Encoder::Local& argument : theory.arguments) solver.assume(argument.datum.term->domain);
  for (const Datum& agent : cast.now) {
    for (const Term variable : agent.scalars()) solver.assume(variable->domain);
  }
}

Row Inquiry::row(Time time, int x, int y) {
  std::vector<Value> values;
  for (const Term variable : lemmas_->vocabulary.view)
    values.push_back(variable.is_set() ? solver.value(cast.at(variable, time, x, y)) : 0);
  return lemmas_->vocabulary.row_of(values, solver.value(cast.present[y]) != 0);
}

bool Inquiry::refutes(std::vector<Term> conditions, const std::vector<std::size_t>& lemmas) {
  const std::set<Term> asked(conditions.begin(), conditions.end());
  for (const std::size_t i : lemmas) {
    instances_.resize(std::max(instances_.size(), i + 1));
    if (!instances_[i].is_set()) instances_[i] = cast.is_true_of_all(lemmas_->all_[i].term, Time::Now);
    conditions.push_back(instances_[i]);
  }
  if (solver.is_possible(conditions)) return false;
  const std::vector<Term> all = solver.core();
  std::vector<std::size_t> needed;
  std::ranges::copy_if(lemmas, std::back_inserter(needed), [&](std::size_t i) {
    return std::binary_search(all.begin(), all.end(), instances_[i]);
  });
  used = std::move(needed);
  core.clear();
  std::ranges::copy_if(all, std::back_inserter(core), [&](Term one) { return asked.contains(one); });
  return true;
}

bool Inquiry::seems_impossible(const std::vector<Term>& conditions, std::size_t longest) {
  std::vector<std::size_t> lemmas;
  for (std::size_t i = 0; lemmas_ != nullptr && i < lemmas_->all_.size(); ++i) {
    if (longest == 0 ? lemmas_->all_[i].is_proved : !lemmas_->all_[i].is_dropped) lemmas.push_back(i);
  }
  while (!refutes(conditions, lemmas)) {
    if (lemmas_ == nullptr || longest == 0) return false;
    std::vector<int> agents;
    for (int agent = 1; agent < std::ssize(cast.present); ++agent) {
      if (solver.value(cast.present[agent]) != 0) agents.push_back(agent);
    }
    std::vector<Row> sources;
    if (agents.size() == 1) sources.push_back(row(Time::Now, 1, 2));
    for (std::size_t i = 0; i < agents.size(); ++i) {
      for (std::size_t j = i + 1; j < agents.size(); ++j)
        sources.push_back(row(Time::Now, agents[i], agents[j]));
    }
    std::optional<Clause> clause = lemmas_->samples.separate(std::move(sources), longest);
    if (!clause) return false;
    lemmas.push_back(lemmas_->guess(std::move(*clause)));
  }
  // Each that is left will need a proof, which costs more than finding that it is needless. The latest are
  // the most doubtful.
  for (std::size_t i = used.size(); i-- > 0;) {
    if (i >= used.size() || lemmas_->all_[used[i]].uses) continue;
    std::vector<std::size_t> fewer = used;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    refutes(conditions, fewer);
  }
  return true;
}

bool Inquiry::is_impossible(const std::vector<Term>& conditions, std::size_t longest) {
  while (seems_impossible(conditions, longest)) {
    if (used.empty() || lemmas_->prove(used)) return true;
  }
  return false;
}

void Inquiry::shrink_core(std::vector<Term> conditions, std::size_t kept) {
  const auto keep_core = [&] {
    const auto is_needless = [&](Term one) { return !std::binary_search(core.begin(), core.end(), one); };
    conditions.erase(
        std::remove_if(conditions.begin() + static_cast<std::ptrdiff_t>(kept), conditions.end(), is_needless),
        conditions.end());
  };
  keep_core();
  for (std::size_t i = conditions.size(); i-- > kept;) {
    if (i >= conditions.size()) continue;
    std::vector<Term> fewer = conditions;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    if (refutes(fewer, std::vector(used))) keep_core();
  }
}

Lemmas::Lemmas(Theory& theory, Vocabulary& words, Session& session, const std::vector<Term>& facts)
    : vocabulary(words),
      samples(words),
      theory_(theory),
      start_(theory, Cast::Purpose::Start, session, this),
      step_(theory, Cast::Purpose::Step, session, this) {
  for (const Term fact : facts) start_.solver.assume(start_.cast.is_true_of_all(fact, Time::Now));
}

// A clause that has come back has met a case that the solver and the tape see differently, as with numbers
// beyond 64 bits.
std::size_t Lemmas::guess(Clause clause) {
  constexpr std::size_t kMostGuesses = 1500;
  const auto is_same = [&](const Lemma& one) { return !one.is_dropped && one.clause == clause; };
  if (all_.size() == kMostGuesses || std::ranges::any_of(all_, is_same))
    throw GaveUp(Cause::TooLarge, "the search for lemmas does not come to an end");
  std::vector<Term> literals;
  for (const std::size_t i : clause) literals.push_back(vocabulary.literals[i].term);
  all_.push_back({std::move(clause), theory_.terms.any(literals)});
  return all_.size() - 1;
}

void Lemmas::drop_refuted() {
  for (Lemma& lemma : all_)
    lemma.is_dropped = lemma.is_dropped || (!lemma.is_proved && !samples.allow(lemma.clause));
  for (Lemma& lemma : all_) {
    if (lemma.uses && std::ranges::any_of(*lemma.uses, [&](std::size_t i) { return all_[i].is_dropped; }))
      lemma.uses.reset();
  }
}

std::vector<std::size_t> Lemmas::closure(std::vector<std::size_t> some) const {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < some.size(); ++i) {
    if (std::ranges::count(found, some[i]) > 0) continue;
    const Lemma& lemma = all_[found.emplace_back(some[i])];
    if (lemma.uses) some.insert(some.end(), lemma.uses->begin(), lemma.uses->end());
  }
  return found;
}

// Returns false if one of them has been dropped.
bool Lemmas::prove(const std::vector<std::size_t>& some) {
  while (std::ranges::none_of(some, [&](std::size_t i) { return all_[i].is_dropped; })) {
    const std::vector<std::size_t> needed = closure(some);
    const auto open = std::ranges::find_if(needed, [&](std::size_t i) { return !all_[i].uses; });
    if (open == needed.end()) {
      for (const std::size_t i : needed) all_[i].is_proved = true;
      return true;
    }
    if (examine(*open)) continue;
    all_[*open].is_dropped = true;
    drop_refuted();
  }
  return false;
}

bool Lemmas::examine(std::size_t lemma) {
  const Term term = all_[lemma].term;
  const auto take_target = [&](Inquiry& inquiry) {
    samples.add(inquiry.row(Time::Next, 1, 2));
    if (inquiry.solver.value(inquiry.cast.present[2]) != 0) samples.add(inquiry.row(Time::Next, 2, 1));
    return false;
  };
  if (start_.solver.is_possible({start_.cast.is_false_of_first(term, Time::Next)}))
    return take_target(start_);
  if (!step_.seems_impossible({step_.cast.is_false_of_first(term, Time::Next)}, kLongest))
    return take_target(step_);
  all_[lemma].uses = step_.used;
  return true;
}

bool Lemmas::allow_fresh_ages() {
  const std::vector<std::size_t> before = kept_;
  for (std::size_t done = 0; done < closure(kept_).size();) {
    const std::vector<std::size_t> needed = closure(kept_);
    done = needed.size();
    Inquiry& inquiry = theory_.events.empty() ? start_ : step_;
    std::vector<Term> broken;
    for (const std::size_t i : needed)
      broken.push_back(inquiry.cast.is_false_of_first(all_[i].term, Time::Afresh));
    const Term is_broken = theory_.terms.any(broken);
    if (theory_.events.empty()
            ? start_.solver.is_possible({is_broken})
            : !step_.is_impossible({is_broken, step_.cast.happens(theory_.all_passed)}, 0)) {
      kept_ = before;
      return false;
    }
    if (!theory_.events.empty()) keep(step_.used);
  }
  return true;
}

// The short ones first.
std::vector<std::string> Lemmas::texts() const {
  std::set<std::pair<std::size_t, Clause>> clauses;
  for (const std::size_t i : closure(kept_)) clauses.emplace(all_[i].clause.size(), all_[i].clause);
  std::vector<std::string> lines;
  for (const auto& [size, clause] : clauses) {
    std::vector<std::string> literals;
    for (const std::size_t i : clause) literals.push_back(vocabulary.literals[i].text);
    lines.push_back(literals.empty() ? "false" : join(literals, " or "));
  }
  return lines;
}

}  // namespace popcheck::proof
