// A plan is a list of stages, and --engine picks one. A stage takes up the tasks that those before it have
// left.
//
// Every choice here rests on counts, never on the clock or on free memory, so a command always takes the same
// way. A stage that runs into a limit leaves a note, and the next one goes on.
#include "decide/stages.hpp"

#include <fmt/format.h>

#include "decide/request.hpp"
#include "decide/words.hpp"
#include "decide/work.hpp"
#include "envelope/envelope.hpp"
#include "exact/exact.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

// About a second in all.
constexpr Thresholds kQuick{
    .most_cells = 2e7, .most_nodes = 400'000, .least_rows = 0, .most_orbits = 2e8, .most_seed_work = 0};

std::unique_ptr<Space> envelope(Work& work, const Symmetry& symmetry) {
  Case& one = work.one;
  const bool asks_of_steps = std::ranges::any_of(
      one.ledger.tasks(), [](const Task& task) { return task.property->step != nullptr; });
  auto space =
      one.explored(std::make_unique<Envelope>(one.protocol, symmetry,
                                              Envelope::Settings{.keeps_idle_meetings = asks_of_steps}),
                   [&](std::size_t nodes) { watch_graph(work, nodes); });
  if (work.has_ages() && !one.result.envelope_nodes)
    one.result.envelope_nodes = space->reached().nodes.count();
  return space;
}

void consult_envelope(Work& work, std::unique_ptr<Space> first, Wanted wanted) {
  work.one.consult(
      std::move(first), [&](const Symmetry& symmetry) { return envelope(work, symmetry); }, wanted);
}

void consult_exact(Work& work, Wanted wanted, double most_rows, double most_rows_set_apart) {
  const auto make = [&](const Symmetry& symmetry) {
    auto space =
        std::make_unique<Exact>(work.one.protocol, symmetry, std::exchange(most_rows, most_rows_set_apart));

    const auto rows = static_cast<double>(space->rows());
    return work.one.explored(std::move(space), [&](std::size_t nodes) {
      watch(work, nodes, static_cast<double>(nodes) * rows > work.most_cells / 10);
    });
  };
  work.one.consult(make(work.one.protocol.symmetry()), make, wanted);
}

struct Stage {
  std::string_view name;  // for the note that it leaves if it is cut short, where the reason does not say
  bool (*applies)(const Work&);
  void (*run)(Work&);
};

void run_scan(Work& work) {
  Case& one = work.one;
  Ledger& ledger = one.ledger;
  std::vector<const Property*> properties;
  for (const Task& task : ledger.tasks()) properties.push_back(task.property);
  const auto decide = [&](std::size_t i, bool found, std::shared_ptr<const Evidence> evidence) {
    const bool holds = found == (properties[i]->form == Form::Reachable);
    ledger.decide(ledger.tasks()[i], {.holds = holds, .method = kExactly, .is_final = true},
                  std::move(evidence));
  };
  const Scanned scanned = scan(
      one.protocol, *one.starts, properties, [&](std::size_t nodes) { watch_graph(work, nodes); },
      [&](std::size_t i, Trace trace) { decide(i, true, ledger.accept(std::move(trace))); });
  one.saw_every_step = true;
  one.record(scanned.counts);
  for (std::size_t i = 0; i < properties.size(); ++i) {
    if (!ledger.wants(ledger.tasks()[i], Wanted::All)) continue;
    decide(i, false, nullptr);
    ledger.tasks()[i].unmet = scanned.unmet[i];
  }
}

constexpr Stage kScan{.applies = [](const Work& work) { return work.needs_no_edges(); }, .run = run_scan};

// With no ages, the graph of configurations is exact.
constexpr Stage kConfigurations{
    .applies = [](const Work& work) { return !work.has_ages() && !work.needs_no_edges(); },
    .run =
        [](Work& work) {
          consult_envelope(work, envelope(work, work.one.protocol.symmetry()), Wanted::All);
        }};

constexpr Stage kViews{
    .applies =
        [](const Work& work) {
          return work.may_use_views && !work.columns &&
                 work.any_task([&](const Task& task) { return work.is_open_to_views(task); });
        },
    .run = prove_by_views};

constexpr Stage kFromSeeds{.name = "the envelope",
                           .applies =
                               [](const Work& work) {
                                 return work.one.result.seeds && (work.has_ages() || work.needs_views) &&
                                        work.wants_seeds();
                               },
                           .run = run_from_seeds};

// It is cheap, narrows an arbitrary start, and tells what the exact engine would cost.
constexpr Stage kBuildEnvelope{
    .name = "the envelope",
    .applies =
        [](const Work& work) {
          const bool may_help = work.any_task([&](const Task& task) {
            return work.one.ledger.wants(task, Wanted::Open) && task.property->form != Form::Reachable;
          });
          return work.has_envelope() &&
                 (!work.seeds_tried || (work.columns && (may_help || work.is_small())));
        },
    .run =
        [](Work& work) {
          auto space = envelope(work, work.one.protocol.symmetry());
          work.columns = space->count(space->reached()).configurations.approximate();
          work.envelope = std::move(space);
        }};

// An extra, so it leaves no note.
constexpr Stage kSmallExact{
    .applies = [](const Work& work) { return work.is_small(); },
    .run =
        [](Work& work) {
          const double rows = work.rows_for(work.small_cells);
          limits::attempt([&] { consult_exact(work, Wanted::All, rows, rows * work.rows_set_apart); });
        }};

// With no envelope to tell what it would cost.
constexpr Stage kExactFirst{
    .applies = [](const Work& work) { return work.has_ages() && !work.has_envelope(); },
    .run =
        [](Work& work) {
          const double rows = work.rows_for(work.most_cells);
          consult_exact(work, Wanted::All, rows, rows);
        }};

constexpr Stage kEnvelope{
    .name = "the envelope",
    .applies = [](const Work& work) { return work.envelope != nullptr; },
    .run = [](Work& work) { consult_envelope(work, std::move(work.envelope), Wanted::Unfinished); }};

constexpr Stage kEnvelopeAlone{.applies = [](const Work& work) { return work.has_ages(); },
                               .run =
                                   [](Work& work) {
                                     work.may_search = false;
                                     auto space = envelope(work, work.one.protocol.symmetry());
                                     work.likely_columns =
                                         space->count(space->reached()).configurations.approximate();
                                     consult_envelope(work, std::move(space), Wanted::All);
                                   }};

constexpr Stage kShortSearch{
    .applies = [](const Work& work) { return work.is_worth_more(); },
    .run = [](Work& work) { work.sampler->run(*work.one.starts, work.short_search, Wanted::Unfinished); }};

constexpr Stage kExact{
    .applies = [](const Work& work) { return work.has_envelope() && work.is_worth_more() && work.is_open(); },
    .run =
        [](Work& work) {
          const double rows = std::max(work.rows_for(work.most_cells), work.least_rows);
          consult_exact(work, Wanted::Open, rows, rows);
        }};

constexpr Stage kExactAlone{
    .applies = [](const Work& work) { return work.has_ages(); },
    .run =
        [](Work& work) {
          Protocol& protocol = work.one.protocol;
          if (work.one.from_any() && work.has_envelope()) {
            AgeAutomaton::check_size(protocol.topology(), protocol.symmetry(), AgeAutomaton::kMaxRows);
            envelope(work, protocol.symmetry());  // narrows the starts
          }
          consult_exact(work, Wanted::All, AgeAutomaton::kMaxRows, AgeAutomaton::kMaxRows);
        }};

constexpr Stage kLongSearch{
    .applies = [](const Work& work) { return work.is_worth_more() && work.is_open(); },
    .run =
        [](Work& work) {
          work.sampler->run(*work.one.starts, work.long_search, Wanted::Open);
          if (work.sampler->tried() == 0) return;
          work.one.ledger.note(fmt::format("a search along {} found nothing",
                                           counted(work.sampler->tried(), "periodic schedule")));
        }};

// Every execution that keeps the cover times is weakly fair, so what holds of all those holds here too.
void run_without_ages(Work& work) {
  constexpr Method kWeakly{.engine = "envelope",
                           .how = "even under weak fairness, which allows more schedules"};
  Ledger& ledger = work.one.ledger;
  std::vector<const Property*> open;
  for (const Task& task : ledger.tasks()) {
    const Property* property = task.property;
    const bool may_help =
        ledger.wants(task, Wanted::Open) && !property->is_bound() && property->form != Form::Reachable;
    if ((may_help || property->is_built_in()) && std::ranges::count(open, property) == 0)
      open.push_back(property);
  }
  if (open.size() == 1 && ledger.no_errors().decision) return;
  Case weak(work.one.protocol.shared_model(), {.fairness = Fairness::Weak, .symmetry = false}, open);
  run_stages(weak);
  if (weak.ledger.no_errors().verdict() != Verdict::Holds) return;
  for (Task& task : ledger.tasks()) {
    for (const Task& same : weak.ledger.tasks()) {
      if (same.property != task.property || same.arguments != task.arguments) continue;
      if (same.verdict() != Verdict::Holds || !ledger.wants(task, Wanted::Open)) continue;
      ledger.decide(task, {.holds = true, .method = kWeakly});
      task.vacuous = same.vacuous;
      task.unmet = same.unmet;
    }
  }
}

// In place of the envelope, where there is none.
constexpr Stage kWithoutAges{.applies =
                                 [](const Work& work) {
                                   return work.is_open() && !work.has_envelope() && !work.one.from_any() &&
                                          !work.one.from_legitimate();
                                 },
                             .run = run_without_ages};

// An extra too.
constexpr Stage kByConfigurations{
    .applies = [](const Work& work) { return work.one.from_any() || work.one.from_legitimate(); },
    .run = strengthen};

struct Plan {
  std::string name;
  std::vector<Stage> stages;
  Thresholds thresholds;
  std::string_view advice;
};

const std::vector<Plan>& plans() {
  constexpr Thresholds kToTheEnd{.futile_graph = ~std::size_t{0}, .view_work = 0, .most_seed_work = 0};
  constexpr Thresholds kViewsAlone{.view_work = kUnlimited,
                                   .least_seed_work = 1e10,
                                   .most_seed_work = 1e10,
                                   .most_seeds = 3'000'000,
                                   .needs_views = true};
  static const std::vector<Plan> kPlans = {
      {.name = "auto",
       .stages = {kScan, kConfigurations, kFromSeeds, kBuildEnvelope, kSmallExact, kExactFirst, kEnvelope,
                  kViews, kShortSearch, kExact, kLongSearch, kWithoutAges, kByConfigurations},
       .advice = "; try fewer agents, smaller cover times, or more --memory"},
      {.name = "exact",
       .stages = {kScan, kConfigurations, kExactAlone, kByConfigurations},
       .thresholds = kToTheEnd,
       .advice = "; try without '--engine exact'"},
      {.name = "envelope",
       .stages = {kScan, kConfigurations, kEnvelopeAlone, kWithoutAges, kByConfigurations},
       .thresholds = kToTheEnd,
       .advice = "; try without '--engine envelope'"},
      {.name = "views",
       .stages = {kViews, kFromSeeds},
       .thresholds = kViewsAlone,
       .advice = "; try without '--engine views'"},
      {.name = kQuickEngine,
       .stages = {kScan, kConfigurations, kBuildEnvelope, kEnvelope, kShortSearch, kExact},
       .thresholds = kQuick}};
  return kPlans;
}

// What every stage needs.
void prepare(Work& work) {
  Case& one = work.one;
  if (work.has_ages()) {
    work.period = require_acceptable(one.protocol);
    work.sampler.emplace(one.protocol, one.ledger, one.options.start, work.period);
  }
  work.may_search = !work.needs_views;
  work.may_use_views = !one.from_any() && work.view_work > 0;
  if (work.most_orbits < kUnlimited &&
      Universe(one.protocol).size().approximate() > work.most_orbits * one.protocol.symmetry().order())
    throw GaveUp(Cause::NotWorthIt, "there are many configurations");
  if (one.from_any()) {
    find_seeds(work);
  } else {
    one.starts = one.first_configurations();
  }
  if (one.starts) require_countable(one.protocol.agents());
}

}  // namespace

