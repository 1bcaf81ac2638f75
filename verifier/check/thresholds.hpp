// Every count that a plan's choices rest on. None is of time or memory, so a command always takes one way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace popcheck {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// The exact engine's work is counted in cells of its matrix, and that of the others in configurations.
struct Thresholds {
  double column_cells = 500;       // a column's own upkeep takes as long as so many cells
  double least_columns = 1000;     // building a row of the automaton takes as long as so many
  double small_cells = 4e8;        // under a second: worth it for counts, tight bounds and shortest traces
  double most_cells = 4e10;        // 5 GB for each set of states
  double rows_set_apart = 8;       // setting a property's agents apart multiplies the rows by up to this
  double large_graph = 400'000;    // from here on a limit may come first, so a search has a go
  double futile_graph = 1.6e6;     // not worth finishing for no_errors alone
  double most_nodes = kUnlimited;  // of any graph

  double few_rows = 10'000;          // with so few, the exact engine is quicker than the envelope
  double many_rows = 3e6;            // on a graph, a SAT solver comes before an automaton with more
  double least_rows = 1000;          // so few cost little more than the columns alone, however many those are
  double most_orbits = kUnlimited;   // of all configurations, from any start
  double most_listed = kUnlimited;   // the same, where views have found no seeds
  std::size_t scan_class = 10;       // agents: a larger class is better counted than sorted
  std::size_t near_search = 25'000;  // breadth first, which finds what lies a few steps from the start
  std::size_t early_search = 50'000;    // a tenth of what the large graph has cost by then
  std::size_t short_search = 150'000;   // finds nearly all that a search ever does
  std::size_t long_search = 4'000'000;  // some seconds, as a last resort
  std::uint64_t random_steps = 5000;    // a trace that can still be read

  // Views count their work in steps of one view, which take some 20 ns.
  double view_work = 3e9;        // 0 for no views from a clean start
  double views_first = 100'000;  // nodes of an envelope from which views may make it needless
  int views_first_agents = 6;    // with fewer, the exact engine may yet give counts
  double least_seed_work = 2e6;  // beyond that, one step for each orbit of configurations
  double most_seed_work = 5e8;   // 0 for no views from any start
  std::size_t most_seeds = 300'000;
  std::size_t many_seeds = 200;  // with more, a search from some random configurations comes first

  double proof_effort = 0.2;  // of that of `prove`; 0 for no induction
  double large_survey = 5e8;  // pairs of local states: with more, induction comes first from any start,
  double many_ages = 5000;    // and with more agents times cover time than this, from a clean one too
  double brief_survey = 1e7;  // the most such pairs in a smaller population that is tried for advice
  bool tries_smaller = true;  // whether to say which smaller population has a verdict
};

}  // namespace popcheck
