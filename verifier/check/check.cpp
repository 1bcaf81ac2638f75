// The choice of engines. The envelope comes first, since it is cheap and its size tells what the exact engine
// would cost. A small case then goes to the exact engine whole, for tight bounds, counts and shortest traces.
// In a large one, what the envelope only suspects goes to a short search, to the exact engine if that fits,
// or to a long search.
#include "check/check.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "analysis/path.hpp"
#include "check/remarks.hpp"
#include "check/request.hpp"
#include "check/sampling.hpp"
#include "check/simulate.hpp"
#include "check/stabilization_time.hpp"
#include "envelope/envelope.hpp"
#include "exact/exact.hpp"
#include "protocol/universe.hpp"
#include "support/limits.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

// The exact engine's work is counted in cells of its matrix, and a column costs as much as this many.
constexpr double kColumnCells = 500;
constexpr double kSmallCells = 4e8;
constexpr double kMaxCells = 4e10;

// In configurations.
constexpr std::size_t kShortSearch = 150'000;
constexpr std::size_t kLongSearch = 4'000'000;
constexpr std::size_t kLargeGraph = 400'000;
constexpr std::size_t kShortRun = 5000;  // steps

constexpr auto kEveryTask = [](const Task&) { return true; };

class Run {
 public:
  Run(std::shared_ptr<const Model> model, const CheckOptions& options)
      : options_(options),
        selected_(select_properties(*model, options.properties)),
        protocol_(model, options.fairness, options.symmetry),
        ledger_(protocol_, selected_, options.attain_bounds),
        starts_(model->agents()) {
    result_.model = std::move(model);
    result_.options = options;
    require_measurable(options, selected_);
    if (!options.borrows_inits) require_effective_inits(*result_.model, options.start);
  }

  CheckResult run() {
    if (const auto obstacle = limits::attempt([&] { decide(); })) ledger_.note(*obstacle);
    result_.properties = ledger_.results(advice_);
    if (options_.stabilization_time)
      result_.stabilization = measure_stabilization(protocol_, ledger_, result_);
    std::vector<Warning> warnings;
    if (saw_every_step_ && ledger_.no_errors().verdict == Verdict::Holds) warnings = idle_warnings(protocol_);
    std::ranges::move(ledger_.warnings(), std::back_inserter(warnings));
    std::ranges::transform(warnings, std::back_inserter(result_.warnings), &Warning::diagnostic);
    result_.notes = notes_on_inits(*result_.model, options_.start);
    std::ranges::move(notes_on(protocol_), std::back_inserter(result_.notes));
    if (limits::must_stop() && std::ranges::any_of(ledger_.tasks(), &Task::is_loose_bound))
      result_.notes.emplace_back("the run was cut short, so a bound may be wider than it need be");
    return std::move(result_);
  }

 private:
  using Filter = FunctionRef<bool(const Task&)>;
  using Maker = FunctionRef<std::unique_ptr<Space>(const Symmetry&)>;

  bool from_any() const { return options_.start == Start::Any; }
  auto open() const {
    return [this](const Task& task) { return ledger_.is_open(task); };
  }

  void decide() {
    const CoverTimes* times = protocol_.times();
    if (times != nullptr) sampler_.emplace(protocol_, ledger_, options_.start, require_acceptable(*times));
    if (!find_starts()) return;
    require_countable(protocol_.agents());
    if (times == nullptr) return consult_envelope(envelope(protocol_.symmetry()), kEveryTask);
    if (options_.engine == Engine::Auto) return decide_by_size();
    if (options_.engine == Engine::Envelope) {
      advice_ = "; try without '--engine envelope'";
      return consult_envelope(envelope(protocol_.symmetry()), kEveryTask);
    }
    advice_ = "; try without '--engine exact'";
    if (from_any()) {
      AgeAutomaton::check_size(*times, protocol_.symmetry(), AgeAutomaton::rows_that_fit());
      envelope(protocol_.symmetry());  // narrows the starts
    }
    consult_exact(kEveryTask, AgeAutomaton::rows_that_fit());
  }

