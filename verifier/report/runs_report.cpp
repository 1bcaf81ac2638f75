#include "report/runs_report.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace popcheck {

std::string describe_runs(const RandomRuns& runs) {
  if (!runs.obstacle.empty())
    return fmt::format("the time until `{}` was not estimated: {}", runs.until, runs.obstacle);
  std::string text = fmt::format("`{}` came true in {} of {}", runs.until,
                                 with_commas(runs.runs - runs.unfinished), counted(runs.runs, "run"));
  if (runs.unfinished > 0)
    text += fmt::format("; the others met an error or ended after {} (see --steps)",
                        counted(runs.most_steps, "step"));
  if (!runs.figures) return text;
  const auto& [mean, interval, quantiles] = *runs.figures;
  text += fmt::format(". {} mean is {:.6g} meetings",
                      runs.unfinished > 0 ? "Without those, and so too low, the" : "The", mean);
  if (interval)
    text += fmt::format(" (95% confidence interval {:.6g} to {:.6g})", interval->first, interval->second);
  std::vector<std::string> parts;
  for (const auto& [percent, time] : quantiles) parts.push_back(fmt::format("{}% {}", percent, time));
  return text + ". Quantiles: " + join(parts, ", ");
}

}  // namespace popcheck
