#include "studies/random_runs.hpp"

#include <cmath>

#include <boost/math/distributions/students_t.hpp>

#include "decide/random_steps.hpp"
#include "decide/request.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

constexpr std::uint64_t kUnfinished = ~std::uint64_t{0};

std::uint64_t meetings_until(const Property& target, RandomSteps& steps, Population now,
                             std::uint64_t steps_left) {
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
    if (next.second.is_fault()) return kUnfinished;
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
  figures.interval = {figures.mean - margin, figures.mean + margin};
  return figures;
}

}  // namespace

RandomRuns run_until(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                     std::uint64_t seed, std::uint64_t runs, std::uint64_t most_steps) {
  RandomRuns result{.until = model->setup.target, .runs = runs, .most_steps = most_steps};
  Protocol protocol(model, options.fairness, false);
  std::vector<std::uint64_t> times(runs);
  const std::optional<GaveUp> obstacle = limits::attempt([&] {
    const std::vector<Pair> period =
        protocol.has_ages() ? require_acceptable(protocol.topology()) : std::vector<Pair>();
    Random seeds(seed);
    for (std::uint64_t& own : times) own = seeds.below(kUnfinished);
    parallel_for(runs, 1, [&](std::size_t i) {
      Random random(times[i]);
      RandomSteps steps(protocol, period, random);
      times[i] = meetings_until(*model->target, steps, {protocol, steps.start(options.start)}, most_steps);
    });
  });
  if (obstacle) {
    result.obstacle = obstacle->what();
    return result;
  }
  result.unfinished = std::erase(times, kUnfinished);
  if (!times.empty()) result.figures = figures_of(std::move(times));
  return result;
}

}  // namespace popcheck
