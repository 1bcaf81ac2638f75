#include "kernel/proof/count_theory.hpp"

#include <ranges>

#include <fmt/format.h>

#include "support/lists.hpp"

namespace popcheck::proof {
namespace {

using Aim = CountTheory::Aim;

// From any start a property is about the core, which is all that is visited again and again, and what unfair
// actions lead to from there.
Aim aim_of(const Theory& theory) {
  if (theory.property == nullptr) return Aim::Nothing;
  const Form form = theory.property->form;
  const auto refuse = [&](const char* what) {
    throw GaveUp(Cause::NotApplicable, "counts of states do not show {}", what);
  };
  if (form == Form::EveryStep) refuse("'every step'");
  if (form == Form::Always && !theory.from_any()) return Aim::Invariant;
  if (!theory.encoder.is_complete()) refuse("this property on a graph");
  if (theory.outline.theorem.fairness != Fairness::Global) refuse("this property without global fairness");
  if (form == Form::EventuallyAlways) return Aim::Lasting;
  if (form == Form::AlwaysEventually) return Aim::Recurring;
  if (!theory.from_any()) return Aim::Waiting;
  if (theory.meanwhile != nullptr) refuse("'until' from any start");
  if (!std::ranges::all_of(theory.encoder.actions(), &syntax::Declaration::fair))
    refuse("this property from any start, with an action that is not fair");
  return form == Form::Always ? Aim::Lasting : Aim::Recurring;
}

// Each agent may have its goal at another time, so one is followed.
bool names_an_agent(const Theory& theory, Aim aim) {
  if (aim < Aim::Recurring) return false;
  const std::size_t agents = theory.property->binders.size() - theory.arguments.size();
  if (agents > 1) unsupported(theory.property->name.at, "a wait of two agents");
  return agents == 1;
}

Term weight_of(const Counts& counts, const Weights& weights) {
  std::vector<Term> parts;
  for (std::size_t i = 0; i < counts.size(); ++i)
    parts.push_back(counts[i]->owner->number(weights[i]) * counts[i]);
  return sum_of(*counts[0]->owner, parts);
}

}  // namespace

CountTheory::CountTheory(Theory& given, bool keeps_inputs, bool is_whole)
    : theory(given),
      terms(given.terms),
      aim(is_whole ? aim_of(given) : Aim::Nothing),
      net(given, keeps_inputs, names_an_agent(given, aim)) {
  std::vector<std::string> names;
  for (int place = 0; place < net.size(); ++place) names.push_back(net.name(place));
  starts = new_counts("start", mapped(net.starts, [&](const auto& one) { return names[net.number(one)]; }));
  now = new_counts("now", names);
  Counts first(now.size(), terms.number(0));
  std::map<Net::Holder, Term> held;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    Term& count = first[net.number(net.starts[i])];
    count = count + starts[i];
    Term& all = held.try_emplace(net.starts[i].first, terms.number(0)).first->second;
    all = all + starts[i];
  }
  const bool is_from_start = theory.trigger == nullptr;
  then = aim != Aim::Waiting ? now : (is_from_start ? first : new_counts("then", names));
  population = theory.encoder.population && has_constant_parts(now) && has_constant_parts(then);
  for (const auto& [holder, all] : held) {
    const Term others = theory.encoder.mobiles + (held.contains(Net::Holder::Named) ? -1 : 0);
    population = population && equal(all, holder == Net::Holder::Crowd ? others : terms.number(1));
  }
  const auto add_path = [&](const std::string& name, const Counts& from, const Counts& to) {
    paths.push_back({from, to, mapped(net.moves, [&](const auto& move) {
                       return terms.unknown(name + " " + move.name, Ends{.low = 0});
                     })});
  };
  if (!theory.from_any()) add_path("until now", first, now);
  if (aim == Aim::Waiting && !is_from_start)
    add_path("until then", first, then), add_path("since", then, now);

  // From any start the inputs are those of a clean one. With none, no 'init' counts.
  const auto has_inputs = [](const Role* role) {
    return has_item(std::span(role->slots).subspan(kFirstVariableSlot), true, &Slot::fixed);
  };
  Census start(theory, net, starts, is_silent(first));
  inits = !theory.from_any() || has_inputs(&net.model->base) || has_inputs(&net.model->mobile)
              ? theory.encoder.inits(start, false)
              : Tested{terms.truth(true), terms.truth(false)};

  census_.emplace(theory, net, starts, now, is_silent(now));
  fault = terms.truth(false);
  const auto test = [&](const syntax::Expression* part) {
    if (part == nullptr || aim == Aim::Nothing) return terms.truth(true);
    const Tested found = census_->test(*part);
    fault = fault || found.fault;
    return found.value;
  };
  goal = test(theory.goal);
  trigger = test(theory.trigger);
  meanwhile = test(theory.meanwhile);
}

