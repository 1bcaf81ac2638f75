// A plan is a list of stages, and --engine picks one. A stage takes up the tasks that those before it have
// left.
//
// Every choice here rests on counts, never on the clock or on free memory, so a command always takes the same
// way. A stage that runs into a limit leaves a note, and the next one goes on.
#include "decide/stages.hpp"

#include <fmt/format.h>

#include "decide/legitimacy.hpp"
#include "decide/request.hpp"
#include "decide/sampling.hpp"
#include "decide/simulate.hpp"
#include "decide/words.hpp"
#include "envelope/envelope.hpp"
#include "exact/exact.hpp"
#include "packed/scan.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "views/invariants.hpp"
#include "views/seeds.hpp"

namespace popcheck {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// The exact engine's work is counted in cells of its matrix, and that of the others in configurations.
struct Thresholds {
  double column_cells = 500;          // a column's own upkeep takes as long as so many cells
  double least_columns = 1000;        // building a row of the automaton takes as long as so many
  double small_cells = 4e8;           // under a second: worth it for counts, tight bounds and shortest traces
  double most_cells = 4e10;           // 5 GB for each set of states
  double rows_set_apart = 8;          // setting a property's agents apart multiplies the rows by up to this
  std::size_t large_graph = 400'000;  // from here on a limit may come first, so a search has a go
  std::size_t futile_graph = 1'600'000;  // not worth finishing for no_errors alone
  double most_nodes = kUnlimited;        // of any graph

  double least_rows = 1000;          // so few cost little more than the columns alone, however many those are
  double most_orbits = kUnlimited;   // of all configurations, from any start
  std::size_t scan_class = 10;       // agents: a larger class is better counted than sorted
  std::size_t near_search = 25'000;  // breadth first, which finds what lies a few steps from the start
  std::size_t early_search = 50'000;    // a tenth of what the large graph has cost by then
  std::size_t short_search = 150'000;   // finds nearly all that a search ever does
  std::size_t long_search = 4'000'000;  // some seconds, as a last resort
  std::uint64_t random_steps = 5000;    // a trace that can still be read

