// The formulas of proofs against the plain evaluator, in arbitrary configurations.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "harness.hpp"
#include "kernel/proof/cast.hpp"
#include "kernel/proof/solver.hpp"
#include "sized_models.hpp"
#include "support/limits.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace popcheck::testing {
namespace {

using proof::Cast;
using proof::Term;

struct EncodingTally {
  std::size_t steps = 0, changes = 0, faults = 0, false_conditions = 0;
};

// One population of the model, in the formulas for all.
class Encoded {
 public:
  Encoded(const Model& model, const std::string& property, proof::Session& session, Cast::Purpose purpose)
      : model_(model),
        plain_(model),
        theory_({.theorem = {.program = model.program,
                             .fairness = Fairness::Weak,
                             .parameters = model.setup.parameters,
                             .property = property}}),
        cast_(theory_, purpose),
        solver_(session) {
    const proof::Encoder& encoder = theory_.encoder;
    solver_.assume(cast_.given && equal(encoder.n, model.agents()) &&
                   equal(encoder.cv_min, std::ranges::min(model.setup.cover)) &&
                   equal(encoder.cv_max, std::ranges::max(model.setup.cover)));
  }

  // Values are often drawn from the ends of their types, where rules do the most.
  Snapshot any_snapshot(Random& random) {
    Snapshot all;
    for (int agent = 0; agent < model_.agents(); ++agent) {
      LocalState& state = all.emplace_back(plain_.blank(agent));
      for (std::size_t i = kFirstVariableSlot; i < state.size(); ++i) {
        const Type& type = *model_.role_of(agent).slots[i].type;
        state[i] =
            type.at(random.below(3) == 0 ? (type.size() - 1) * random.below(2) : random.below(type.size()));
      }
    }
    return all;
  }

  // The step's agents are the first of the cast.
  void try_step(const Snapshot& before, const Step& step, EncodingTally& tally) {
    const int first = model_.is_base(step.first) ? 0 : 1;
    const int second = first + (step.is_meeting() ? 1 : 0);
    std::vector conditions{equal(cast_.action, step.action), equal(cast_.first, first),
                           equal(cast_.second, second), has_state(cast_.now[first], before[step.first]),
                           has_state(cast_.now[second], before[step.second])};
    const auto is_possible = [&](Term more) {
      std::vector all = conditions;
      all.push_back(more);
      return solver_.is_possible(all);
    };
    const Outcomes& outcomes = plain_.take(view_of(before), step);
    expect(is_possible(cast_.bad) == outcomes.fault().has_value(), "whether a step has a fault");
    conditions.push_back(!cast_.bad);
    Term is_real = theory_.terms.truth(false);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      const Term outcome = has_state(cast_.next[first], outcomes.first(i)) &&
                           (!step.is_meeting() ? theory_.terms.truth(true)
                                               : has_state(cast_.next[second], outcomes.second(i)));
      expect(is_possible(outcome), "an outcome is missing");
      is_real = is_real || outcome;
      tally.changes += plain_.after(before, step, i) != before ? 1 : 0;
    }
    expect(!is_possible(!is_real), "there is an outcome too many");
    ++tally.steps;
    tally.faults += outcomes.fault() ? 1 : 0;
  }

  // Where an invariant is false or has a fault, the cast can be filled so that it is.
  void try_invariant(const Property& property, const Snapshot& now, EncodingTally& tally) {
    try {
      if (plain_.evaluate(*property.question.condition, {view_of(now).data()}) != 0) return;
    } catch (const Fault&) {
    }
    proof::Terms& terms = theory_.terms;
    std::vector conditions{cast_.bad, model_.has_base ? has_state(cast_.now[0], now[0]) : cast_.bad};
    std::vector<Term> places;
    for (std::size_t member = 1; member < cast_.now.size(); ++member) {
      const Term place =
          terms.unknown("place", terms.number(model_.first_mobile()), terms.number(model_.agents() - 1));
      for (int agent = model_.first_mobile(); agent < model_.agents(); ++agent)
        conditions.push_back(implies(equal(place, agent), has_state(cast_.now[member], now[agent])));
      for (std::size_t other = 0; other < places.size(); ++other)
        conditions.push_back(
            !(cast_.present[member] && cast_.present[other + 1] && equal(place, places[other])));
      places.push_back(place);
    }
    for (const auto& [share, variable] : theory_.totals) {
      Term sum = terms.number(0);
      for (int agent = model_.first_mobile(); agent < model_.agents(); ++agent) {
        const proof::Datum one = theory_.encoder.any_state(false, "real");
        conditions.push_back(has_state(one, now[agent]));
        sum = sum + theory_.share_of(share, one);
      }
      conditions.push_back(equal(variable, sum));
    }
    expect(solver_.is_possible({terms.all(conditions)}), property.name + " is false, but not for any cast");
    ++tally.false_conditions;
  }

