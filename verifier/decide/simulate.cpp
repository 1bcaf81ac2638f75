#include "decide/simulate.hpp"

#include <fmt/format.h>

#include "analysis/forms.hpp"
#include "analysis/path.hpp"
#include "decide/random_steps.hpp"
#include "decide/remarks.hpp"
#include "decide/request.hpp"
#include "protocol/random_starts.hpp"
#include "support/budget.hpp"
#include "support/limits.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxRunCells = 200'000;  // steps times agents, of a run that is kept for its own sake
constexpr double kBytesPerTraceCell = 600;     // with its reports

constexpr Method kByRun{.engine = "simulation", .how = "in a random run"};

class Simulator {
 public:
  Simulator(const std::shared_ptr<const Model>& model, const CheckOptions& options,
            const SimulationOptions& simulation)
      : options_(options),
        simulation_(simulation),
        protocol_(model, options.fairness, false),
        model_(*model) {
    result_.result = CheckResult::begin(model_, options.fairness, options.start);
    for (const Property* property : select_properties(model_, options.properties))
      watches_.push_back({property});
    std::ranges::move(examine_inits(model_, options.start), std::back_inserter(result_.result.warnings));
  }

  Simulation run() {
    const std::optional<GaveUp> end = limits::attempt([&] { take_steps(); });
    const std::string obstacle = end ? end->what() : "";
    result_.steps = taken_;
    std::vector<std::string>& notes = result_.result.notes;
    const std::string no_run = has_started_ ? "" : "no run was made: " + obstacle;
    for (const Watch& watch : watches_) result_.result.properties.push_back(conclude(watch, no_run));
    if (!has_started_) return std::move(result_);
    notes.push_back(fmt::format("this was one random run of {} with seed {}, which proves nothing{}",
                                counted(taken_, "step"), simulation_.seed,
                                end ? "; it ended early: " + obstacle : ""));
    if (simulation_.keep_run) keep_run();
    return std::move(result_);
  }

 private:
  struct Watch {
    const Property* property;
    std::optional<std::size_t> first_false, last_false;  // in steps taken
    std::shared_ptr<const Evidence> evidence;
    std::string obstacle;  // to that
  };

  void keep_run() {
    const std::size_t good = taken_ - (watches_.back().first_false ? 1 : 0);
    const std::size_t kept = std::min(good, kMaxRunCells / model_.agents());
    if (const auto obstacle = limits::attempt([&] { result_.run = evidence(kept, nullptr, Claim::Run); })) {
      result_.result.notes.push_back(fmt::format("the run itself is not written out: {}", obstacle->what()));
    } else if (kept < good) {
      result_.result.notes.push_back(
          fmt::format("the trace of the run is cut to its first {} of {} steps, since steps times agents may "
                      "be at most {}; all steps were tested",
                      with_commas(kept), with_commas(taken_), with_commas(kMaxRunCells)));
    }
  }

  void observe(Watch& watch, bool fine) {
    if (fine) return;
    watch.last_false = taken_;
    if (watch.first_false) return;
    watch.first_false = taken_;
    // From an arbitrary start, an invariant may be false for a while.
    if (options_.start == Start::Clean || watch.property->is_built_in()) {
      if (const auto end =
              limits::attempt([&] { watch.evidence = evidence(taken_, watch.property, Claim::Violation); }))
        watch.obstacle = end->what();
    }
  }

  // Of the invariants of one form.
  void test(Form form, FunctionRef<bool(const Watch&)> holds) {
    for (Watch& watch : watches_) {
      if (watch.property->form == form && !watch.evidence) observe(watch, holds(watch));
    }
  }

  void take_steps() {
    if (protocol_.has_ages()) period_ = require_acceptable(protocol_.topology());
    Random random(simulation_.seed);
    RandomSteps steps(protocol_, period_, random);
    Population now(protocol_, steps.start(options_.start, random_start(protocol_, random)));
    has_started_ = true;
    limits::begin_phase("simulating");
    const auto condition = [](const Watch& watch) {
      return Condition{watch.property, watch.property->for_all, {}};
    };
    test(Form::Always, [&](const Watch& watch) { return now.holds(condition(watch)); });
    while (taken_ < simulation_.steps) {
      limits::check();
      const std::pair<Step, Outcome> next = steps.next(now.agents());
      if (++taken_ % 1024 == 0) limits::add_states(1024);
      if (next.second.is_fault()) return observe(watches_.back(), false);
      test(Form::EveryStep,
           [&](const Watch& watch) { return now.holds(condition(watch), next.first, next.second); });
      const bool has_changed = now.take(next.first, next.second);
      test(Form::Always, [&](const Watch& watch) {
        return has_changed ? now.holds(condition(watch)) : watch.last_false != taken_ - 1;
      });
    }
  }

