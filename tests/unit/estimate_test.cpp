#include "check/estimate.hpp"

#include <cmath>

#include <doctest/doctest.h>

#include "system/schedule/random_scheduler.hpp"

namespace popcheck {
namespace {

TEST_CASE("an estimate's intervals hold the truth as often as they claim, even for a rare long run") {
  constexpr int kTrials = 400;
  Random random(1);
  // One in 40 takes 1,000 meetings, and the others 1 to 10. Runs end after 500, or never.
  for (const std::uint64_t most_steps : {500, 5000}) {
    for (const std::size_t runs : {5, 100}) {
      std::array<int, 4> covered{};
      for (int trial = 0; trial < kTrials; ++trial) {
        std::vector<RunTime> times(runs);
        for (RunTime& time : times) {
          const std::uint64_t whole = random.below(40) == 0 ? 1000 : 1 + random.below(10);
          time = {whole > most_steps ? RunTime::Kind::OutOfSteps : RunTime::Kind::Arrived,
                  std::min(whole, most_steps)};
        }
        Estimate estimate{.most_steps = most_steps};
        estimate.add(times);
        REQUIRE(estimate.mean.has_value() == (estimate.arrived == runs));
        const double share = most_steps == 500 ? 0.975 : 1;
        const auto has = [&](std::size_t place, std::uint64_t time) {
          return estimate.quantiles[place].low <= time && time <= estimate.quantiles[place].high;
        };
        covered[0] += estimate.mean_at_least <= 25 + 0.975 * 5.5 ? 1 : 0;
        covered[1] += estimate.share.first <= share && share <= estimate.share.second ? 1 : 0;
        covered[2] += has(3, 6) ? 1 : 0;
        covered[3] += has(5, 10) ? 1 : 0;
      }
      for (const int count : covered) CHECK(count >= 0.94 * kTrials);
    }
  }
}

TEST_CASE("an estimate has the intervals of the tables") {
  std::vector<RunTime> times;
  for (std::uint64_t time = 1; time <= 100; ++time) times.push_back({RunTime::Kind::Arrived, time});
  Estimate estimate;
  estimate.add(times);
  CHECK(estimate.quantiles[3].low == 40);
  CHECK(estimate.quantiles[3].high == 61);
  CHECK(estimate.share.first == doctest::Approx(std::pow(0.025, 0.01)));
  CHECK(estimate.interval.value().second == doctest::Approx(56.2565));
  CHECK(estimate.mean_at_least == doctest::Approx(38.95).epsilon(0.001));
}

TEST_CASE("random schedules keep tight cover times, and can go on") {
  Random random(2);
  int tried = 0;
  int varied = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<int> cover(3 + random.below(6));
    const int pairs = pair_count(static_cast<int>(cover.size()));
    for (int& time : cover) time = pairs + static_cast<int>(random.below(3 * pairs));
    cover[random.below(cover.size())] = pairs - 1 - static_cast<int>(random.below(pairs / 3));
    const Topology topology(cover);
    if (topology.density() > 0.8) continue;
    const RandomSchedules schedules(topology, examine(topology).period, false);
    ++tried;
    varied += schedules.is_rigid() ? 0 : 1;
    const std::unique_ptr<RandomScheduler> scheduler = schedules.begin(random);
    Ages ages(topology.size());
    bool is_kept = true;
    for (int meeting = 0; meeting < 500; ++meeting) {
      const auto [a, b] = scheduler->next(random);
      Topology::advance(ages, topology.number(a, b));
      for (int pair = 0; pair < topology.size(); ++pair) is_kept &= topology.slack(ages, pair) > 0;
    }
    CHECK(is_kept);
    CHECK(keeps_cover_times(topology, scheduler->continuation().value().meetings, ages));
  }
  CHECK(tried > 50);
  CHECK(varied * 10 > tried * 9);
}

TEST_CASE("a random schedule moves on where the cover times claim every meeting") {
  Random random(3);
  const Topology star(4, {{0, 1}, {0, 2}, {0, 3}}, {4, 2, 4, 4});
  const RandomSchedules schedules(star, {{0, 1}, {0, 2}, {0, 1}, {0, 3}}, false);
  for (int trial = 0; trial < 10; ++trial) {
    const std::unique_ptr<RandomScheduler> scheduler = schedules.begin(random);
    Ages ages(star.size());
    for (int meeting = 0; meeting < 20; ++meeting) {
      const auto [a, b] = scheduler->next(random);
      Topology::advance(ages, star.number(a, b));
      for (int pair = 0; pair < star.size(); ++pair) REQUIRE(star.slack(ages, pair) > 0);
    }
  }
}

}  // namespace
}  // namespace popcheck