 private:
  Term has_state(const proof::Datum& agent, std::span<const Value> state) {
    std::vector<Term> tests;
    for (const Term scalar : agent.scalars())
      tests.push_back(equal(as_number(scalar), state[tests.empty() ? kCoverSlot : tests.size() + 1]));
    return theory_.terms.all(tests);
  }

  const Model& model_;
  Semantics plain_;
  proof::Theory theory_;
  Cast cast_;
  proof::Solver solver_;
};

// Returns false if no proof takes the model.
bool compare_encoding(const Model& model, std::uint64_t seed, int steps, EncodingTally& tally) {
  proof::Session session(std::numeric_limits<std::uint64_t>::max());
  Random random(seed);
  std::optional<Encoded> encoded;
  if (limits::attempt(
          [&] { encoded.emplace(model, std::string(kNoErrors), session, Cast::Purpose::Errors); }))
    return false;
  std::vector<Step> all = all_meetings(topology_of(model, Fairness::Weak));
  std::ranges::copy(all_actions(model), std::back_inserter(all));
  for (int i = 0; i < steps; ++i)
    encoded->try_step(encoded->any_snapshot(random), all[random.below(all.size())], tally);
  for (const Property& property : model.properties) {
    if (property.form != Form::Always ||
        limits::attempt([&] { encoded.emplace(model, property.name, session, Cast::Purpose::Goal); }))
      continue;
    for (int i = 0; i < 4; ++i) encoded->try_invariant(property, encoded->any_snapshot(random), tally);
  }
  return true;
}

}  // namespace

TEST_CASE("proofs: the formula of a step is right for each bundled model that it takes") {
  std::vector<std::string> taken;
  EncodingTally tally;
  for (const auto& [name, summary] : bundled_models()) {
    for (const std::vector<int>& cover : {std::vector{4, 3, 9}, std::vector{11, 12, 10, 25, 25}}) {
      const auto model = instantiate(load_program(name), {static_cast<int>(cover.size()), cover});
      try {
        if (compare_encoding(*model, taken.size(), 100, tally)) taken.push_back(name);
      } catch (const Disagreement& disagreement) {
        FAIL(name, ": ", std::string(disagreement.what()));
      }
    }
  }
  MESSAGE(fmt::format("{} models, {} steps, {} changes", taken.size() / 2, tally.steps, tally.changes));
  for (const char* name : {"mutex", "gme", "timeout_token", "classic/majority4", "variants/mutex_estimating"})
    CHECK(std::ranges::count(taken, name) == 2);
  CHECK(tally.changes > tally.steps / 4);
}

TEST_CASE("proofs: the formulas of steps and invariants are right for random models") {
  EncodingTally tally;
  const auto trial = [&](const RandomCase& random, std::uint64_t seed) {
    const Setup setup{7, {3, 5, 5, 21, 2, 9, 5}, {}, random.setup.parameters};
    return compare_encoding(*instantiate(load_program_text("random", join(random.lines, "\n")), setup), seed,
                            12, tally);
  };
  for_random_models(100, trial, [](std::uint64_t seed) {
    return seed % 5 == 0 ? random_case_for_proofs(seed) : random_case(seed, true);
  });
  CHECK(tally.faults > tally.steps / 50);
  CHECK(tally.false_conditions > 20);
}

}  // namespace popcheck::testing
