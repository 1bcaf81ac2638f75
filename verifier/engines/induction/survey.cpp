// Each rule, action and condition is run on the view's own variables. The comparisons that it makes are taken
// apart at each `if`, until they are about plain variables and the population.
#include "engines/induction/survey.hpp"

#include <fmt/format.h>

#include "support/limits.hpp"
#include "support/override.hpp"

namespace popcheck::proof {
namespace {

constexpr long double kFewValues = 12;
constexpr std::size_t kMostLeaves = 16;
constexpr std::size_t kMostAtoms = 400;
constexpr std::size_t kMostMarks = 10;
constexpr std::size_t kLargestAtom = 120;  // in parts

class Surveyor final : public Crowd {
 public:
  Surveyor(Theory& theory, Session& session)
      : theory_(theory), encoder_(theory.encoder), speller_(theory), sizes_(session) {
    now = next = theory.now;
    action = first = second = theory.terms.unknown("unknown");
    changed = theory.terms.flag("unknown");
    sizes_.assume(encoder_.population);
  }

  Survey run() {
    for (int agent = encoder_.has_base ? 0 : 1; agent < 2; ++agent)
      each_scalar(now[agent], "",
                  [&](Datum& part, const std::string& path) { declare(part, path == ".cv"); });
    for (std::size_t rule = 0; rule < encoder_.rules().size(); ++rule)
      take(encoder_.meet(is_of_base(*encoder_.rules()[rule][0]) ? Agents{now[0], now[1]} : now, rule));
    for (const syntax::Declaration* one : encoder_.actions()) take(encoder_.act(*one, {now[0], now[1]}));
    for (int agent = encoder_.has_base ? 0 : 1; agent < 2; ++agent)
      note_stores(now[agent], encoder_.initial(agent == 0, now[agent]).after[0]);
    take_conditions();
    add(at_most(encoder_.mobiles, 1), 130);
    relate_variables();
    for (const Term counter : counters_) finish(counter);
    return std::move(survey_);
  }

  Term total(Term share, bool /*is_next*/) override {
    const Term sum = theory_.total(share, false);
    for (const Term variable : variables_of(sum)) {
      if (wants_totals_ && theory_.meaning(variable) != nullptr) totals_.insert(variable);
    }
    return sum;
  }

  // The body is seen for x, and one within it for y.
  Tested gather(Quantifier quantifier, const Body& body, Term total, Term /*typical*/,
                const Location& /*at*/) override {
    const Override deeper(depth_, depth_ + 1);
    const Tested one = body(theory_.terms.number(std::min(depth_, 2)));
    compare_within({one.value, one.fault});
    if (one.value->kind == Term::Kind::If && quantifier <= Quantifier::Sum) add(one.value->parts[0], 105);
    return {total.is_set() ? total : theory_.terms.unknown("unknown"), theory_.terms.truth(false)};
  }

 private:
  bool is_size(Term term) const { return encoder_.depends_only_on(term, {}); }
  bool is_finite(Term variable) const { return variable->ends.high - variable->ends.low < kFewValues; }
  bool is_slot(Term term) const {
    return theory_.meaning(term) != nullptr && theory_.meaning(term)->kind == Theory::Meaning::Kind::Slot;
  }
  Term of_x(Term variable) const {
    return theory_.meaning(variable)->agent == 2 ? now[1].scalars()[theory_.meaning(variable)->index]
                                                 : variable;
  }

  Term swapped(Term term) {
    return substitute(term, swaps_, [&](Term variable) {
      const Theory::Meaning* meaning = theory_.meaning(variable);
      return is_slot(variable) && meaning->agent > 0 ? now[3 - meaning->agent].scalars()[meaning->index]
                                                     : variable;
    });
  }

  // Of terms that are equal in every population, the first does for all.
  Term representative(Term size) {
    if (size.is_constant() || size->is_bool) return size;
    Term& known = representatives_[size];
    for (std::size_t i = 0; !known.is_set() && i < std::min<std::size_t>(sizes_seen_.size(), 24); ++i) {
      if (!may_be(!equal(size, sizes_seen_[i]))) known = sizes_seen_[i];
    }
    return known.is_set() ? known : known = sizes_seen_.emplace_back(size);
  }

  bool may_be(Term condition) { return !condition.is(0) && sizes_.is_possible({condition}); }

  void add(Term atom, int cost) {
    if (atom->kind == Term::Kind::Not) atom = atom->parts[0];
    const auto is_known = [&](Term variable) {
      return theory_.meaning(variable) != nullptr || is_size(variable) ||
             std::ranges::count(theory_.arguments, variable,
                                [](const Encoder::Local& one) { return one.datum.term; }) > 0;
    };
    if (atom.is_constant() || seen_.size() > kMostAtoms || seen_.contains(atom) ||
        parts_of({atom}).size() > kLargestAtom || !std::ranges::all_of(variables_of(atom), is_known))
      return;
    seen_.insert(atom);
    if (is_size(atom) && !(may_be(atom) && may_be(!atom))) return;
    std::string text;
    if (limits::attempt([&] { text = speller_.text(atom); })) return;
    (theory_.mentions(atom, Theory::Meaning::Kind::Total) ? survey_.atoms_of_counts : survey_.atoms)
        .push_back({text, cost});
    add(swapped(atom), cost);
  }