  // No step is kept, since the seed gives them again.
  std::shared_ptr<const Evidence> evidence(std::size_t steps, const Property* property, Claim claim) {
    require_room_for_trace(steps, model_.agents());
    Random random(simulation_.seed);
    RandomSteps again(protocol_, period_, random);
    Path path{{again.start(options_.start, random_start(protocol_, random)), {}}, {}};
    while (path.moves.size() < steps) {
      State after = path.end();
      const auto [step, outcome] = again.next(after.agents);
      protocol_.stepper().apply(after.agents, step, outcome);
      path.moves.push_back({step, std::move(after)});
    }
    Trace trace = trace_of(protocol_, path);
    trace.claim = claim;
    trace.start = options_.start;
    if (claim == Claim::Run && steps < taken_) trace.figure = static_cast<Value>(taken_);
    if (claim == Claim::Violation) trace.property = property->name;
    if (claim == Claim::Violation && property->is_invariant())
      trace.arguments = failing_arguments(protocol_, *property, trace, steps).value_or(trace.arguments);
    if (!add_continuation(protocol_, trace)) throw GaveUp(Cause::TooLarge, "no continuation");
    return Evidence::replay(protocol_.shared_model(), std::move(trace));
  }

  PropertyResult conclude(const Watch& watch, const std::string& no_run) const {
    const Property& property = *watch.property;
    PropertyResult result{.name = property.name, .form = property.form, .engine = std::string(kByRun.engine)};
    if (watch.evidence) {
      result.verdict = Verdict::Violated;
      result.how = kByRun.how;
      result.evidence = watch.evidence;
    } else if (!no_run.empty()) {
      result.how = no_run;
    } else if (!property.is_built_in() && !property.is_invariant()) {
      result.how = "a run tests only 'always' and 'every step'; use 'popcheck check'";
    } else if (taken_ == 0 && property.form != Form::Always) {
      result.how = "not tested, since the run has no step";
    } else if (!watch.first_false) {
      result.how = "never false in this run, which is no proof";
    } else if (options_.start == Start::Any && !property.is_built_in()) {
      result.how = fmt::format("last false at step {}, which an arbitrary start allows if it does not go on",
                               with_commas(*watch.last_false));
    } else {
      result.how = fmt::format("false at step {}, but a limit kept that trace from being replayed: {}",
                               with_commas(*watch.first_false), watch.obstacle);
    }
    return result;
  }

  CheckOptions options_;
  SimulationOptions simulation_;
  Protocol protocol_;
  const Model& model_;
  std::vector<Pair> period_;  // that keeps the cover times
  std::vector<Watch> watches_;
  bool has_started_ = false;
  std::size_t taken_ = 0;
  Simulation result_;
};

}  // namespace

void require_room_for_trace(std::size_t steps, int agents) {
  limits::require_memory(static_cast<double>(steps + 1) * agents * kBytesPerTraceCell, "the trace");
}

Simulation simulate(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                    const SimulationOptions& simulation, Budget& budget) {
  const Stopwatch watch;
  Simulation made;
  Budget own = budget.part();
  own.spend([&] { made = Simulator(model, options, simulation).run(); });
  made.result.limits = own.hits();
  if (const auto note = note_on_limits(made.result.limits)) made.result.notes.push_back(*note);
  made.result.seconds = watch.seconds();
  return made;
}

void refute_by_run(Case& one, std::uint64_t steps) {
  const CheckResult found =
      Simulator(one.protocol.shared_model(), one.options, {.steps = steps}).run().result;
  for (Task& task : one.ledger.tasks()) {
    const std::shared_ptr<const Evidence>& evidence = found.find(task.property->name)->evidence;
    if (evidence && one.ledger.wants(task, Wanted::Open))
      one.ledger.decide(task, {.holds = false, .method = {.engine = "search", .how = kByRun.how}}, evidence);
  }
}

}  // namespace popcheck