  // False if there is no point in going on.
  bool find_starts() {
    if (!from_any()) {
      starts_ = clean_starts(protocol_);
      return true;
    }
    Universe universe(protocol_);
    result_.covered = universe.size();
    Universe::Survey survey = universe.survey();
    starts_ = std::move(survey.seeds);
    Task& task = ledger_.no_errors();
    if (survey.fault) {
      Trace trace = trace_of(protocol_, {{survey.fault->first, {}}, {{survey.fault->second, {}}}});
      trace.property = kNoErrors;
      trace.start = Start::Any;
      if (!add_continuation(protocol_, trace))
        throw LimitReached("no way was found for the schedule to go on after an error");
      task.evidence = ledger_.accept(std::move(trace));
    }
    task.verdict = survey.fault ? Verdict::Violated : Verdict::Holds;
    task.engine = "exact";
    task.how = "by trying every step of every configuration";
    task.exact = true;
    return !survey.fault;
  }

  void decide_by_size() {
    advice_ = "; try fewer agents, smaller cover times, or more --memory";
    std::unique_ptr<Space> first;
    double columns = 0;
    if (const auto obstacle = limits::attempt([&] {
          first = envelope(protocol_.symmetry());
          columns = first->count(first->reached()).configurations.approximate();
        })) {
      ledger_.note("the envelope was cut short: " + *obstacle);
      first.reset();
    }
    const auto rows_for = [&](double cells) {
      return std::min(cells / std::max(columns, 1000.0) - kColumnCells, AgeAutomaton::rows_that_fit());
    };
    if (first && !options_.verdicts_only && rows_for(kSmallCells) > 0)
      limits::attempt([&] { consult_exact(kEveryTask, rows_for(kSmallCells), 8); });

    const auto unfinished = [&](const Task& task) { return ledger_.is_open(task) || task.is_loose_bound(); };
    if (first) {
      const auto obstacle = limits::attempt([&] { consult_envelope(std::move(first), unfinished); });
      if (obstacle) ledger_.note("the envelope was cut short: " + *obstacle);
    }
    if (limits::must_stop() || (columns == 0 && ledger_.all_violated())) return;
    sampler_->run(starts_, kShortSearch, unfinished);
    if (!ledger_.any_open()) return;
    const double cells = std::min(kMaxCells, 2 * static_cast<double>(limits::memory_left()));
    if (const auto obstacle =
            limits::attempt([&] { consult_exact(open(), std::max(rows_for(cells), 1000.0)); }))
      ledger_.note(*obstacle);
    sampler_->run(starts_, kLongSearch, open());
    if (sampler_->tried() == 0) return;
    ledger_.note(
        fmt::format("a search along {} found nothing", counted(sampler_->tried(), "periodic schedule")));
  }

  // Before an exploration that is turning out long, a short search: it may settle what a limit would leave
  // open.
  void search_once() {
    if (std::exchange(searched_, true) || (sampler_ && options_.engine == Engine::Envelope)) return;
    if (sampler_) {
      sampler_->run(starts_, kShortSearch / 3, open());
    } else if (!from_any()) {
      Envelope near(protocol_, protocol_.symmetry(), kShortSearch / 6);
      near.explore(starts_, nullptr);
      for (Task& task : ledger_.tasks()) {
        const auto is_alone = [&](int agent) { return near.symmetry().is_alone(agent); };
        if (ledger_.is_open(task) && std::ranges::all_of(task.agents, is_alone)) ledger_.consult(task, near);
      }
    }
    if (!from_any() && ledger_.any_open()) {
      const Simulation run = simulate(result_.model, options_, {1, kShortRun});
      for (const PropertyResult& found : run.result.properties) ledger_.adopt(found);
    }
    limits::begin_phase("exploring");
  }

  std::unique_ptr<Space> explored(std::unique_ptr<Space> space, const Space::Watcher& watcher) {
    space->explore(starts_, watcher);
    saw_every_step_ = true;
    if (from_any()) {
      space->keep_core();
      starts_ = space->configurations(*space->cyclic());
    }
    return space;
  }

