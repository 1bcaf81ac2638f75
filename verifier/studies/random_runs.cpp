#include "studies/random_runs.hpp"

#include <cmath>

#include <boost/math/distributions/students_t.hpp>

#include "analysis/path.hpp"
#include "decide/ledger.hpp"
#include "decide/random_steps.hpp"
#include "decide/request.hpp"
#include "decide/simulate.hpp"
#include "protocol/random_starts.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

constexpr std::uint64_t kUnfinished = ~std::uint64_t{0};

constexpr std::uint64_t kFaulty = kUnfinished - 1;

// `watch` is told of each step before it is taken, but for those that a leap passes over.
template <class Watch>
std::uint64_t meetings_until(const Property& target, RandomSteps& steps, Population now,
                             std::uint64_t steps_left, const Watch& watch) {
  const Condition condition{&target, target.state, {}};
  const bool can_leap = steps.can_leap(now);
  std::uint64_t meetings = 0;
  for (std::size_t idle = 0; idle > 0 || !now.holds(condition); --steps_left) {
    limits::check();
    if (steps_left == 0) return kUnfinished;
    std::pair<Step, Outcome> next;
    // A leap looks at each two local states, so it waits until the idle meetings have cost as much.
    if (can_leap && idle > 16 + now.census().size() * now.census().size()) {
      const auto leap = steps.leap(now);
      if (!leap || leap->first >= static_cast<double>(steps_left)) return kUnfinished;
      meetings += static_cast<std::uint64_t>(leap->first);
      steps_left -= static_cast<std::uint64_t>(leap->first);
      next = {leap->second, steps.outcome(now.agents(), leap->second)};
    } else {
      next = steps.next(now.agents());
    }
    watch(now.agents(), next.first, next.second);
    if (next.second.is_fault()) return kFaulty;
    meetings += next.first.is_meeting() ? 1 : 0;
    idle = now.take(next.first, next.second) ? 0 : idle + 1;
  }
  return meetings;
}

RandomRuns::Figures figures_of(std::vector<std::uint64_t> times) {
  std::ranges::sort(times);
  const auto count = static_cast<double>(times.size());
  RandomRuns::Figures figures;
  for (const std::uint64_t time : times) figures.mean += static_cast<double>(time);
  figures.mean /= count;
  for (const int percent : {0, 5, 25, 50, 75, 95, 100})
    figures.quantiles.emplace_back(percent,
                                   times[std::max<std::size_t>((times.size() * percent + 99) / 100, 1) - 1]);
  if (times.size() < 2) return figures;
  double squares = 0;
  for (const std::uint64_t time : times) squares += std::pow(static_cast<double>(time) - figures.mean, 2);
  const double margin =
      quantile(boost::math::students_t(count - 1), 0.975) * std::sqrt(squares / (count - 1) / count);
  figures.interval = {std::max(figures.mean - margin, 0.0), figures.mean + margin};
  return figures;
}

// All that makes a run, but for its seed.
struct Runner {
  Protocol& protocol;
  Start start;
  std::uint64_t most_steps;
  std::vector<Pair> period =
      protocol.has_ages() ? require_acceptable(protocol.topology()) : std::vector<Pair>();
  RandomStarts starts{protocol};

  template <class Watch>
  std::uint64_t run(std::uint64_t seed, const Watch& watch) {
    Random random(seed);
    RandomSteps steps(protocol, period, random);
    return meetings_until(*protocol.model().target, steps,
                          {protocol, steps.start(start, starts.draw(random))}, most_steps, watch);
  }

  std::shared_ptr<const Evidence> way_to_error(std::uint64_t seed) {
    Path path;
    run(seed, [&](const Configuration& before, const Step& step, const Outcome& outcome) {
      if (path.moves.empty()) path.start.agents = before;
      State after{.agents = before};
      protocol.stepper().apply(after.agents, step, outcome);
      if (!protocol.has_ages() && !outcome.is_fault() && after.agents == before) return;
      require_room_for_trace(path.moves.size(), protocol.agents());
      path.moves.push_back({step, std::move(after)});
    });
    Trace trace = trace_of(protocol, path);
    trace.property = kNoErrors;
    trace.start = start;
    if (!add_continuation(protocol, trace)) throw GaveUp(Cause::TooLarge, "no continuation");
    return accept(protocol.shared_model(), std::move(trace));
  }

  PropertyResult error_in(std::uint64_t seed) {
    PropertyResult error{.name = std::string(kNoErrors),
                         .form = Form::NoErrors,
                         .engine = "simulation",
                         .how = "in one of the runs of --until"};
    if (const auto end = limits::attempt([&] { error.evidence = way_to_error(seed); })) {
      error.how = "false " + error.how + ", but a limit kept that trace from being replayed: " + end->what();
    } else {
      error.verdict = Verdict::Violated;
    }
    return error;
  }
};

}  // namespace

RandomRuns run_until(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                     std::uint64_t seed, std::uint64_t runs, std::uint64_t most_steps) {
  RandomRuns result{.until = model->setup.target, .runs = runs, .most_steps = most_steps};
  Protocol protocol(model, options.fairness, false);
  std::vector<std::uint64_t> times(runs);
  const std::optional<GaveUp> obstacle = limits::attempt([&] {
    Runner runner{protocol, options.start, most_steps};
    std::vector<std::uint64_t> seeds(runs);
    for (Random random(seed); std::uint64_t & own : seeds) own = random.below(kUnfinished);
    parallel_for(runs, 1, [&](std::size_t i) { times[i] = runner.run(seeds[i], [](const auto&...) {}); });
    result.has_uniform_starts = runner.starts.is_uniform();
    if (const auto faulty = std::ranges::find(times, kFaulty); faulty != times.end())
      result.error = runner.error_in(seeds[faulty - times.begin()]);
  });
  if (obstacle) {
    result.obstacle = obstacle->what();
    return result;
  }
  result.unfinished = std::erase_if(times, [](std::uint64_t time) { return time >= kFaulty; });
  if (!times.empty()) result.figures = figures_of(std::move(times));
  return result;
}

}  // namespace popcheck