  void add_event(Term condition, Term variable) {
    if (theory_.arity(variable) == 0) survey_.events.emplace_back(speller_.text(condition), variable->name);
  }

  void declare(const Datum& part, bool is_cover) {
    const Term variable = part.term;
    if (is_cover) return;
    if (part.low.is_set() && !is_finite(variable)) {
      counters_.insert(variable);
      for (const Term end : {part.low, part.high}) mark(variable, end);
      add_event(at_most(variable, part.low), variable);
      return add_event(at_most(part.high, variable), variable);
    }
    std::vector<Term> tests{variable, !variable};
    if (!variable->is_bool) tests.clear();
    for (const Value member : part.members) tests.push_back(equal(variable, member));
    for (long double value = variable->ends.low; part.low.is_set() && value <= variable->ends.high; ++value) {
      tests.push_back(equal(variable, static_cast<Value>(value)));
      if (value > variable->ends.low && value + 1 < variable->ends.high)
        add(at_most(variable, static_cast<Value>(value)), 110);
    }
    for (std::size_t i = 0; i < tests.size(); ++i) {
      if (i == 0 || tests.size() > 2) add(tests[i], 100);
      if (!part.is_fixed) add_event(tests[i], variable);
    }
  }

  void mark(Term counter, Term size) {
    std::vector<Term>& marks = marks_[of_x(counter)];
    size = representative(size);
    if (std::ranges::count(marks, size) == 0 && marks.size() < kMostMarks) marks.push_back(size);
  }

  const std::vector<Term>& leaves(Term root) {
    const auto add_leaves = [&](Term term) {
      std::vector<Term> found;
      if (term->kind == Term::Kind::If) {
        for (const int side : {1, 2})
          std::ranges::copy(leaves_.at(term->parts[side]), std::back_inserter(found));
      } else if (!term->is_bool && !term->parts.empty()) {
        for (const Term a : leaves_.at(term->parts[0])) {
          for (const Term b : leaves_.at(term->parts[1]))
            found.push_back(term->kind > Term::Kind::Multiply && b.is(0) ? a : rebuilt(term, {a, b}));
        }
      }
      const bool has_view =
          (term->kind == Term::Kind::Variable && !is_size(term)) ||
          std::ranges::any_of(term->parts, [&](Term part) { return viewing_.contains(part); });
      if (has_view) viewing_.insert(term);
      std::sort(found.begin(), found.end());
      found.erase(std::unique(found.begin(), found.end()), found.end());
      found.resize(std::min(found.size(), kMostLeaves));
      leaves_[term] = found.empty() || !has_view ? std::vector{term} : found;
    };
    visit_parts(
        root, [&](Term term) { return leaves_.contains(term); }, add_leaves);
    return leaves_.at(root);
  }

  // One of a counter with the population only adds a mark, and one of a finite variable with a number adds
  // nothing.
  void compare(Term::Kind kind, Term a, Term b) {
    for (const auto& [side, other] : {std::pair(a, b), std::pair(b, a)}) {
      const bool is_shifted = side->kind == Term::Kind::Add && side->parts[1].is_constant();
      const Term variable = is_shifted ? side->parts[0] : side;
      if (!is_slot(variable) || !is_size(other)) continue;
      if (is_finite(variable) && other.is_constant()) return;
      if (!counters_.contains(of_x(variable))) continue;
      if (!is_shifted) return mark(variable, other);
      if (std::abs(side->parts[1]->ends.low) <= 1) return mark(variable, other);
    }
    const bool is_narrow = is_finite(a) && is_finite(b);
    add(kind == Term::Kind::Equal ? equal(a, b) : at_most(a, b), is_narrow ? 150 : 120);
    if (kind != Term::Kind::Equal || is_narrow) return;
    add(at_most(a, b), 130);
    add(at_most(b, a), 130);
  }

  void compare_within(const std::vector<Term>& roots) {
    for (const Term part : parts_of(roots)) {
      if ((part->kind != Term::Kind::Equal && part->kind != Term::Kind::AtMost) ||
          !compared_.insert(part).second)
        continue;
      if (part->parts[0]->is_bool || is_size(part)) {
        add(part, 130);
        continue;
      }
      for (const Term a : leaves(part->parts[0])) {
        for (const Term b : leaves(part->parts[1])) {
          if (!is_size(a) || !is_size(b)) compare(part->kind, a, b);
        }
      }
    }
  }

