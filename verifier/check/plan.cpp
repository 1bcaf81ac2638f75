// A plan tries cheap and sure things first. Each stage takes up only the tasks that the ledger still wants,
// so one that has nothing to do costs nothing; one that is cut short leaves a note, and the next goes on.
#include "check/plan.hpp"

#include "check/stages.hpp"
#include "check/words.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

// With no ages the graph of configurations is exact, and there is little to choose.
void without_ages(Stages& run) {
  run.explore_without_ages();
  run.views();
}

// The envelope is cheap, narrows an arbitrary start, and tells what the exact engine would cost.
void by_envelope(Stages& run) {
  if (run.has_seeds_of_views()) run.envelope_from_seeds();
  std::unique_ptr<Space> envelope = run.wants_envelope() ? run.build_envelope() : nullptr;
  if (run.is_small()) run.small_exact();
  run.consult_envelope(std::move(envelope), Wanted::Unfinished);
  if (!run.knows_its_size()) run.views();
  run.short_search();
  run.large_exact();
  run.solve_bounds(Wanted::Open);
  run.long_search();
}

// On a graph, or with ordered pairs, ages say less to the envelope. Weak fairness may say more.
void on_a_graph(Stages& run) {
  run.has_many_ages() ? run.weak_fairness(kQuickEngine) : run.exact_of_unknown_size(Wanted::All);
  if (run.is_unfinished()) by_envelope(run);
  run.weak_fairness();
}

// Only when every verdict has had its chance.
void close_ranges(Stages& run) {
  run.solve_bounds(Wanted::Unfinished);
  if (!run.is_plain()) run.exact_of_unknown_size(Wanted::Unfinished);
}

void automatic(Stages& run) {
  run.induction_if_huge();
  if (!run.find_starts()) return run.last_resorts();
  if (!run.has_ages()) {
    without_ages(run);
  } else {
    run.is_plain() ? by_envelope(run) : on_a_graph(run);
  }
  run.last_resorts();
  if (run.has_ages()) close_ranges(run);
  run.prove_by_configurations();
}

void exact_alone(Stages& run) {
  if (!run.find_starts()) return;
  run.has_ages() ? run.exact_of_any_size() : run.explore_without_ages();
  run.prove_by_configurations();
}

void envelope_alone(Stages& run) {
  if (!run.find_starts()) return;
  run.has_ages() ? run.envelope_without_search() : run.explore_without_ages();
  if (run.has_ages() && !run.is_plain()) run.weak_fairness();
  run.prove_by_configurations();
}

void sat_alone(Stages& run) {
  if (!run.find_starts()) return;
  if (!run.has_ages()) return run.explore_without_ages();
  run.solve_bounds(Wanted::Unfinished);
  run.weak_fairness();
}

void induction_alone(Stages& run) {
  run.prepare();
  run.induction();
}

void quick(Stages& run) {
  if (!run.find_starts()) return;
  if (!run.has_ages()) return run.explore_without_ages();
  run.consult_envelope(run.build_envelope(), Wanted::Unfinished);
  run.short_search();
  run.large_exact();
}

void refuting(Stages& run) {
  if (!run.find_starts()) return;
  if (!run.has_ages()) {
    run.explore_without_ages();
  } else {
    run.consult_envelope(run.build_envelope(), Wanted::Open);
    run.large_exact();
    run.short_search();
  }
  run.random_run();
}

struct Plan {
  std::string_view name;
  void (*follow)(Stages&);
  Thresholds thresholds;
  std::string_view advice;
  std::string_view limitation;
};

constexpr Thresholds kToTheEnd{.futile_graph = kUnlimited,
                               .view_work = 0,
                               .most_seed_work = 0,
                               .proof_effort = 0,
                               .tries_smaller = false};
constexpr Thresholds kOnlyViews{.large_graph = kUnlimited,
                                .view_work = kUnlimited,
                                .least_seed_work = 1e10,
                                .most_seed_work = 1e10,
                                .most_seeds = 3'000'000,
                                .proof_effort = 0,
                                .tries_smaller = false};
constexpr Thresholds kAboutASecond{.most_cells = 2e7,
                                   .most_nodes = 400'000,
                                   .least_rows = 0,
                                   .most_orbits = 2e8,
                                   .most_seed_work = 0,
                                   .proof_effort = 0,
                                   .tries_smaller = false};

constexpr Thresholds kAFewSeconds{.most_cells = 4e8,
                                  .most_nodes = 400'000,
                                  .least_rows = 0,
                                  .most_listed = 2e8,
                                  .view_work = 0,
                                  .most_seed_work = 2e7,
                                  .proof_effort = 0,
                                  .tries_smaller = false};

constexpr std::array<Plan, 8> kPlans = {
    {{"auto", automatic, {}, "; try fewer agents, smaller cover times, or more --memory"},
     {"exact", exact_alone, kToTheEnd, "; try without '--engine exact'"},
     {"envelope", envelope_alone, kToTheEnd, "; try without '--engine envelope'"},
     {"views", [](Stages& run) { run.views_alone(); }, kOnlyViews, "; try without '--engine views'",
      "views refute nothing, and find no witness"},
     {"sat", sat_alone, kToTheEnd, "; try without '--engine sat'",
      "the SAT solver settles only bounds on runs that soon end"},
     {"induction",
      induction_alone,
      {.proof_effort = 1},
      "; try without '--engine induction'",
      "induction refutes nothing, and takes no bound, witness, --graph, stamp, id or oracle"},
     {kQuickEngine, quick, kAboutASecond, ""},
     {kRefutingEngine, refuting, kAFewSeconds, ""}}};

}  // namespace

std::vector<std::string> engine_names() {
  std::vector<std::string> names;
  for (const Plan& plan : kPlans) names.emplace_back(plan.name);
  for (const char* own : {kQuickEngine, kRefutingEngine}) std::erase(names, own);
  return names;
}

std::string_view follow_plan(Case& one) {
  const auto* plan = std::ranges::find(kPlans, one.options.engine, &Plan::name);
  POPCHECK_ASSERT(plan != kPlans.end());
  Stages stages(one, plan->thresholds);
  limits::attempt([&] { plan->follow(stages); });  // time can run out in any stage, which has then said so
  stages.mark_implied();
  stages.advise_on_ranges();
  if (plan->limitation.empty()) return stages.has_ages() && one.starts ? plan->advice : "";
  one.ledger.note(std::string(plan->limitation));
  return plan->advice;
}

}  // namespace popcheck
