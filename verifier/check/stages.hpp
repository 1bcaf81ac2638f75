// The uses of engines that plans are made of, and what they learn of a case's size on the way. Any of them
// that explores a graph may pause for views and for an early search, each once in a check: see finish().
#pragma once

#include "check/case.hpp"
#include "check/sampling.hpp"
#include "check/thresholds.hpp"

namespace popcheck::views {
struct Seeds;
}

namespace popcheck {

class Stages {
 public:
  Stages(Case& one, const Thresholds& thresholds) : case_(one), ledger_(one.ledger), at_(thresholds) {}

  bool has_ages() const { return case_.protocol.has_ages(); }
  bool is_plain() const { return case_.protocol.topology().is_plain(); }
  bool is_unfinished() const { return ledger_.any(Wanted::Unfinished); }
  bool knows_its_size() const { return columns_.has_value(); }
  bool is_small() const { return columns_ && rows_for(at_.small_cells) > 0; }
  bool has_many_ages() const;
  bool wants_envelope() const;
  bool has_seeds_of_views() const { return case_.result.seeds.has_value(); }

  void explore_without_ages();
  /// Null if it is cut short.
  std::unique_ptr<Space> build_envelope();
  void consult_envelope(std::unique_ptr<Space> envelope, Wanted wanted);
  void envelope_without_search();
  void small_exact();
  void large_exact();
  void exact_of_unknown_size(Wanted wanted);
  void exact_of_any_size();
  void short_search();
  void long_search();
  void random_run();
  void views();
  void weak_fairness(const char* plan = "auto");
  /// For what is open when the usual engines have failed, or are about to take very long.
  void last_resorts();

  /// In by_sat.cpp.
  void solve_bounds(Wanted wanted);

  // In by_induction.cpp.
  void induction();
  void induction_if_huge();

  // In seeding.cpp.
  /// Refuses cover times that cannot be kept. find_starts() does so too.
  void prepare();
  /// Comes first. From any start it settles no_errors too. Returns whether anything is left to do.
  bool find_starts();
  /// Asks what holds from the seeds at zero ages, unless the exact engine will be quick and settle more.
  void envelope_from_seeds();
  void views_alone();
  /// Gives what holds of states another chance to hold by configurations.
  void prove_by_configurations();
  /// Marks the tasks whose verdicts say as much by themselves.
  void mark_implied();

  /// In advice.cpp: for the bounds that are left as ranges, a note on what their figures would take.
  void advise_on_ranges();
  /// Likewise: for each property that is open, a note on the largest small population that has a verdict.
  void try_smaller();

 private:
  static constexpr std::string_view kEnvelope = "the envelope";

  bool attempt(FunctionRef<void()> stage, std::string_view name = "");
  bool any_task(FunctionRef<bool(const Task&)> test) const {
    return std::ranges::any_of(ledger_.tasks(), test);
  }
  bool is_open_to_views(const Task& task) const {
    return ledger_.wants(task, Wanted::Open) && task.property->question.kind == Question::Kind::Safety;
  }
  bool is_open_to_induction(const Task& task) const;
  bool is_all_open_to_induction() const;
  bool is_worth_a_search() const { return columns_ || !ledger_.all_violated(); }
  bool may_need_no_edges() const;
  static double columns_of(const Space& space) {
    return space.count(space.reached()).configurations.approximate();
  }
  double rows_for(double cells) const {
    return cells / std::max(columns_.value_or(0), at_.least_columns) - at_.column_cells;
  }

  bool finish(Exploration graph, std::string_view name);
  bool give_up(std::string_view name, std::string_view reason);
  std::unique_ptr<Space> envelope(const Symmetry& symmetry, std::string_view name);
  void consult_exact(Wanted wanted, double most_rows, double most_rows_set_apart);
  bool scan_configurations();
  void prove_by_views();
  void search_early();
  void solve_bound(Task& task);

  void search_from_anywhere(std::size_t budget);
  void seeds_by_views(Universe& universe);
  bool is_tiny() const;
  bool wants_seeds() const;
  std::unique_ptr<Space> from_seeds(std::unique_ptr<Space> space, std::string_view name);
  void prove_from_seeds(Case::Maker make, Method method);
  void ask_envelope_of_seeds(bool even_if_tiny);
  std::string remedy(const Symmetry& symmetry, const std::string& options) const;

  Case& case_;
  Ledger& ledger_;
  const Thresholds at_;
  std::vector<Pair> period_;  // that keeps the cover times
  std::optional<Sampler> sampler_;
  std::shared_ptr<views::Seeds> seeds_;
  std::optional<double> columns_;         // that the exact engine would need, as the envelope tells
  std::optional<double> likely_columns_;  // the same, where it is only for advice
  std::size_t seeds_tried_ = 0;  // how many there were when the envelope last started from them at zero ages
  bool may_try_views_ = true, may_search_early_ = true, may_try_induction_ = true, may_try_smaller_ = true;
  bool may_try_exact_ = true;
  std::set<const Task*> solved_;  // or given up by the SAT solver
  bool is_prepared_ = false, has_ended_ = false;
};

}  // namespace popcheck
