// What the stages of a plan share: the one table of thresholds, and what they leave for later ones.
#pragma once

#include <limits>

#include "decide/case.hpp"
#include "decide/legitimacy.hpp"
#include "decide/sampling.hpp"
#include "packed/scan.hpp"

namespace popcheck {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// The exact engine's work is counted in cells of its matrix, and that of the others in configurations.
struct Thresholds {
  double column_cells = 500;          // a column's own upkeep takes as long as so many cells
  double least_columns = 1000;        // building a row of the automaton takes as long as so many
  double small_cells = 4e8;           // under a second: worth it for counts, tight bounds and shortest traces
  double most_cells = 4e10;           // 5 GB for each set of states
  double rows_set_apart = 8;          // setting a property's agents apart multiplies the rows by up to this
  std::size_t large_graph = 400'000;  // from here on a limit may come first, so a search has a go
  std::size_t futile_graph = 1'600'000;  // not worth finishing for no_errors alone
  double most_nodes = kUnlimited;        // of any graph

  double few_rows = 10'000;          // with so few, the exact engine is quicker than the envelope
  double least_rows = 1000;          // so few cost little more than the columns alone, however many those are
  double most_orbits = kUnlimited;   // of all configurations, from any start
  std::size_t scan_class = 10;       // agents: a larger class is better counted than sorted
  std::size_t near_search = 25'000;  // breadth first, which finds what lies a few steps from the start
  std::size_t early_search = 50'000;    // a tenth of what the large graph has cost by then
  std::size_t short_search = 150'000;   // finds nearly all that a search ever does
  std::size_t long_search = 4'000'000;  // some seconds, as a last resort
  std::uint64_t random_steps = 5000;    // a trace that can still be read

  // Views count their work in steps of one view, which take some 20 ns.
  double view_work = 3e9;
  std::size_t views_first = 100'000;  // nodes of an envelope from which views may make it needless
  int views_first_agents = 6;         // with fewer, the exact engine may yet give counts
  double least_seed_work = 2e6;       // beyond that, one step for each orbit of configurations
  double most_seed_work = 5e8;        // 0 for no views from any start
  std::size_t most_seeds = 300'000;
  std::size_t many_seeds = 200;  // with more, a search from some random configurations comes first
  bool needs_views = false;      // there is no other way to seeds
};

// What stages leave for later ones.
struct Work : Thresholds {
  Case& one;
  std::vector<Pair> period;  // that keeps the cover times
  std::optional<Sampler> sampler;
  std::unique_ptr<Space> envelope;
  std::optional<double> columns;         // that the exact engine would need, as the envelope tells
  std::optional<double> likely_columns;  // the same, where it is only for advice
  bool may_search = true;
  bool may_use_views = false;   // for invariants
  std::size_t seeds_tried = 0;  // how many there were when the envelope last started from them at zero ages

  bool has_ages() const { return one.protocol.has_ages(); }
  bool needs_no_edges() const {
    return !has_ages() && !one.from_any() &&
           std::ranges::all_of(one.ledger.tasks(), can_scan, &Task::property) &&
           std::ranges::all_of(one.protocol.symmetry().classes(),
                               [&](const auto& members) { return members.size() <= scan_class; });
  }
  bool has_envelope() const { return has_ages() && one.protocol.topology().is_plain(); }
  bool is_small() const { return columns && rows_for(small_cells) > 0; }
  bool any_task(FunctionRef<bool(const Task&)> test) const {
    return std::ranges::any_of(one.ledger.tasks(), test);
  }
  bool is_open_to_views(const Task& task) const {
    return one.ledger.wants(task, Wanted::Open) &&
           (task.property->is_invariant() || task.property->is_built_in());
  }
  bool wants_seeds() const {
    return one.from_any() && any_task([&](const Task& task) { return wants_proof_from_seeds(one, task); });
  }
  bool is_open() const { return has_ages() && one.ledger.any(Wanted::Open); }
  // With no envelope, the graph is known to be large.
  bool is_worth_more() const { return has_ages() && (columns || !one.ledger.all_violated()); }
  double rows_for(double cells) const {
    return cells / std::max(columns.value_or(0), least_columns) - column_cells;
  }
};

// In watching.cpp: what is tried while an exploration turns out long. These may throw GaveUp, to end it.
void watch(Work& work, std::size_t nodes, bool is_large);
void watch_graph(Work& work, std::size_t nodes);
void prove_by_views(Work& work);

/// In tightening.cpp: for the bounds that are left as ranges, a note on what their figures would take.
void advise_on_ranges(Work& work);

// In seeding.cpp, for an arbitrary start.
/// Settles no_errors, and sets the starts unless nothing is left to do.
void find_seeds(Work& work);
/// Asks the envelope what holds from the seeds at zero ages.
void run_from_seeds(Work& work);
/// Gives what holds of states another chance to hold by configurations, from the seeds that the core has
/// left.
void strengthen(Work& work);

}  // namespace popcheck
