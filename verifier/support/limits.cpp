#include "support/limits.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <limits>
#include <mutex>

#include <fmt/format.h>

#include "support/machine.hpp"
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "support/errors.hpp"
#include "support/text.hpp"

namespace popcheck::limits {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

std::atomic<std::uint64_t> memory_limit = kUnlimited;
std::atomic<std::uint64_t> shortages = 0;
std::atomic<std::size_t> cases_done = 0;
std::atomic<std::size_t> cases = 0;
std::atomic<bool> timed_out = false;
std::atomic<bool> interrupted = false;
std::atomic<Clock::time_point> inner_deadline = Clock::time_point::max();
std::atomic<const char*> phase = "starting";
std::atomic<std::uint64_t> phase_states = 0;
std::atomic<Clock::time_point> phase_start;

std::uint64_t default_memory() { return resident_bytes() + available_bytes() / 5 * 4; }

void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

std::string out_of_memory() {
  if (memory_limit == kUnlimited) return "memory ran out";
  return fmt::format("the memory limit of {} was reached (see --memory)",
                     format_bytes(static_cast<double>(memory_limit)));
}

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void watch(const std::stop_token& stop, const Settings& settings) {
  const Clock::time_point start = Clock::now();
  std::mutex mutex;
  std::condition_variable_any wake;
  std::unique_lock lock(mutex);
  for (unsigned tick = 1; !stop.stop_requested(); ++tick) {
    const std::uint64_t memory = resident_bytes();
    const double seconds = seconds_since(start);
    if (settings.seconds && seconds >= *settings.seconds) timed_out = true;
    if (must_stop() || memory > memory_limit) detail::alarm = true;
    if (settings.on_progress && tick % 20 == 0) {
      settings.on_progress(
          {phase, phase_states, seconds_since(phase_start), seconds, memory, cases_done, cases});
    }
    wake.wait_for(lock, stop, std::chrono::milliseconds(5), [] { return false; });
  }
}

}  // namespace

std::atomic<bool> detail::alarm = false;

void detail::examine_alarm() {
  if (interrupted) throw LimitReached("interrupted");
  if (must_stop()) throw LimitReached("the time limit was reached (see --timeout)");
  if (!admits(1)) throw LimitReached(out_of_memory());
  alarm = false;
}

Watchdog::Watchdog(Settings settings) {
  memory_limit = settings.memory ? *settings.memory : default_memory();
  begin_phase("starting");
  thread_ = std::jthread([all = std::move(settings)](const std::stop_token& stop) { watch(stop, all); });
}

Watchdog::~Watchdog() {
  thread_.request_stop();
  thread_.join();
  memory_limit = kUnlimited;
  timed_out = detail::alarm = false;
}

bool must_stop() { return timed_out || interrupted || Clock::now() > inner_deadline.load(); }

void interrupt() { interrupted = detail::alarm = true; }

bool was_interrupted() { return interrupted; }

std::uint64_t memory_left() {
  const std::uint64_t limit = memory_limit;
  return limit == kUnlimited ? limit : limit - std::min(limit, resident_bytes());
}

bool admits(std::uint64_t bytes) {
  if (bytes <= memory_left()) return true;
  return_free_memory();
  if (bytes <= memory_left()) return true;
  ++shortages;
  return false;
}

std::uint64_t memory_shortages() { return shortages; }

void require_memory(double bytes, const std::string& what) {
  if (!admits(static_cast<std::uint64_t>(std::min(bytes, 1e19)))) {
    const auto left = static_cast<double>(memory_left());
    throw LimitReached(fmt::format("{} would take about {}, and {} is left (see --memory)", what,
                                   format_bytes(bytes), format_bytes(left)));
  }
}

std::optional<std::string> attempt(const std::function<void()>& work) {
  std::string reason;
  try {
    work();
    return std::nullopt;
  } catch (const LimitReached& limit) {
    reason = limit.what();
  } catch (const std::bad_alloc&) {
    reason = out_of_memory();
  }
  return_free_memory();
  return reason;
}

std::optional<std::string> attempt_within(double seconds, const std::function<void()>& work) {
  struct Restore {
    ~Restore() { inner_deadline = Clock::time_point::max(); }
  } const restore;
  inner_deadline =
      Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  return attempt(work);
}

void count_cases(std::size_t done, std::size_t all) {
  cases_done = done;
  cases = all;
}

void begin_phase(const char* name) {
  phase = name;
  phase_states = 0;
  phase_start = Clock::now();
}

void add_states(std::uint64_t found) { phase_states.fetch_add(found, std::memory_order_relaxed); }

}  // namespace popcheck::limits
