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

void StabilizationMeter::search(std::size_t steps) {
  limits::begin_phase("looking for a slow execution");
  std::optional<Trace> trace = search_->run(steps);
  if (auto evidence = trace ? unrest_.evidence(protocol_, std::move(*trace)) : nullptr) {
    time_.at_least = evidence->trace().figure;
    time_.evidence = std::move(evidence);
  }
}

void StabilizationMeter::measure() {
  Universe universe(protocol_);
  Slowest slowest;
  if (StepTables::suit(protocol_, universe)) {
    slowest = slowest_by_tables(protocol_, universe, unrest_);
  } else {
    const Starts all = universe.all();
    const std::unique_ptr<Space> space = exact_space(protocol_, AgeAutomaton::kMaxRows);
    space->explore(all).run();
    limits::begin_phase("measuring the stabilization time");
    slowest = slowest_in(*space, unrest_);
  }
  POPCHECK_ASSERT(!slowest.counted || slowest.counted >= time_.at_least);
  time_.evidence = slowest.trace ? unrest_.evidence(protocol_, std::move(*slowest.trace)) : nullptr;
  time_.settled = true;
  time_.at_least = time_.counted = slowest.counted;
  time_.total = slowest.total;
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
  limits::attempt([&] {
    for (int round = 0; round < kLongSearches && search_ && !time_.settled; ++round) search(kLongSearchSteps);
  });
  return time_;
}

}  // namespace popcheck
