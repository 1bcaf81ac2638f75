// Memory, time and Ctrl-C. They belong to the process, so one watchdog thread observes them, and every long
// loop polls check(), which costs one load.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <thread>

namespace popcheck::limits {

struct Progress {
  const char* phase;
  std::uint64_t states;  // found in this phase
  double phase_seconds;
  double seconds;
  std::uint64_t memory;
  std::size_t cases_done, cases;  // of a command that makes many checks
};

struct Settings {
  std::optional<std::uint64_t> memory;  // bytes; by default most of what the machine or its cgroup allows
  std::optional<double> seconds;
  std::function<void(const Progress&)> on_progress;  // called from the watchdog, ten times a second
};

/// Enforces the limits while it lives. There is one at a time.
class Watchdog {
 public:
  explicit Watchdog(Settings settings);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

 private:
  std::jthread thread_;
};

namespace detail {
extern std::atomic<bool> alarm;
void examine_alarm();
}  // namespace detail

/// Throws LimitReached once a limit is hit. The memory limit lifts again when memory has been freed.
inline void check() {
  if (detail::alarm.load(std::memory_order_relaxed)) detail::examine_alarm();
}

/// Whether time is up or the user has interrupted, so that no other method is worth starting.
bool must_stop();

/// Safe to call from a signal handler.
void interrupt();
bool was_interrupted();

/// The bytes that may still be allocated.
std::uint64_t memory_left();

/// Whether that many more fit. It allocates nothing.
bool admits(std::uint64_t bytes);

/// How often memory has been short so far.
std::uint64_t memory_shortages();

/// Throws LimitReached, naming `what` and its size, unless that many more bytes fit.
void require_memory(double bytes, const std::string& what);

/// Runs `work`. Returns why it was cut short, if it was.
std::optional<std::string> attempt(const std::function<void()>& work);

/// The same, with a shorter time limit for the while. Not for use side by side with other work.
std::optional<std::string> attempt_within(double seconds, const std::function<void()>& work);

void count_cases(std::size_t done, std::size_t all);
void begin_phase(const char* name);
void add_states(std::uint64_t found);

}  // namespace popcheck::limits
