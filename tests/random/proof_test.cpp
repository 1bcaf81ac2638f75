// Proofs for every population, against checks of single ones.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "analyses/proving/populations.hpp"
#include "check/plan.hpp"
#include "engines/induction/outlines.hpp"
#include "engines/induction/search.hpp"
#include "harness.hpp"
#include "kernel/proof/checker.hpp"
#include "reference.hpp"
#include "sized_models.hpp"
#include "support/budget.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "system/protocol/starts.hpp"

namespace popcheck::testing {
namespace {

struct ProofTally {
  std::size_t proved = 0, refuted = 0, open = 0, large = 0, large_refuted = 0, by_reference = 0, carried = 0,
              rejected = 0;
};

// Those of the theorem. The last is the case's own large one, if it has that.
std::vector<std::shared_ptr<const Model>> models_of(const proof::Theorem& theorem, const RandomCase& random) {
  using Covers = std::vector<std::vector<int>>;
  const Covers covers{{1, 1}, {2, 5}, {3, 3, 3}, {4, 4, 4}, {3, 7, 7}, {7, 3, 7}, {6, 6, 6, 6}, {5, 9, 9, 9}};
  const int edges = theorem.program->declares_edges() ? 2 : 1;
  std::vector<Setup> setups;
  for (const std::vector<int>& cover : theorem.fairness == Fairness::Cover ? covers : Covers()) {
    if (edges == 1 || cover.size() < 4) setups.push_back({static_cast<int>(cover.size()), cover});
  }
  for (int agents = 2; theorem.fairness != Fairness::Cover && agents <= 5; ++agents)
    setups.push_back({agents});
  if (random.setup.agents > 0) setups.push_back(random.setup);
  std::vector<std::shared_ptr<const Model>> models;
  for (Setup& setup : setups) {
    const bool is_equal =
        setup.cover.empty() || std::ranges::min(setup.cover) == std::ranges::max(setup.cover);
    if ((!theorem.where.empty() && setup.agents < theorem.where[5] - '0') ||
        (theorem.where.ends_with("cv_max") && !is_equal))
      continue;
    for (int& time : setup.cover) time *= edges;
    setup.parameters = theorem.parameters;
    models.push_back(instantiate(theorem.program, setup));
  }
  return models;
}

// The place of the first in which it fails. One with no start says nothing, nor does a large one that is out
// of reach.
std::optional<std::size_t> first_failing(const std::vector<std::shared_ptr<const Model>>& models,
                                         CheckOptions options) {
  options.engine = kRefutingEngine;
  options.where.reset();
  for (std::size_t i = 0; i < models.size(); ++i) try {
      const Setup& setup = models[i]->setup;
      const bool is_large = setup.agents > 5 || (!setup.cover.empty() && setup.cover[0] >= 500);
      Budget budget({.threads = 1, .seconds = is_large ? std::optional(1.0) : std::nullopt});
      if (check(models[i], options, budget).verdict() == Verdict::Violated) return i;
    } catch (const NoStart&) {
    }
  return std::nullopt;
}

bool is_accepted(const proof::Certificate& certificate) try {
  return !limits::attempt([&] { proof::check_certificate(certificate); });
} catch (const proof::Flaw&) {
  return false;
}

bool compare_proof(const RandomCase& random, std::uint64_t seed, ProofTally& tally) {
  constexpr double kEffort = 0.004;
  proof::Theorem theorem{.program = load_program_text("random", join(random.lines, "\n")),
                         .where = random.options.where.value_or(""),
                         .fairness = random.options.fairness,
                         .start = random.options.start,
                         .property = "p"};
  if (theorem.program->may_read_ids && !theorem.program->has(Program::Kind::Graph)) return false;
  const auto models = models_of(theorem, random);
  // To refute takes seconds with 50 agents, so those are checked only against a proof.
  const bool has_crowd = models.back()->agents() >= 50;
  const std::optional<std::size_t> failing =
      first_failing({models.begin(), models.end() - (has_crowd ? 1 : 0)}, random.options);
  // `prove` itself would end at the least population. A certificate with no lemmas still tries the checker.
  proof::Searched found;
  if (failing == 0 && seed % 8 != 0) {
    expect(!is_accepted({theorem}), "it fails, but needs no lemma");
  } else if (const auto obstacle = limits::attempt([&] {
               found = proof::find_certificate(proof::bare_outline(theorem),
                                               theorem.fairness == Fairness::Cover, kEffort);
             })) {
    if (obstacle->cause() == Cause::NotApplicable) return false;
  }
  const bool is_proved =
      found.certificate && !limits::attempt([&] { proof::check_certificate(*found.certificate); });
  if (failing)
    expect(!is_proved, "it is proved, but fails with " + describe_population(models[*failing]->setup));
  ++(is_proved ? tally.proved : (failing ? tally.refuted : tally.open));
  tally.large += random.setup.agents > 0 ? 1 : 0;
  tally.large_refuted += random.setup.agents > 0 && failing == models.size() - 1 ? 1 : 0;
  if (!is_proved) return true;
  expect(!has_crowd || !first_failing({models.back()}, random.options), "it is proved, but fails in a crowd");
  if (const std::optional<Reference> naive =
          models[0]->inits.empty() ? run_reference(*models[0], random.options, 1000) : std::nullopt) {
    expect(!naive->has_errors && naive->properties.at("p").holds, "it is proved, but fails in the reference");
    ++tally.by_reference;
  }

  // The search is led by real executions, which may cover for the checker. Another model's certificate has no
  // such help.
  if (found.certificate->lemmas.empty()) return true;
  found.certificate->theorem.parameters = theorem.parameters = {{"bias", "1"}};
  const bool carries_over = is_accepted(*found.certificate);
  ++(carries_over ? tally.carried : tally.rejected);
  expect(!carries_over || !first_failing(models_of(theorem, random), random.options),
         "with bias=1 its certificate is accepted, but it fails");
  return true;
}

}  // namespace

TEST_CASE("proofs: nothing is proved that fails in some population") {
  ProofTally tally;
  const std::size_t models = for_random_models(
      100, [&](const RandomCase& random, std::uint64_t seed) { return compare_proof(random, seed, tally); },
      random_case_for_proofs);
  MESSAGE(fmt::format(
      "of {} models, {} are proved, {} refuted, and {} neither; {} have a large size, and {} fail only "
      "there; the reference agrees on {}; "
      "with another param, {} certificates are accepted and {} rejected",
      models, tally.proved, tally.refuted, tally.open, tally.large, tally.large_refuted, tally.by_reference,
      tally.carried, tally.rejected));
  CHECK(tally.proved > 2 * tally.open);
  CHECK(tally.refuted > models / 10);
}

TEST_CASE("proofs: nothing is proved that fails on a graph") {
  ProofTally tally;
  const auto make = [](std::uint64_t seed) {
    constexpr std::array kGraphs = {"graph(x, y) = x.id + 1 == y.id", "graph(x, y) = x.id == 0"};
    RandomCase random = random_case_for_proofs(seed);
    const bool has_base = random.text().find("\nbase {") != std::string::npos;
    random.lines.emplace_back(has_base && seed % 3 == 0 ? "graph(base, x) = x.id == 0" : kGraphs[seed % 2]);
    return random;
  };
  const auto trial = [&](const RandomCase& random, std::uint64_t seed) {
    return random.setup.agents == 0 && compare_proof(random, seed, tally);
  };
  const std::size_t models = for_random_models(30, trial, make);
  MESSAGE(fmt::format("of {} models, {} are proved and {} refuted", models, tally.proved, tally.refuted));
  CHECK(tally.proved > models / 10);
  CHECK(tally.refuted > models / 10);
}

}  // namespace popcheck::testing
