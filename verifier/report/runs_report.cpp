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
    text += fmt::format("; the others {}ended after {} (see --steps)", runs.error ? "met an error or " : "",
                        counted(runs.most_steps, "step"));
  if (!runs.figures) return text;
  const auto& [mean, interval, quantiles] = *runs.figures;
  text += fmt::format(". {} mean is {:.6g} meetings",
                      runs.unfinished > 0 ? "Without those, and so too low, the" : "The", mean);
  if (interval)
    text += fmt::format(" (95% confidence interval {:.6g} to {:.6g})", interval->first, interval->second);
  std::vector<std::string> parts;
  for (const auto& [percent, time] : quantiles) parts.push_back(fmt::format("{}% {}", percent, time));
  text += ". Quantiles: " + join(parts, ", ");
  if (runs.has_uniform_starts) return text;
  return text +
         ". The starts were not drawn uniformly, since 'init' is rarely true and yet allows too many to "
         "list, so "
         "the figures depend on how they were drawn; an --init that leaves fewer would mend that";
}

}  // namespace popcheck
