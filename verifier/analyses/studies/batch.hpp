// Many jobs: side by side, with other processes, and not again if they are done already.
#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <mutex>

#include "analyses/studies/job.hpp"

namespace popcheck {

/// Results that outlast the process.
class Store {
 public:
  struct Known {
    std::optional<CheckResult> result;
    std::uint64_t memory = 0;  // the limit that it was found under
    int tries = 0;             // that came to no result
  };

  virtual ~Store() = default;
  /// From any thread, as are the others. The traces of a result have been replayed.
  virtual Known find(const Job& job) = 0;
  /// These throw InputError if they cannot keep it.
  virtual void add(const Job& job, const Finished& finished, std::uint64_t memory) = 0;
  virtual void add_try(const Job& job) = 0;
};

class Board;

/// Other processes.
class Helpers {
 public:
  virtual ~Helpers() = default;
  /// Takes jobs for them until none is left, and returns when those are finished. On a thread of its own.
  virtual void serve(Board& board) = 0;
};

struct BatchSettings {
  std::optional<double> case_seconds;
  Store* store = nullptr;
  Helpers* helpers = nullptr;
  int helper_threads = 0;  // 0 leaves it to each
  bool keeps_traces = true;
  /// Whether a mistake in one job is thrown. It is that of the first job that has one.
  bool ends_at_mistake = false;
  /// Told how many jobs the store had, before any is begun.
  std::function<void(std::size_t)> on_resumed;
  /// Told of each job, in their order, as soon as it and all before it are finished.
  std::function<void(std::size_t, const Finished&)> on_finished;
};

/// Which jobs are left, and what became of the others. For any thread.
class Board {
 public:
  Board(const std::vector<Job>& jobs, const BatchSettings& settings, Budget& budget)
      : jobs_(jobs), settings_(settings), budget_(budget), finished_(jobs.size()) {}

  const Job& job(std::size_t number) const { return jobs_[number]; }
  const BatchSettings& settings() const { return settings_; }
  Budget& budget() const { return budget_; }

  /// Nothing if none is left that is worth starting.
  std::optional<std::size_t> take();
  void finish(std::size_t number, Finished finished);
  /// Ends all work with the exception that is being handled, which run() then throws.
  void fail();

  /// A job that a limit has left no time for is inconclusive.
  std::vector<Finished> run();

 private:
  std::vector<int> resume();
  void work_side_by_side();
  void record(std::size_t number, Finished finished);
  void conclude_the_rest();

  const std::vector<Job>& jobs_;
  const BatchSettings& settings_;
  Budget& budget_;
  std::mutex mutex_;
  std::deque<std::size_t> waiting_;
  std::vector<std::optional<Finished>> finished_;
  std::size_t done_ = 0, told_ = 0;
  std::size_t first_mistake_ = jobs_.size();  // that ends the batch
  std::exception_ptr failure_;
};

}  // namespace popcheck
