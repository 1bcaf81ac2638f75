#include "check/simulate.hpp"

#include <fmt/format.h>

#include "analysis/forms.hpp"
#include "analysis/path.hpp"
#include "check/remarks.hpp"
#include "check/request.hpp"
#include "schedule/random_scheduler.hpp"
#include "support/limits.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxRunCells = 200'000;  // steps times agents, of a run that is kept for its own sake
constexpr double kBytesPerCell = 600;          // of a trace, with its reports

class Simulator {
 public:
  Simulator(std::shared_ptr<const Model> model, const CheckOptions& options,
            const SimulationOptions& simulation)
      : options_(options),
        simulation_(simulation),
        protocol_(model, options.fairness, false),
        model_(*model),
        random_(simulation.seed) {
    result_.result.model = std::move(model);
    result_.result.options = options;
    for (const Property* property : select_properties(model_, options.properties))
      watches_.push_back({property});
    watches_.emplace_back();
    if (!options.borrows_inits) require_effective_inits(model_, options.start);
  }

  Simulation run() {
    const std::optional<std::string> obstacle = limits::attempt([&] { take_steps(); });
    result_.steps = history_.size();
    std::vector<std::string>& notes = result_.result.notes = notes_on_inits(model_, options_.start);
    const std::string no_run = start_.empty() ? "no run was made: " + obstacle.value_or("") : "";
    for (const Watch& watch : watches_) result_.result.properties.push_back(conclude(watch, no_run));
    if (start_.empty()) return std::move(result_);
    notes.push_back(fmt::format("this was one random run of {} with seed {}, which proves nothing{}",
                                counted(history_.size(), "step"), simulation_.seed,
                                obstacle ? "; it ended early: " + *obstacle : ""));
    if (simulation_.keep_run) keep_run();
    return std::move(result_);
  }

 private:
  struct Watch {
    const Property* property = nullptr;                  // null for no_errors
    std::optional<std::size_t> first_false, last_false;  // in steps taken
    std::shared_ptr<const Evidence> evidence;
  };

  void keep_run() {
    const std::size_t good = history_.size() - (watches_.back().first_false ? 1 : 0);
    const std::size_t kept = std::min(good, kMaxRunCells / start_.size());
    if (const auto obstacle = limits::attempt([&] { result_.run = evidence(kept, nullptr, Claim::Run); })) {
      result_.result.notes.push_back("the run itself is not written out: " + *obstacle);
    } else if (kept < good) {
      result_.result.notes.push_back(
          fmt::format("the trace of the run is cut to its first {} of {} steps, since steps times agents may "
                      "be at most {}; all steps were tested",
                      with_commas(kept), with_commas(history_.size()), with_commas(kMaxRunCells)));
    }
  }

  Snapshot draw_start() {
    Snapshot snapshot = random_start(protocol_, random_);
    for (int agent = 0; options_.start == Start::Any && agent < model_.agents(); ++agent) {
      for (std::size_t i = 0; const Slot& slot : model_.role_of(agent).slots) {
        if (!slot.fixed) snapshot[agent][i] = slot.type->at(random_.below(slot.type->size()));
        ++i;
      }
    }
    renumber_stamps(model_, snapshot);
    return snapshot;
  }

  // Half the time it tries an action; if that one is not enabled, there is a meeting.
  Step random_step(const Configuration& now, RandomScheduler& scheduler) {
    if (!model_.actions.empty() && random_.below(2) == 0) {
      const auto action = static_cast<int>(random_.below(model_.actions.size()));
      const int agent = model_.actions[action].of_base
                            ? 0
                            : model_.first_mobile() +
                                  static_cast<int>(random_.below(model_.agents() - model_.first_mobile()));
      if (!protocol_.stepper().outcomes(now, Step::of_action(agent, action)).empty())
        return Step::of_action(agent, action);
    }
    const Pair pair = scheduler.next(random_);
    return Step::meeting(pair.first, pair.second);
  }

  void observe(Watch& watch, bool fine) {
    if (fine) return;
    watch.last_false = history_.size();
    if (watch.first_false) return;
    watch.first_false = history_.size();
    // From an arbitrary start, an invariant may be false for a while.
    if (options_.start == Start::Clean || watch.property == nullptr) {
      limits::attempt([&] { watch.evidence = evidence(history_.size(), watch.property, Claim::Violation); });
    }
  }