  std::unique_ptr<Space> envelope(const Symmetry& symmetry) {
    auto space = explored(std::make_unique<Envelope>(protocol_, symmetry), [&](std::size_t nodes) {
      if (nodes < kLargeGraph) return;
      search_once();
      if (options_.engine == Engine::Auto && nodes > 4 * kLargeGraph && ledger_.all_violated()) {
        throw LimitReached("it is large, and every property that was asked for is already violated");
      }
    });
    if (protocol_.times() != nullptr && !result_.envelope_nodes)
      result_.envelope_nodes = space->reached().nodes.count();
    return space;
  }

  void consult_envelope(std::unique_ptr<Space> first, Filter wanted) {
    const auto make = [&](const Symmetry& symmetry) { return envelope(symmetry); };
    consult(std::move(first), make, wanted);
  }

  // Setting agents apart multiplies the rows, which `slack` allows for.
  void consult_exact(Filter wanted, double most_rows, double slack = 1) {
    double allowed = most_rows;
    const auto make = [&](const Symmetry& symmetry) {
      auto space = std::make_unique<Exact>(protocol_, symmetry, std::exchange(allowed, slack * most_rows));
      const auto rows = static_cast<double>(space->rows());
      return explored(std::move(space), [&](std::size_t nodes) {
        if (nodes > kLargeGraph || static_cast<double>(nodes) * rows > 10 * kSmallCells) search_once();
      });
    };
    consult(make(protocol_.symmetry()), make, wanted);
  }

  // A property's agents must be set apart, which takes a space of its own for each choice of them.
  void consult(std::unique_ptr<Space> space, Maker make, Filter wanted) {
    if (space->precision() == Precision::Exact) {
      const Counts counts = space->count(space->reached());
      result_.configurations = counts.configurations;
      result_.states = counts.states;
      result_.stored_states = counts.stored;
    }
    if (wanted(ledger_.no_errors())) ledger_.consult(ledger_.no_errors(), *space);
    std::map<std::vector<int>, std::vector<Task*>> later;
    for (Task& task : ledger_.tasks()) {
      if (task.property == nullptr || task.exact || !wanted(task)) continue;
      std::vector<int> crowded = task.agents;
      std::erase_if(crowded, [&](int agent) { return space->symmetry().is_alone(agent); });
      if (crowded.empty()) {
        ledger_.consult(task, *space);
      } else {
        later[crowded].push_back(&task);
      }
    }
    for (const auto& [agents, tasks] : later) {
      if (std::ranges::none_of(tasks, [&](const Task* task) { return wanted(*task); })) continue;
      space.reset();
      space = make(protocol_.symmetry().setting_apart(agents));
      for (Task* task : tasks) {
        if (wanted(*task)) ledger_.consult(*task, *space);
      }
    }
  }

  CheckOptions options_;
  std::vector<const Property*> selected_;
  Protocol protocol_;
  Ledger ledger_;
  Starts starts_;  // for an arbitrary start, narrowed as more is known about where fair cycles are
  std::optional<Sampler> sampler_;
  bool searched_ = false;
  bool saw_every_step_ = false;
  std::string advice_;
  CheckResult result_;
};

}  // namespace

Verdict CheckResult::verdict() const {
  Verdict worst = stabilization && !stabilization->settled ? Verdict::Inconclusive : Verdict::Holds;
  for (const PropertyResult& property : properties) worst = std::max(worst, property.verdict);
  return worst;
}

const PropertyResult* CheckResult::find(std::string_view name) const {
  const auto found = std::ranges::find(properties, name, &PropertyResult::name);
  return found == properties.end() ? nullptr : &*found;
}

std::vector<Diagnostic> CheckResult::all_warnings() const {
  std::vector<Diagnostic> all;
  std::ranges::transform(model->warnings, std::back_inserter(all), &Warning::diagnostic);
  all.insert(all.end(), warnings.begin(), warnings.end());
  return all;
}

CheckResult check(std::shared_ptr<const Model> model, const CheckOptions& options) {
  const Stopwatch watch;
  CheckResult result = Run(std::move(model), options).run();
  result.seconds = watch.seconds();
  return result;
}

}  // namespace popcheck
