// One model, checked for many populations and parameters.
#pragma once

#include "decide/check.hpp"

namespace popcheck {

struct Range {
  int low = 0;
  int high = 0;
  bool operator==(const Range&) const = default;
};

/// Reads "4" or "3..12". `what` names the option in an error.
Range parse_range(std::string_view text, std::string_view what, int least, int most);
/// Reads "3..12", or a range or a number for each agent, such as "3,3..12,3..12".
std::vector<Range> parse_cover_ranges(std::string_view text, std::string_view what);

/// Many setups, given as ranges and lists.
struct Grid {
  std::optional<Range> agents;
  std::vector<Range> cover;  // one for all agents, or one for each
  std::vector<std::pair<std::string, std::vector<std::string>>> parameters;
  std::vector<int> design_for;
  std::vector<std::string> inits;
  std::string legitimate, target;
};

struct Cases {
  std::vector<Setup> setups;     // by parameters, then by agents, then by cover times
  std::size_t unacceptable = 0;  // vectors that were left out
};

/// Every acceptable vector, up to the order of the mobile agents where the model reads no ids, with every
/// choice of parameters. Throws InputError if there is none, or if there are too many.
Cases list_cases(const std::shared_ptr<const Program>& program, const Grid& grid, Fairness fairness);

struct SweepResult {
  std::string model;
  Grid grid;
  CheckOptions options;
  std::vector<CheckResult> cases;  // in the order of list_cases; each one's system says which it is
  std::size_t unacceptable = 0;
  std::vector<int> empty_sizes;  // numbers of agents with no acceptable vector
  double seconds = 0;

  Verdict verdict() const;
};

/// Checks the cases side by side. One that runs out of memory that way is checked again alone.
SweepResult sweep(const std::shared_ptr<const Program>& program, const Grid& grid,
                  const CheckOptions& options, Budget& budget);

}  // namespace popcheck
