// A plan is a list of stages, and --engine picks one. A stage takes up the tasks that those before it have
// left.
//
// Every choice here rests on counts, never on the clock or on free memory, so a command always takes the same
// way. A stage that runs into a limit leaves a note, and the next one goes on.
#include "decide/stages.hpp"

#include <fmt/format.h>

#include "decide/request.hpp"
#include "decide/sampling.hpp"
#include "decide/simulate.hpp"
#include "decide/words.hpp"
#include "envelope/envelope.hpp"
#include "exact/exact.hpp"
#include "packed/scan.hpp"
#include "protocol/universe.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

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
};

// About a second in all.
constexpr Thresholds kQuick{.most_cells = 2e7, .most_nodes = 400'000, .least_rows = 0, .most_orbits = 2e8};

// What stages leave for later ones.
struct Work : Thresholds {
  Case& one;
  std::optional<Sampler> sampler;
  std::unique_ptr<Space> envelope;
  std::optional<double> columns;  // that the exact engine would need, as the envelope tells
  bool may_search = true;

  bool has_ages() const { return one.protocol.has_ages(); }
  bool needs_no_edges() const {
    return !has_ages() && !one.from_any() &&
           std::ranges::all_of(one.ledger.tasks(), can_scan, &Task::property) &&
           std::ranges::all_of(one.protocol.symmetry().classes(),
                               [&](const auto& members) { return members.size() <= scan_class; });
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

void watch_graph(Work& work, std::size_t nodes) {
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

// It is cheap, narrows an arbitrary start, and tells what the exact engine would cost.
constexpr Stage kBuildEnvelope{.name = "the envelope",
                               .applies = [](const Work& work) { return work.has_ages(); },
                               .run =
                                   [](Work& work) {
                                     auto space = envelope(work, work.one.protocol.symmetry());
                                     work.columns =
                                         space->count(space->reached()).configurations.approximate();
                                     work.envelope = std::move(space);
                                   }};

// An extra, so it leaves no note.
constexpr Stage kSmallExact{
    .applies = [](const Work& work) { return work.columns && work.rows_for(work.small_cells) > 0; },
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

struct Plan {
  std::string name;
  std::vector<Stage> stages;
  Thresholds thresholds;
  std::string_view advice;
};

const std::vector<Plan>& plans() {
  constexpr Thresholds kToTheEnd{.futile_graph = ~std::size_t{0}};
  static const std::vector<Plan> kPlans = {
      {.name = "auto",
       .stages = {kScan, kConfigurations, kBuildEnvelope, kSmallExact, kEnvelope, kShortSearch, kExact,
                  kLongSearch},
       .advice = "; try fewer agents, smaller cover times, or more --memory"},
      {.name = "exact",
       .stages = {kScan, kConfigurations, kExactAlone},
       .thresholds = kToTheEnd,
       .advice = "; try without '--engine exact'"},
      {.name = "envelope",
       .stages = {kScan, kConfigurations, kEnvelopeAlone},
       .thresholds = kToTheEnd,
       .advice = "; try without '--engine envelope'"},
      {.name = kQuickEngine,
       .stages = {kScan, kConfigurations, kBuildEnvelope, kEnvelope, kShortSearch, kExact},
       .thresholds = kQuick}};
  return kPlans;
}

// What every stage needs.
void prepare(Work& work) {
  Case& one = work.one;
  if (work.has_ages())
    work.sampler.emplace(one.protocol, one.ledger, one.options.start,
                         require_acceptable(one.protocol.topology()));
  if (work.most_orbits < kUnlimited &&
      Universe(one.protocol).size().approximate() > work.most_orbits * one.protocol.symmetry().order())
    throw GaveUp(Cause::NotWorthIt, "there are many configurations");
  one.find_starts();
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
  if (unprepared || !one.starts) return "";

  for (const Stage& stage : plan->stages) {
    if (!stage.applies(work)) continue;
    const std::optional<GaveUp> obstacle = limits::attempt([&] { stage.run(work); });
    if (!obstacle) continue;
    one.ledger.note(stage.name.empty() ? obstacle->what()
                                       : fmt::format("{} was cut short: {}", stage.name, obstacle->what()));
    if (obstacle->cause() == Cause::Time || obstacle->cause() == Cause::Interrupt) break;
  }
  return work.has_ages() ? plan->advice : "";
}

}  // namespace popcheck
