// The meetings until the setup's target is first true, estimated from many random runs.
#pragma once

#include "decide/options.hpp"
#include "decide/result.hpp"

namespace popcheck {

struct RandomRuns {
  struct Figures {
    double mean = 0;
    std::optional<std::pair<double, double>> interval;     // 95%, by Student's t; it takes two runs
    std::vector<std::pair<int, std::uint64_t>> quantiles;  // each after its percentage
  };

  std::string until;
  std::uint64_t runs = 0, most_steps = 0;
  std::string obstacle;            // a limit, which leaves no figures, since they would favour the short runs
  std::uint64_t unfinished = 0;    // runs that did not get there within the steps, or met an error
  std::optional<Figures> figures;  // of the others
  bool has_uniform_starts = true;
  std::optional<PropertyResult> error;  // no_errors, if a run has met one
};

/// The same for a seed, whatever the threads.
RandomRuns run_until(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                     std::uint64_t seed, std::uint64_t runs, std::uint64_t most_steps);

}  // namespace popcheck