  // Views count their work in steps of one view, which take some 20 ns.
  double view_work = 3e9;
  std::size_t views_first = 100'000;  // nodes of an envelope from which views may make it needless
  int views_first_agents = 6;         // with fewer, the exact engine may yet give counts
  double least_seed_work = 2e6;       // beyond that, one step for each orbit of configurations
  double most_seed_work = 5e8;        // 0 for no views from any start
  std::size_t most_seeds = 300'000;
  std::size_t many_seeds = 200;  // with more, a search from some random configurations comes first
  bool needs_views = false;      // there is no other way to seeds
};

// About a second in all.
constexpr Thresholds kQuick{
    .most_cells = 2e7, .most_nodes = 400'000, .least_rows = 0, .most_orbits = 2e8, .most_seed_work = 0};

// What stages leave for later ones.
struct Work : Thresholds {
  Case& one;
  std::vector<Pair> period;  // that keeps the cover times
  std::optional<Sampler> sampler;
  std::unique_ptr<Space> envelope;
  std::optional<double> columns;  // that the exact engine would need, as the envelope tells
  bool may_search = true;
  bool may_use_views = false;   // for invariants
  std::size_t seeds_tried = 0;  // how many there were when the envelope last started from them at zero ages

  bool has_ages() const { return one.protocol.has_ages(); }
  bool needs_no_edges() const {
    return !has_ages() && !one.from_any() &&
           std::ranges::all_of(one.ledger.tasks(), can_scan, &Task::property) &&
           std::ranges::all_of(one.protocol.symmetry().classes(),
                               [&](const auto& members) { return members.size() <= scan_class; });
  }
  bool is_small() const { return columns && rows_for(small_cells) > 0; }
  bool any_task(FunctionRef<bool(const Task&)> test) const {
    return std::ranges::any_of(one.ledger.tasks(), test);
  }
  bool is_open_to_views(const Task& task) const {
    return one.ledger.wants(task, Wanted::Open) &&
           (task.property->is_invariant() || task.property->is_built_in());
  }
  bool wants_seeds() const {
    return one.from_any() && any_task([&](const Task& task) { return wants_proof_from_seeds(one, task); });
  }
  bool is_open() const { return has_ages() && one.ledger.any(Wanted::Open); }
  // With no envelope, the graph is known to be large.
  bool is_worth_more() const { return has_ages() && (columns || !one.ledger.all_violated()); }
  double rows_for(double cells) const {
    return cells / std::max(columns.value_or(0), least_columns) - column_cells;
  }
};

// Before an exploration that is turning out long, a short search: it may settle what a limit would leave
// open.
void search_early(Work& work) {
  Case& one = work.one;
  if (!std::exchange(work.may_search, false)) return;
  if (work.sampler) {
    work.sampler->run(*one.starts, work.early_search, Wanted::Open);
  } else if (!one.from_any() && !work.needs_no_edges()) {
    Envelope near(one.protocol, one.protocol.symmetry(), {.near = work.near_search});
    near.explore(*one.starts, nullptr);
    for (Task& task : one.ledger.tasks()) {
      const auto is_alone = [&](int agent) { return near.symmetry().is_alone(agent); };
      if (one.ledger.wants(task, Wanted::Open) && std::ranges::all_of(task.agents, is_alone))
        one.ledger.consult(task, near);
    }
  }
  if (!one.from_any() && one.ledger.any(Wanted::Open)) refute_by_run(one, work.random_steps);
  limits::begin_phase("exploring");
}

void watch(Work& work, std::size_t nodes, bool is_large) {
  if (static_cast<double>(nodes) > work.most_nodes) throw GaveUp(Cause::NotWorthIt, "it is large");
  if (is_large || nodes >= work.large_graph) search_early(work);
}

void prove_by_views(Work& work) {
  constexpr Method kByViews{.engine = "views", .how = "by views of two agents"};
  Case& one = work.one;
  work.may_use_views = false;
  views::Reach reach(one.protocol, *one.starts, work.view_work);
  one.result.views = reach.views();
  one.saw_every_step = true;
  one.ledger.decide(one.ledger.no_errors(), {.holds = true, .method = kByViews, .is_final = false});
  for (Task& task : one.ledger.tasks()) {
    const Property& property = *task.property;
    const bool on_steps = property.form == Form::EveryStep;
    if (!work.is_open_to_views(task) || !reach.is_always(*property.for_all, on_steps, Truth::Always))
      continue;
    task.unmet = unmet_premises(property, [&](const Premise& premise) {
      return !reach.is_always(*premise.met, on_steps, Truth::Never);
    });
    one.ledger.decide(task, {.holds = true, .method = kByViews, .is_final = false});
  }
  one.ledger.note("views prove only invariants that cannot fail without failing on one or two agents");
}

// Early if they may settle everything, and else when a limit draws near.
void try_views(Work& work, std::size_t nodes) {
  Case& one = work.one;
  if (!work.may_use_views || !work.has_ages() || nodes < work.views_first ||
      one.protocol.agents() < work.views_first_agents)
    return;
  const bool needs_more = work.any_task([&](const Task& task) {
    return one.ledger.wants(task, Wanted::Unfinished) && !work.is_open_to_views(task);
  });
  if (needs_more && nodes < work.futile_graph) return;
  limits::attempt([&] { prove_by_views(work); });
  if (!one.ledger.any(Wanted::Unfinished)) throw GaveUp(Cause::NotWorthIt, "nothing is left to decide");
  limits::begin_phase("exploring");
}

void watch_graph(Work& work, std::size_t nodes) {
  try_views(work, nodes);
  watch(work, nodes, false);
  if (nodes > work.futile_graph && work.one.ledger.all_violated())
    throw GaveUp(Cause::NotWorthIt, "it is large, and every property that was asked for is already violated");
}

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

// Asks what holds from the seeds at zero ages, with no narrowing to the core.
void prove_from_seeds(Work& work, FunctionRef<std::unique_ptr<Space>(const Symmetry&)> build, Method method) {
  Case& one = work.one;
  const auto make = [&](const Symmetry& symmetry) {
    std::unique_ptr<Space> space = build(symmetry);
    space->explore(*one.starts, [&](std::size_t nodes) { watch_graph(work, nodes); });
    if (work.has_ages() && !work.columns)
      work.columns = space->count(space->reached()).configurations.approximate();
    return space;
  };
  one.saw_every_step = true;
  one.ask(
      make(one.protocol.symmetry()), make,
      [&](const Task& task) { return wants_proof_from_seeds(one, task); },
      [&](Task& task, Space& space) { one.ledger.prove(task, space, method); });
}

void run_from_seeds(Work& work) {
  work.seeds_tried = work.one.starts->size();
  prove_from_seeds(
      work, [&](const Symmetry& symmetry) { return std::make_unique<Envelope>(work.one.protocol, symmetry); },
      {.engine = "views", .how = "by views, and the envelope from their seeds"});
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
          return work.has_ages() && (!work.seeds_tried || (work.columns && (may_help || work.is_small())));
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

constexpr Stage kEnvelope{
    .name = "the envelope",
    .applies = [](const Work& work) { return work.envelope != nullptr; },
    .run = [](Work& work) { consult_envelope(work, std::move(work.envelope), Wanted::Unfinished); }};

constexpr Stage kEnvelopeAlone{.applies = [](const Work& work) { return work.has_ages(); },
                               .run =
                                   [](Work& work) {
                                     work.may_search = false;
                                     consult_envelope(work, envelope(work, work.one.protocol.symmetry()),
                                                      Wanted::All);
                                   }};

constexpr Stage kShortSearch{
    .applies = [](const Work& work) { return work.is_worth_more(); },
    .run = [](Work& work) { work.sampler->run(*work.one.starts, work.short_search, Wanted::Unfinished); }};

constexpr Stage kExact{.applies = [](const Work& work) { return work.is_worth_more() && work.is_open(); },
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
          if (work.one.from_any()) {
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

// What is settled only for states gets another chance with the seeds that the core has left. An extra too.
constexpr Stage kByConfigurations{
    .applies = [](const Work& work) { return work.one.from_any() || work.one.from_legitimate(); },
    .run =
        [](Work& work) {
          Case& one = work.one;
          const auto is_wanted = [&] {
            return one.from_any() && (work.columns || one.result.configurations) &&
                   work.any_task(
                       [&](const Task& task) { return task.decision && wants_proof_from_seeds(one, task); });
          };
          const auto exact = [&](const Symmetry& symmetry) {
            return std::make_unique<Exact>(one.protocol, symmetry,
                                           work.rows_for(work.small_cells) * work.rows_set_apart);
          };
          work.may_search = false;
          limits::attempt([&] {
            mark_reachable(one, work.period);
            if (is_wanted() && work.seeds_tried != one.starts->size()) run_from_seeds(work);
            if (is_wanted() && work.is_small()) prove_from_seeds(work, exact, kExactly);
          });
        }};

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
       .stages = {kScan, kConfigurations, kFromSeeds, kBuildEnvelope, kSmallExact, kEnvelope, kViews,
                  kShortSearch, kExact, kLongSearch, kByConfigurations},
       .advice = "; try fewer agents, smaller cover times, or more --memory"},
      {.name = "exact",
       .stages = {kScan, kConfigurations, kExactAlone, kByConfigurations},
       .thresholds = kToTheEnd,
       .advice = "; try without '--engine exact'"},
      {.name = "envelope",
       .stages = {kScan, kConfigurations, kEnvelopeAlone, kByConfigurations},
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

void search_at_random(Work& work, Universe& universe) {
  constexpr int kDraws = 12;
  Random random(0);
  Starts drawn(work.one.protocol.agents());
  for (int i = 0; i < kDraws; ++i) drawn.add(universe.draw(random));
  work.sampler->run(drawn, work.short_search, Wanted::Open);
}

void find_seeds(Work& work) {
  Case& one = work.one;
  Universe universe(one.protocol);
  if (!one.survey(universe)) return;
  const double orbits = one.result.covered->approximate() / one.protocol.symmetry().order();
  const auto by_views = [&] {
    one.starts = views::find_seeds(one.protocol, universe, work.most_seeds,
                                   std::clamp(orbits, work.least_seed_work, work.most_seed_work));
    one.result.seeds = one.starts->size();
  };
  if (work.needs_views) return by_views();
  if (work.most_seed_work > 0) limits::attempt(by_views);
  // The seeds that are left may be more than the memory holds.
  if (work.most_seed_work > 0 && work.sampler && orbits > work.most_seed_work &&
      one.result.seeds.value_or(work.most_seeds) > work.many_seeds) {
    search_at_random(work, universe);
    if (one.ledger.all_violated()) return;
  }
  if (!one.starts) one.starts = universe.seeds();
}

// What every stage needs.
void prepare(Work& work) {
  Case& one = work.one;
  if (work.has_ages()) {
    work.period = require_acceptable(one.protocol.topology());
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
  if (!work.needs_views) return work.has_ages() && !unprepared && one.starts ? plan->advice : "";
  one.ledger.note("views refute nothing, and find no witness");
  return plan->advice;
}

}  // namespace popcheck
