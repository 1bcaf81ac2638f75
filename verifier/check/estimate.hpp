// What independent runs say of the meetings until a condition is first true.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace popcheck {

struct RunTime {
  enum class Kind : std::uint8_t {
    Arrived,
    OutOfSteps,
    Never,  // it has come to a state from which nothing leads there
    Error,
    Late,  // it has had more meetings than it may take
    Cut,   // by a limit
  };
  Kind kind = Kind::Cut;
  std::uint64_t meetings = 0;  // for a run that has not arrived, its time is at least this
};

/// Each interval and bound has a confidence of 95%. All but `interval` hold whatever the distribution is.
struct Estimate {
  static constexpr std::uint64_t kNever = ~std::uint64_t{0};

  struct Quantile {
    int percent;
    std::optional<std::uint64_t> time;  // not set if it depends on runs that have not arrived
    std::uint64_t low, high;            // either may be kNever
  };

  std::string until;
  std::uint64_t runs_wanted = 0, most_steps = 0;
  std::string obstacle;  // why there are fewer runs
  bool has_uniform_starts = true;

  std::uint64_t runs = 0, arrived = 0, out_of_steps = 0, never = 0, errors = 0, cut = 0;
  std::pair<double, double> share{0, 1};  // of the runs that arrive within the steps
  std::optional<double> mean;             // only if all have arrived
  double mean_at_least = 0;
  std::optional<std::pair<double, double>> interval;  // of the mean, by Student's t
  std::string no_interval;                            // why that would be unfounded
  std::vector<Quantile> quantiles;
  std::shared_ptr<const std::vector<RunTime>> each;  // null if no run was made

  /// Fills in the counts and the figures.
  void add(std::span<const RunTime> times);
};

/// Of a probability, over starts that are drawn at random.
struct ChanceEstimate {
  std::optional<std::uint64_t> within;
  Estimate runs;

  /// Those that might yet have arrived in time.
  std::uint64_t undecided() const { return runs.out_of_steps + runs.errors + runs.cut; }
  /// With 95% confidence, whatever those would have done.
  std::pair<double, double> interval() const;
};

}  // namespace popcheck
