// The time, memory and threads that a piece of work may use.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>

#include "support/errors.hpp"
#include "support/function_ref.hpp"

namespace popcheck {

struct Progress {
  const char* phase;
  std::uint64_t states;  // found in this phase
  double phase_seconds;
  double seconds;
  std::uint64_t memory;
  std::size_t cases_done, cases;  // of a command that makes many checks
};

/// Work is passed a budget, and runs inside spend(). The loops beneath it, on whichever thread, then reach
/// that budget through limits.hpp. Budgets that are not parts of one another share nothing.
class Budget {
 public:
  struct Settings {
    int threads = 0;                      // 0 for one on each core
    std::optional<std::uint64_t> memory;  // of the whole process; by default most of what is to be had
    std::optional<double> seconds;
    int sharers = 1;  // processes like this one on the machine, among which the defaults are divided
    const std::atomic<bool>* interrupt = nullptr;      // another thread, or a signal handler, may set it
    std::function<void(const Progress&)> on_progress;  // called from another thread, ten times a second
  };

  /// The clock starts now.
  explicit Budget(Settings settings);
  /// A part, for one case among several. It draws on the same limits, and knows which of them it has hit.
  /// It may have a time limit of its own too, which starts now.
  Budget part(std::optional<double> seconds = std::nullopt) { return {*this, seconds}; }
  ~Budget();

  void spend(FunctionRef<void()> work);

  /// Whether time is up or the user has interrupted, so that nothing is worth starting.
  std::optional<GaveUp> exhausted() const;
  /// Ends all work on the whole budget, as an interrupt does.
  void abandon();
  /// Those of the whole, with the seconds that are left.
  Settings settings() const;
  /// The limit on the whole process, in bytes.
  std::uint64_t memory() const;
  /// The limits that have cut some of its work short.
  std::set<Cause> hits() const;
  void record(Cause cause);
  void count_cases(std::size_t done, std::size_t all);

  struct Alarm;
  struct Meter;
  Meter& meter() const { return *meter_; }

 private:
  Budget(Budget& whole, std::optional<double> seconds);

  std::shared_ptr<Meter> meter_;
  std::shared_ptr<Alarm> alarm_;  // shared with its parts, but for those that have a time limit
  Budget* whole_ = nullptr;
  std::atomic<unsigned> hits_ = 0;
};

}  // namespace popcheck