  void note_stores(const Datum& before, const Datum& after) {
    const std::array sides{before.scalars(), after.scalars()};
    for (std::size_t i = 0; i < sides[0].size(); ++i) {
      const Term variable = of_x(sides[0][i]);
      for (const Term value : leaves(sides[1][i])) {
        if (value->kind == Term::Kind::Add && value->parts[0] == sides[0][i]) {
          counters_.insert(variable);
          (value->parts[1]->ends.high <= 0 ? falling_ : rising_).insert(variable);
        }
        if (counters_.contains(variable) && is_size(value)) mark(variable, value);
      }
    }
  }

  void take(const Effect& effect) {
    std::vector<Term> roots{effect.allowed, effect.fault};
    for (std::size_t i = 0; i < effect.after.size(); ++i) {
      note_stores(now[i], effect.after[i]);
      std::ranges::copy(effect.after[i].scalars(), std::back_inserter(roots));
    }
    compare_within(roots);
  }

  // An invariant of the user's is a literal as a whole, and so becomes a lemma where it helps.
  void take_property(const syntax::Declaration& property) {
    Encoder::Locals locals = theory_.arguments;
    const Override depth(depth_, 0);
    for (const syntax::Binder& binder : property.binders) {
      if (binder.type.kind == syntax::Type::Kind::Agent) {
        locals.push_back({&binder.name, Encoder::agent_at(theory_.terms.number(std::min(++depth_, 2)))});
      } else if (&property != theory_.property) {
        locals.push_back({&binder.name, encoder_.argument(binder)});
      }
    }
    for (const syntax::Expression& part : property.operands) {
      const Tested one = encoder_.evaluate(part, *this, locals);
      if (!is_of_steps(property) && one.value->is_bool) add(one.value, 105);
      compare_within({one.value, one.fault});
    }
  }

  void take_conditions() {
    if (theory_.property != nullptr) take_property(*theory_.property);
    const Tested inits = encoder_.inits(*this, false);
    compare_within({inits.value});
    for (const Term variable : totals_) survey_.totals.push_back(speller_.text(variable));
    survey_.totals_are_borrowed = wants_totals_ = totals_.empty();
    for (const syntax::Declaration& declared : theory_.outline.theorem.program->declarations) {
      if (declared.kind != syntax::Declaration::Kind::Property || !is_of_states(declared)) continue;
      const std::optional<GaveUp> obstacle = limits::attempt([&] { take_property(declared); });
      if (obstacle && is_limit(obstacle->cause())) throw GaveUp(*obstacle);
    }
    for (const Term variable : wants_totals_ ? totals_ : std::set<Term>())
      survey_.totals.push_back(speller_.text(variable));
  }

  // A variable of an agent often follows that of the same name in another, or in the base station.
  void relate_variables() {
    std::map<std::string, Datum> of_base;
    each_scalar(now[0], "", [&](Datum& part, const std::string& path) { of_base[path] = part; });
    each_scalar(now[1], "", [&](Datum& part, const std::string& path) {
      if (path == ".cv" || part.term->is_bool) return;
      std::vector<Term> others;
      if (part.kind == Type::Kind::Int) others.push_back(swapped(part.term));
      if (of_base.contains(path) && of_base[path].kind == part.kind) others.push_back(of_base[path].term);
      for (const Term other : others) {
        for (const Term atom : is_finite(other)
                                   ? std::vector{equal(part.term, other)}
                                   : std::vector{at_most(part.term, other), at_most(other, part.term)})
          add(atom, 150);
      }
    });
  }

  void finish(Term counter) {
    std::vector<std::string> marks;
    for (const Term size : marks_[counter]) {
      if (!size.is_constant() || size->ends.low > counter->ends.low + 1)
        marks.push_back(speller_.text(size, Speller::kSum));
      for (const Value offset : is_finite(counter) ? std::vector<Value>() : std::vector<Value>{0, -1}) {
        const Term bound = representative(size + offset);
        if (may_be(!at_most(counter, bound)) && may_be(at_most(counter, bound)))
          add(at_most(counter, bound), bound->ends.high <= counter->ends.low ? 110 : 120);
      }
    }
    if (is_finite(counter)) marks = {std::to_string(static_cast<Value>(counter->ends.high))};
    const bool is_timer = !is_finite(counter) && may_be(less(encoder_.n, counter));
    for (const Term one : std::set{counter, swapped(counter)})
      survey_.counters.push_back(
          {one->name, rising_.contains(counter), falling_.contains(counter), is_timer, marks});
  }

  Theory& theory_;
  Encoder& encoder_;
  Speller speller_;
  Solver sizes_;
  Survey survey_;
  std::set<Term> seen_, compared_, viewing_, counters_, rising_, falling_, totals_;
  std::map<Term, std::vector<Term>> marks_, leaves_;
  std::map<Term, Term> representatives_;
  std::vector<Term> sizes_seen_;
  Images swaps_;
  int depth_ = 0;
  bool wants_totals_ = true;
};

}  // namespace

Survey survey_model(Theory& theory, Session& session) { return Surveyor(theory, session).run(); }

}  // namespace popcheck::proof
