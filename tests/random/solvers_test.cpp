// The stages that ask a solver, against the reference.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "agreement.hpp"
#include "harness.hpp"
#include "state_graph.hpp"
#include "support/budget.hpp"

namespace popcheck::testing {
namespace {

struct SolverTally {
  std::size_t finite = 0, exact = 0, by_sat = 0, times = 0, true_ones = 0, proved = 0;
};

std::optional<Reference> small_reference(const Model& model, const CheckOptions& options) {
  const Topology topology = topology_of(model, options.fairness);
  if (topology.has_deadlines() && !has_schedule(topology)) return std::nullopt;
  std::optional<Reference> reference =
      run_reference(model, options, 2500, {.by_configurations = options.start == Start::Any});
  return reference && reference->covered > 0 ? reference : std::nullopt;
}

// The solver's allowance is for users, and would make one odd model take most of the time.
CheckResult check_briefly(const std::shared_ptr<const Model>& model, CheckOptions options,
                          const char* engine) {
  options.engine = engine;
  Budget budget({.threads = 1, .seconds = 2.0});
  return check(model, options, budget);
}

// Few of the usual random bounds have runs that end, and are not empty.
RandomCase with_short_runs(std::uint64_t seed) {
  RandomCase random = random_case(seed);
  random.lines.insert(
      random.lines.end(),
      {"agent { beat: 0..2 = 0 }",
       fmt::format(
           "rule beating(x, y) {{ if x.beat == y.beat and x.beat < 2 {{ x.beat += 1 }} else {{ {} }} }}",
           seed % 2 == 0 ? "y.beat = x.beat" : "x.beat = 0"),
       "property calm: bounded steps where meeting while all(z | z.beat == 0)",
       "property own(z): at most 2 steps where meets(z) while z.beat == 1",
       "property brief(z): at least 2 steps where meeting while z.beat > 0"});
  return random;
}

bool compare_sat(const RandomCase& random, SolverTally& tally) {
  if (random.options.fairness != Fairness::Cover) return false;
  const auto model = instantiate(load_program_text("random.pop", random.text()), random.setup);
  const std::optional<Reference> reference = small_reference(*model, random.options);
  if (!reference) return false;
  const CheckResult result = check_briefly(model, random.options, "sat");
  compare_soundly(result.properties, *reference, "the SAT solver");
  for (const PropertyResult& property : result.properties) {
    if (!property.bound || reference->has_errors || !reference->properties.at(property.name).figure ||
        random.options.start == Start::Any)
      continue;
    ++tally.finite;
    tally.exact += property.bound->exact() ? 1 : 0;
    tally.by_sat += property.bound->exact() > 1 ? 1 : 0;
  }
  const std::optional<StabilizationTime>& time = result.stabilization;
  if (!time || !time->settled) return true;
  expect(time->counted == reference->stabilization_time, "the SAT solver on the stabilization time");
  expect(!time->counted || time->total == reference->stabilization_total, "the SAT solver on the total time");
  tally.times += time->counted > 0 ? 1 : 0;
  return true;
}

TEST_CASE("the SAT solver agrees with the reference on random models") {
  SolverTally tally;
  const auto make = [](std::uint64_t seed) {
    return seed % 3 == 0 ? with_short_runs(seed) : random_case(seed);
  };
  for_random_models(
      300, [&](const RandomCase& random, std::uint64_t) { return compare_sat(random, tally); }, make);
  fmt::print("{} of {} finite bounds from a clean start are exact, {} of them above 1\n", tally.exact,
             tally.finite, tally.by_sat);
  CHECK(tally.exact * 2 > tally.finite);
  CHECK(tally.by_sat > 0);
}

// Few of the usual random models stabilize, and take time to.
RandomCase with_a_countdown(std::uint64_t seed) {
  RandomCase random = random_case(seed);
  random.lines.insert(random.lines.end(),
                      {"agent { due: 0..1 = 0 }",
                       "rule drain(x, y) { if x.due == 0 or x.v <= y.v { y.due = 0 } else { x.due = 0 } }",
                       "property drained: eventually always all(z | z.due == 0)"});
  random.options.start = Start::Any;
  random.options.stabilization_time = true;
  random.options.properties = {"drained"};
  return random;
}

TEST_CASE("stabilization times agree with the reference on random models") {
  SolverTally tally;
  for_random_models(
      150,
      [&](const RandomCase& random, std::uint64_t seed) {
        const auto model = instantiate(load_program_text("random.pop", random.text()), random.setup);
        const std::optional<Reference> reference = small_reference(*model, random.options);
        if (!reference || reference->has_errors || !reference->stabilization_time) return false;
        CheckOptions options = random.options;
        options.symmetry = seed % 4 != 0;
        compare_exactly(check_on(1, model, options), *reference, "auto");
        compare_sat(random, tally);
        return true;
      },
      with_a_countdown);
  fmt::print("{} times above 0 with the SAT solver first\n", tally.times);
  CHECK(tally.times > 0);
}

bool compare_induction(RandomCase random, std::uint64_t seed, SolverTally& tally) {
  random.options.stabilization_time = false;
  const auto model = instantiate(load_program_text("random.pop", random.text()), random.setup);
  const Property& property = model->properties[seed % model->properties.size()];
  random.options.properties = {property.name};
  const std::optional<Reference> reference = small_reference(*model, random.options);
  if (!reference || reference->states == 0 || model->convergence != nullptr || property.is_bound() ||
      property.needs_witness())
    return false;
  const CheckResult result = check_briefly(model, random.options, "induction");
  compare_soundly(result.properties, *reference, "induction");
  const PropertyResult& found = result.properties.front();
  const Certainty& truth = reference->properties.at(property.name);
  expect(!found.by_configurations || truth.by_configurations || property.is_built_in(),
         "induction is wrong about the paper's sense");
  tally.true_ones += truth.holds && !reference->has_errors ? 1 : 0;
  tally.proved += found.verdict == Verdict::Holds ? 1 : 0;
  return true;
}

TEST_CASE("induction as a stage agrees with the reference on random models") {
  SolverTally tally;
  const auto make = [](std::uint64_t seed) {
    return seed % 2 == 0 ? random_case_for_views(seed) : random_case(seed);
  };
  for_random_models(
      60,
      [&](const RandomCase& random, std::uint64_t seed) { return compare_induction(random, seed, tally); },
      make);
  fmt::print("induction proves {} of {} true properties\n", tally.proved, tally.true_ones);
  CHECK(tally.proved > 0);
}

}  // namespace
}  // namespace popcheck::testing
