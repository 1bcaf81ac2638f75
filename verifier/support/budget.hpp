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
    const std::atomic<bool>* interrupt = nullptr;      // another thread, or a signal handler, may set it
    std::function<void(const Progress&)> on_progress;  // called from another thread, ten times a second
  };

  /// The clock starts now.
  explicit Budget(Settings settings);
  /// A part, for one case among several. It draws on the same limits, and knows which of them it has hit.
  Budget part() { return {meter_, *this}; }
  ~Budget();

  void spend(FunctionRef<void()> work);

  /// Whether time is up or the user has interrupted, so that nothing is worth starting.
  std::optional<GaveUp> exhausted() const;
  /// The limits that have cut some of its work short.
  std::set<Cause> hits() const;
  void record(Cause cause);
  void count_cases(std::size_t done, std::size_t all);

  struct Meter;
  Meter& meter() const { return *meter_; }

 private:
  Budget(std::shared_ptr<Meter> meter, Budget& whole) : meter_(std::move(meter)), whole_(&whole) {}

  std::shared_ptr<Meter> meter_;
  Budget* whole_ = nullptr;
  std::atomic<unsigned> hits_ = 0;
};

}  // namespace popcheck