Counts CountTheory::new_counts(const std::string& when, const std::vector<std::string>& names) {
  return mapped(names, [&](const std::string& name) {
    return terms.unknown(when + " " + name, Ends{.low = 0}, Ends{.high = kLargestChecked});
  });
}

// That as many agents have each role, and each value of the inputs that places keep, as at the start.
Term CountTheory::has_constant_parts(const Counts& counts) const {
  std::map<Net::Place, std::array<std::vector<Term>, 2>> sides;
  for (std::size_t i = 0; i < starts.size(); ++i)
    sides[net.constant_part(net.starts[i])][0].push_back(starts[i]);
  for (std::size_t i = 0; i < counts.size(); ++i)
    sides[net.constant_part(net.places[i])][1].push_back(counts[i]);
  return terms.all(mapped(sides, [&](const auto& one) {
    return equal(sum_of(terms, one.second[0]), sum_of(terms, one.second[1]));
  }));
}

Term CountTheory::is_silent(const Counts& counts) const {
  return !terms.any(mapped(net.restless, [&](const Group& group) { return has_group(counts, group); }));
}

Term CountTheory::has_any(const std::set<Group>& groups) const {
  return terms.any(mapped(groups, [&](const Group& group) { return has_group(now, group); }));
}

Term CountTheory::meaning(const Law& law) const {
  return terms.all(mapped(paths, [&](const Path& path) { return on_path(law, path); }));
}

// A siphon is a trap of the execution read backwards.
Term CountTheory::on_path(const Law& law, const Path& path) const {
  if (law.kind == Law::Kind::Sum) {
    const auto side = [&](const Counts& counts) {
      const Term sum = weight_of(counts, law.weights);
      return law.modulus == 0 ? sum : remainder(sum, terms.number(law.modulus));
    };
    return equal(side(path.from), side(path.to));
  }
  if (law.kind == Law::Kind::Flow) {
    std::vector<std::vector<Term>> gains = mapped(path.from, [](Term count) { return std::vector{count}; });
    std::vector<std::vector<Term>> losses = mapped(path.to, [](Term count) { return std::vector{count}; });
    for (std::size_t i = 0; const Net::Transition& move : net.moves) {
      for (const int place : without(move.to, move.from)) gains[place].push_back(path.made[i]);
      for (const int place : without(move.from, move.to)) losses[place].push_back(path.made[i]);
      ++i;
    }
    std::vector<Term> balances;
    for (int place = 0; place < net.size(); ++place)
      balances.push_back(equal(sum_of(terms, gains[place]), sum_of(terms, losses[place])));
    return terms.all(balances);
  }
  const bool is_trap = law.kind == Law::Kind::Trap;
  const auto occupants = [&](const Counts& counts) {
    return mapped(law.states, [&](int place) { return counts[place]; });
  };
  std::vector<Term> entries = occupants(is_trap ? path.from : path.to);
  std::vector<Term> exits = occupants(is_trap ? path.to : path.from);
  for (std::size_t i = 0; const Net::Transition& move : net.moves) {
    if (overlap(is_trap ? move.to : move.from, law.states)) {
      entries.push_back(path.made[i]);
    } else if (overlap(is_trap ? move.from : move.to, law.states)) {
      exits.push_back(path.made[i]);
    }
    ++i;
  }
  return implies(at_least(sum_of(terms, entries), 1), at_least(sum_of(terms, exits), 1));
}

Term CountTheory::meaning(const Predicate& condition) const {
  if (condition.kind == Predicate::Kind::Goal) return goal;
  if (condition.kind == Predicate::Kind::Trigger) return trigger;
  const Term is_present = has_any({condition.groups.begin(), condition.groups.end()});
  return condition.kind == Predicate::Kind::Present ? is_present : !is_present;
}

Term CountTheory::meaning_of_lemma(const std::string& text) { return census_->satisfies(theory.read(text)); }

Term CountTheory::after(Term term, const Net::Transition& move) const {
  Images images;
  for (const int place : joined(move.from, move.to))
    images[now[place]->id] =
        now[place] + (std::ranges::count(move.to, place) - std::ranges::count(move.from, place));
  return substitute(term, images, [](Term variable) { return variable; });
}

Term CountTheory::at_then(Term term) const {
  Images images;
  for (int place = 0; place < net.size(); ++place) images[now[place]->id] = then[place];
  return substitute(term, images, [](Term variable) { return variable; });
}

}  // namespace popcheck::proof
