#include "check/stabilization_time.hpp"

#include "check/case.hpp"
#include "check/request.hpp"
#include "engines/stabilization/step_tables.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

// In steps.
constexpr std::size_t kShortSearchSteps = 10'000;
constexpr std::size_t kLongSearchSteps = 1'000'000;
constexpr int kLongSearches = 20;

constexpr double kManyRows = 1e6;  // of the age automaton

// Sorts the selected properties into `time`.
std::vector<const Property*> timed_properties(const Model& model, const CheckOptions& options,
                                              StabilizationTime& time) {
  if (options.start != Start::Any) throw InputError("--stabilization-time needs '--start any'");
  std::vector<const Property*> timed;
  for (const Property* property : select_properties(model, options.properties)) {
    const bool is_timed =
        model.convergence != nullptr ? property == model.convergence : stabilizes(*property);
    if (is_timed) timed.push_back(property);
    if (is_timed || (model.convergence == nullptr && !property->is_built_in()))
      (is_timed ? time.about : time.left_out).push_back(property->name);
  }
  if (timed.empty()) {
    throw InputError(
        "--stabilization-time needs an 'always', 'eventually always' or 'every step' property, or "
        "--legitimate");
  }
  return timed;
}

}  // namespace

StabilizationMeter::StabilizationMeter(std::shared_ptr<const Model> model, const CheckOptions& options)
    : protocol_(std::move(model), options.fairness, options.symmetry),
      prefers_sat_(options.engine == "sat"),
      time_{.at_least = 0},
      unrest_(timed_properties(protocol_.model(), options, time_)) {
  limits::attempt([&] {
    search_.emplace(protocol_, require_acceptable(protocol_), unrest_);
    try {
      // Under cover times, the exact figure is seldom in reach for more agents.
      search(protocol_.has_ages() && protocol_.agents() > 4 ? kLongSearchSteps : kShortSearchSteps);
    } catch (const ConditionError&) {  // it is reported later, if it is met then
      search_.reset();
    }
  });
}

bool StabilizationMeter::take(Trace trace) {
  std::shared_ptr<const Evidence> evidence = unrest_.evidence(protocol_, std::move(trace));
  if (!evidence) return false;
  if (evidence->trace().figure < time_.at_least) return true;
  time_.at_least = evidence->trace().figure;
  time_.evidence = std::move(evidence);
  return true;
}

void StabilizationMeter::search(std::size_t steps) {
  limits::begin_phase("looking for a slow execution");
  if (std::optional<Trace> trace = search_->run(steps)) take(std::move(*trace));
}

Slowest StabilizationMeter::by_ages(Universe& universe) {
  if (StepTables::suit(protocol_, universe)) return slowest_by_tables(protocol_, universe, unrest_);
  const Starts all = universe.all();
  const std::unique_ptr<Space> space = exact_space(protocol_, AgeAutomaton::kMaxRows);
  space->explore(all).run();
  limits::begin_phase("measuring the stabilization time");
  return slowest_in(*space, unrest_);
}

// A SAT solver comes first where the ages are many, and the other method follows if it gives up.
void StabilizationMeter::measure() {
  Universe universe(protocol_);
  std::optional<Slowest> slowest;
  const auto by_sat = [&] {
    slowest =
        slowest_by_sat(protocol_, universe, unrest_, [&](Trace trace) { return take(std::move(trace)); });
  };
  if (protocol_.has_ages() &&
      (prefers_sat_ ||
       AgeAutomaton::estimate_rows(protocol_.topology(), Symmetry::none(protocol_.agents())) > kManyRows))
    limits::attempt(by_sat);
  if (!slowest) {
    limits::check();
    slowest = by_ages(universe);
    time_.evidence = slowest->trace ? unrest_.evidence(protocol_, std::move(*slowest->trace)) : nullptr;
  }
  POPCHECK_ASSERT(!slowest->counted || slowest->counted >= time_.at_least);
  time_.settled = true;
  time_.at_least = time_.counted = slowest->counted;
  time_.total = slowest->total;
}

StabilizationTime StabilizationMeter::finish(const CheckResult& result) {
  StabilizationTime bare{.about = time_.about, .left_out = time_.left_out};
  const PropertyResult& errors = result.properties.back();
  if (errors.verdict == Verdict::Violated) {
    bare.obstacle = "no_errors does not hold";
    return bare;
  }
  // A fair loop can put a violation off for as long as one likes.
  bare.settled = std::ranges::any_of(
      time_.about, [&](const std::string& name) { return result.find(name)->verdict == Verdict::Violated; });
  if (bare.settled) return bare;

  time_.obstacle = errors.verdict == Verdict::Holds ? "" : errors.how;
  if (time_.obstacle.empty()) {
    if (const std::optional<GaveUp> obstacle = limits::attempt([&] { measure(); }))
      time_.obstacle = obstacle->what();
  }
  // A fair loop on which some fair action is always enabled has no meeting that counts.
  const auto is_open = [&](const std::string& name) {
    return result.find(name)->verdict == Verdict::Inconclusive;
  };
  if (time_.settled && time_.counted && !time_.total && std::ranges::any_of(time_.about, is_open)) {
    time_.obstacle = "it is not known whether the system stabilizes at all";
    time_.settled = false;
    time_.counted.reset();
    return time_;
  }
  limits::attempt([&] {
    for (int round = 0; round < kLongSearches && search_ && !time_.settled; ++round) search(kLongSearchSteps);
  });
  return time_;
}

}  // namespace popcheck