  void test(const Configuration* before, const Configuration& now) {
    Stepper& stepper = protocol_.stepper();
    for (Watch& watch : watches_) {
      const Property* property = watch.property;
      if (property == nullptr || !property->is_invariant() || watch.evidence) continue;
      const Condition condition{property, property->for_all, {}};
      if (property->form == Form::EveryStep) {
        if (before != nullptr) observe(watch, stepper.holds(condition, *before, history_.back().first, now));
      } else {
        const bool is_unchanged = before != nullptr && *before == now;
        observe(watch,
                is_unchanged ? watch.last_false != history_.size() - 1 : stepper.holds(condition, now));
      }
    }
  }

  void take_steps() {
    const CoverTimes* times = protocol_.times();
    const auto scheduler = times != nullptr ? covering_scheduler(*times, require_acceptable(*times), random_)
                                            : free_scheduler(model_.agents());
    Configuration now = start_ = protocol_.intern(draw_start());
    limits::begin_phase("simulating");
    test(nullptr, now);
    for (Configuration before; history_.size() < simulation_.steps;) {
      limits::check();
      limits::add_states(1);
      const Step step = random_step(now, *scheduler);
      const std::span<const Outcome> outcomes = protocol_.stepper().outcomes(now, step);
      const Outcome outcome =
          outcomes.back().is_fault() ? outcomes.back() : outcomes[random_.below(outcomes.size())];
      history_.emplace_back(step, outcome);
      if (outcome.is_fault()) return observe(watches_.back(), false);
      before = now;
      protocol_.stepper().apply(now, step, outcome);
      test(&before, now);
    }
  }

  std::shared_ptr<const Evidence> evidence(std::size_t steps, const Property* property, Claim claim) {
    limits::require_memory(static_cast<double>(steps * start_.size()) * kBytesPerCell, "the trace");
    Path path{{start_, {}}, {}};
    for (std::size_t i = 0; i < steps; ++i) {
      const auto& [step, outcome] = history_[i];
      State after = path.end();
      protocol_.stepper().apply(after.agents, step, outcome);
      path.moves.push_back({step, std::move(after)});
    }
    Trace trace = trace_of(protocol_, path);
    trace.claim = claim;
    trace.start = options_.start;
    if (claim == Claim::Run && steps < history_.size()) trace.figure = std::ssize(history_);
    if (claim == Claim::Violation) trace.property = property != nullptr ? property->name : kNoErrors;
    if (property != nullptr)
      trace.arguments = failing_arguments(protocol_, *property, trace, steps).value_or(trace.arguments);
    if (!add_continuation(protocol_, trace)) throw LimitReached("no continuation");
    return Evidence::replay(protocol_.shared_model(), std::move(trace));
  }

  PropertyResult conclude(const Watch& watch, const std::string& no_run) const {
    PropertyResult result{watch.property != nullptr ? watch.property->name : std::string(kNoErrors),
                          watch.property, Verdict::Inconclusive, "simulation"};
    if (watch.evidence) {
      result.verdict = Verdict::Violated;
      result.how = "in a random run";
      result.evidence = watch.evidence;
    } else if (!no_run.empty()) {
      result.how = no_run;
    } else if (watch.property != nullptr && !watch.property->is_invariant()) {
      result.how = "a run tests only 'always' and 'every step'; use 'popcheck check'";
    } else if (history_.empty() && (watch.property == nullptr || watch.property->form == Form::EveryStep)) {
      result.how = "not tested, since the run has no step";
    } else if (!watch.first_false) {
      result.how = "never false in this run, which is no proof";
    } else if (options_.start == Start::Any && watch.property != nullptr) {
      result.how = fmt::format("last false at step {}, which an arbitrary start allows if it does not go on",
                               with_commas(*watch.last_false));
    } else {
      result.how = fmt::format("false at step {}, but a limit kept that trace from being replayed",
                               with_commas(*watch.first_false));
    }
    return result;
  }

  CheckOptions options_;
  SimulationOptions simulation_;
  Protocol protocol_;
  const Model& model_;
  Random random_;
  std::vector<Watch> watches_;
  Configuration start_;
  std::vector<std::pair<Step, Outcome>> history_;
  Simulation result_;
};

}  // namespace

Simulation simulate(std::shared_ptr<const Model> model, const CheckOptions& options,
                    const SimulationOptions& simulation) {
  const Stopwatch watch;
  Simulation result = Simulator(std::move(model), options, simulation).run();
  result.result.seconds = watch.seconds();
  return result;
}

}  // namespace popcheck
