// Views, the paper's sense, and --legitimate, against the reference.

#include <map>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "agreement.hpp"
#include "engines/views/invariants.hpp"
#include "harness.hpp"
#include "support/limits.hpp"

namespace popcheck::testing {
namespace {

struct Share {
  std::size_t part = 0, whole = 0;
  void add(bool is_in) {
    part += is_in ? 1 : 0;
    ++whole;
  }
};

struct ViewTally {
  Share invariants, from_any, by_configurations, narrowed, unlisted;
  std::size_t proofs = 0;
  std::map<std::pair<int, bool>, std::size_t> sizes;  // by agents, and whether there are cover times
};

// An eager search does what only large models otherwise need.
views::Seeds::Effort effort_of(bool is_eager) { return {100'000, 1e9, is_eager ? 0U : 500U, is_eager}; }

// With no envelope, as where the seeds are too many to list.
void compare_closure(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                     const Reference& reference, bool is_eager, ViewTally& tally) {
  Protocol protocol(model, options.fairness, options.symmetry);
  Universe universe(protocol);
  universe.survey();
  limits::attempt([&] {
    views::Reach reach(views::Seeds(protocol, universe, effort_of(is_eager)), 1e9);
    for (const Property& property : model->properties) {
      const auto truth = reference.properties.find(property.name);
      if (!property.is_invariant() || truth == reference.properties.end()) continue;
      const bool is_proved = reach.is_always(*property.question.condition, property.question.on_steps,
                                             popcheck::Certainty::Always);
      expect(!is_proved || truth->second.by_configurations,
             "the views of the seeds wrongly prove " + property.name);
      if (truth->second.by_configurations) tally.unlisted.add(is_proved);
    }
  });
}

// Empty if a step has an error.
std::set<Snapshot> seeds_of(const std::shared_ptr<const Model>& model, Fairness fairness, bool symmetry,
                            bool is_eager) {
  Protocol protocol(model, fairness, symmetry);
  Universe universe(protocol);
  std::set<Snapshot> all;
  if (universe.survey()) return all;
  try {
    const Starts seeds = views::Seeds(protocol, universe, effort_of(is_eager)).listed.value();
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      for_each_arrangement(protocol.symmetry(), Symmetry::none(model->agents()), seeds[i],
                           [&](const Configuration& seed) { all.insert(protocol.snapshot(seed)); });
    }
  } catch (const GaveUp& reason) {  // an error in a meeting of agents whose inputs do not go together
    expect(reason.cause() == Cause::NotApplicable, reason.what());
  }
  return all;
}

void compare_sense(const CheckResult& result, const Reference& reference, const std::string& who) {
  for (const PropertyResult& property : result.properties) {
    const Certainty& truth = reference.properties.at(property.name);
    const bool is_so = property.form == Form::NoErrors ? truth.holds : truth.by_configurations;
    expect(!property.by_configurations || (is_so && property.verdict == Verdict::Holds),
           fmt::format("{} wrongly has {} by configurations", who, property.name));
  }
}

bool compare_views(const RandomCase& random, std::uint64_t seed, ViewTally& tally) {
  const auto model = instantiate(load_program_text("random.pop", random.text()), random.setup);
  const bool from_any = random.options.start == Start::Any;
  CheckOptions options = random.options;
  options.symmetry = seed % 5 != 0;
  Reference::Extras extras{.by_configurations = from_any};
  const std::size_t most_states = seed % 101 == 0 ? 70'000 : 1'200;
  try {
    if (from_any) extras.seeds = seeds_of(model, options.fairness, options.symmetry, seed % 2 == 0);
  } catch (const ModelError&) {  // no configuration satisfies 'init'
    return false;
  } catch (const GaveUp&) {
    expect(model->edges.has_value(), "views give up");
  }
  const std::optional<Reference> reference = run_reference(*model, options, most_states, extras);
  if (!reference || reference->covered == 0 || reference->states == 0) return false;
  ++tally.sizes[{model->agents(), options.fairness == Fairness::Cover}];
  if (!extras.seeds.empty()) {
    expect(reference->seeds_cut_every_fair_cycle, "a fair cycle passes no seed");
    tally.narrowed.add(2 * extras.seeds.size() <= reference->covered);
    if (model->convergence == nullptr) compare_closure(model, options, *reference, seed % 2 == 0, tally);
  }

  options.engine = "views";
  options.stabilization_time = false;
  const CheckResult alone = check_on(1, model, options);
  compare_soundly(alone.properties, *reference, "views");
  compare_sense(alone, *reference, "views");
  for (const PropertyResult& property : alone.properties) {
    if (reference->has_errors || property.form == Form::NoErrors ||
        !reference->properties.at(property.name).holds)
      continue;
    const bool is_invariant = model->find_property(property.name)->is_invariant();
    if (!from_any && is_invariant) tally.invariants.add(property.verdict == Verdict::Holds);
    if (from_any && model->convergence == nullptr && property.form != Form::Reachable)
      tally.from_any.add(property.verdict == Verdict::Holds);
  }
  if (!from_any) return true;

  options.engine = "auto";
  options.stabilization_time = random.options.stabilization_time;
  options.attain_bounds = true;
  const CheckResult whole = check_on(seed % 16 == 0 ? 2 : 1, model, options);
  compare_exactly(whole, *reference, "auto");
  compare_sense(whole, *reference, "auto");
  tally.proofs += model->convergence != nullptr ? 1 : 0;
  for (const PropertyResult& property : whole.properties) {
    if (!reference->has_errors && model->convergence == nullptr &&
        reference->properties.at(property.name).by_configurations)
      tally.by_configurations.add(property.by_configurations);
  }
  return true;
}

TEST_CASE("views agree with the reference on random models") {
  ViewTally tally;
  const std::size_t models = for_random_models(
      1500, [&](const RandomCase& random, std::uint64_t seed) { return compare_views(random, seed, tally); },
      random_case_for_views);
  fmt::print("{} models, {} with --legitimate\n", models, tally.proofs);
  for (const auto& [size, count] : tally.sizes)
    fmt::print("{:>7} with {} agents, {} cover times\n", count, size.first,
               size.second ? "under" : "without");
  const auto require = [](const char* what, Share share, std::size_t percent) {
    fmt::print("{}: {} of {}\n", what, share.part, share.whole);
    CHECK(share.part * 100 >= share.whole * percent);
    CHECK(share.whole > 0);
  };
  require("true invariants that views prove from a clean start", tally.invariants, 70);
  require("true properties that views prove from any start", tally.from_any, 70);
  require("true invariants that the views of the seeds prove", tally.unlisted, 70);
  require("true in the paper's sense, and said to be", tally.by_configurations, 90);
  require("the seeds are at most half of all configurations", tally.narrowed, 30);
}

TEST_CASE("views agree with the reference on graphs, and with ordered pairs") {
  ViewTally tally;
  const auto make = [](std::uint64_t seed) {
    RandomCase random = random_case_for_views(seed);
    if (seed % 3 == 0) random.lines.emplace_back("pairs ordered");
    if (seed % 11 == 0) random.lines.emplace_back("graph(base, x) = x.id == 0");
    if (seed % 6 != 0) random = on_a_graph(std::move(random), seed);
    std::erase_if(random.lines, [](const std::string& line) { return line.starts_with("fair action copy"); });
    return random;
  };
  const auto trial = [&](const RandomCase& random, std::uint64_t seed) {
    const auto model = instantiate(load_program_text("random", random.text()), random.setup);
    const Topology topology = topology_of(*model, random.options.fairness);
    return (!topology.has_deadlines() || has_schedule(topology)) && compare_views(random, seed, tally);
  };
  for_random_models(300, trial, make);
  fmt::print("views prove {} of {} true invariants, and {} of {} from any start\n", tally.invariants.part,
             tally.invariants.whole, tally.from_any.part, tally.from_any.whole);
  CHECK(tally.invariants.part * 2 > tally.invariants.whole);
  CHECK(tally.from_any.part * 3 > tally.from_any.whole);
}

}  // namespace
}  // namespace popcheck::testing