std::vector<std::string> engine_names() {
  std::vector<std::string> names;
  for (const Plan& plan : plans()) names.push_back(plan.name);
  std::erase(names, kQuickEngine);
  return names;
}

std::string_view run_stages(Case& one) {
  const auto plan = std::ranges::find(plans(), one.options.engine, &Plan::name);
  POPCHECK_ASSERT(plan != plans().end());
  Work work{plan->thresholds, one};
  const std::optional<GaveUp> unprepared = limits::attempt([&] { prepare(work); });
  if (unprepared) one.ledger.note(unprepared->what());
  for (const Stage& stage : plan->stages) {
    if (unprepared || !one.starts || !stage.applies(work)) continue;
    const std::optional<GaveUp> obstacle = limits::attempt([&] { stage.run(work); });
    if (!obstacle) continue;
    one.ledger.note(stage.name.empty() ? obstacle->what()
                                       : fmt::format("{} was cut short: {}", stage.name, obstacle->what()));
    if (obstacle->cause() == Cause::Time || obstacle->cause() == Cause::Interrupt) break;
  }
  mark_implied(one);
  advise_on_ranges(work);
  if (!work.needs_views) return work.has_ages() && !unprepared && one.starts ? plan->advice : "";
  one.ledger.note("views refute nothing, and find no witness");
  return plan->advice;
}

}  // namespace popcheck
