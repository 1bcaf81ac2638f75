// A watchdog thread for each whole budget raises an alarm at a limit, so that a loop polls with one load.
#include "support/budget.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "support/limits.hpp"
#include "support/machine.hpp"
#include "support/parallel.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace popcheck {

struct Budget::Alarm {
  explicit Alarm(std::optional<double> at) : deadline(at) {}

  const std::optional<double> deadline;  // of a part, on the clock of the whole
  std::atomic<bool> is_raised = false;
};

struct Budget::Meter {
  explicit Meter(Settings given)
      : settings(std::move(given)),
        memory(settings.memory ? *settings.memory
                               : resident_bytes() + available_bytes() / 5 * 4 / settings.sharers),
        watchdog([this](const std::stop_token& stop) { watch(stop); }) {}

  bool is_interrupted() const {
    return is_abandoned || (settings.interrupt != nullptr && *settings.interrupt);
  }
  bool is_past(std::optional<double> deadline) const { return deadline && clock.seconds() >= *deadline; }

  std::shared_ptr<Alarm> add_alarm(std::optional<double> deadline) {
    auto made = std::make_shared<Alarm>(deadline);
    const std::scoped_lock lock(alarms_mutex);
    alarms.push_back(made);
    return made;
  }

  void raise_alarms(bool for_all) {
    const std::scoped_lock lock(alarms_mutex);
    std::erase_if(alarms, [&](const std::weak_ptr<Alarm>& known) {
      const std::shared_ptr<Alarm> alarm = known.lock();
      if (alarm && (for_all || is_past(alarm->deadline))) alarm->is_raised = true;
      return !alarm;
    });
  }
  std::uint64_t memory_left() const { return memory - std::min(memory, resident_bytes()); }

  void watch(const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any wake;
    std::unique_lock lock(mutex);
    for (unsigned tick = 1; !stop.stop_requested(); ++tick) {
      const std::uint64_t used = resident_bytes();
      raise_alarms(is_interrupted() || is_past(settings.seconds) || used > memory);
      if (settings.on_progress && tick % 20 == 0)
        settings.on_progress(
            {phase, states, clock.seconds() - phase_start, clock.seconds(), used, cases_done, cases});
      wake.wait_for(lock, stop, std::chrono::milliseconds(5), [] { return false; });
    }
  }

  const Settings settings;
  const std::uint64_t memory;
  const Stopwatch clock;
  std::atomic<bool> is_abandoned = false;
  std::mutex alarms_mutex;
  std::vector<std::weak_ptr<Alarm>> alarms;
  alignas(64) std::atomic<std::uint64_t> states = 0;
  std::atomic<const char*> phase = "starting";
  std::atomic<double> phase_start = 0;
  std::atomic<std::size_t> cases_done = 0, cases = 0;
  std::jthread watchdog;
};

Budget::Budget(Settings settings)
    : meter_(std::make_shared<Meter>(std::move(settings))), alarm_(meter_->add_alarm({})) {}

Budget::Budget(Budget& whole, std::optional<double> seconds)
    : meter_(whole.meter_),
      alarm_(seconds ? meter_->add_alarm(meter_->clock.seconds() + *seconds) : whole.alarm_),
      whole_(&whole) {
  if (exhausted()) alarm_->is_raised = true;
}

Budget::~Budget() = default;

void Budget::spend(FunctionRef<void()> work) {
  const auto tied = [&] {
    const limits::Scope scope({.budget = this, .alarm = &alarm_->is_raised});
    work();
  };
  if (limits::tie.budget != nullptr && limits::tie.budget->meter_ == meter_) return tied();
  const Settings& given = meter_->settings;
  with_threads(given.threads > 0 ? given.threads : default_threads(given.sharers), tied);
}

std::optional<GaveUp> Budget::exhausted() const {
  if (meter_->is_interrupted()) return GaveUp(Cause::Interrupt, "interrupted");
  if (meter_->is_past(meter_->settings.seconds))
    return GaveUp(Cause::Time, "the time limit was reached (see --timeout)");
  if (meter_->is_past(alarm_->deadline))
    return GaveUp(Cause::Time, "the time limit for one case was reached (see --case-timeout)");
  return std::nullopt;
}

void Budget::abandon() { meter_->is_abandoned = true; }

Budget::Settings Budget::settings() const {
  Settings now = meter_->settings;
  if (now.seconds) *now.seconds -= meter_->clock.seconds();
  return now;
}

std::uint64_t Budget::memory() const { return meter_->memory; }

std::set<Cause> Budget::hits() const {
  std::set<Cause> causes;
  for (const Cause cause : {Cause::Time, Cause::Memory, Cause::Interrupt}) {
    if ((hits_ >> static_cast<unsigned>(cause) & 1U) != 0) causes.insert(cause);
  }
  return causes;
}

void Budget::record(Cause cause) {
  hits_ |= 1U << static_cast<unsigned>(cause);
  if (whole_ != nullptr) whole_->record(cause);
}

void Budget::count_cases(std::size_t done, std::size_t all) {
  meter_->cases_done = done;
  meter_->cases = all;
}

namespace limits {
namespace {

void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

GaveUp out_of_memory() {
  if (tie.budget == nullptr) return {Cause::Memory, "memory ran out"};
  return {Cause::Memory, fmt::format("the memory limit of {} was reached (see --memory)",
                                     format_bytes(static_cast<double>(tie.budget->meter().memory)))};
}

}  // namespace

void examine_alarm() {
  if (const std::optional<GaveUp> end = tie.budget->exhausted()) throw GaveUp(*end);
  if (!admits(1)) throw out_of_memory();
  *tie.alarm = false;
}

bool admits(std::uint64_t bytes) {
  if (tie.budget == nullptr || bytes <= tie.budget->meter().memory_left()) return true;
  return_free_memory();
  return bytes <= tie.budget->meter().memory_left();
}

void require_memory(double bytes, const std::string& what) {
  constexpr double kNoMachineHas = 1e14;
  const std::string need = fmt::format("{} would take about {}", what, format_bytes(bytes));
  if (bytes > kNoMachineHas) throw GaveUp(Cause::TooLarge, need);
  if (admits(static_cast<std::uint64_t>(bytes))) return;
  throw GaveUp(Cause::Memory, "{}, and {} is left (see --memory)", need,
               format_bytes(static_cast<double>(tie.budget->meter().memory_left())));
}

std::optional<GaveUp> attempt(FunctionRef<void()> work) {
  std::optional<GaveUp> obstacle;
  try {
    work();
    return std::nullopt;
  } catch (const GaveUp& reason) {
    obstacle = reason;
  } catch (const std::bad_alloc&) {
    obstacle = out_of_memory();
  }
  if (tie.budget != nullptr && is_limit(obstacle->cause())) tie.budget->record(obstacle->cause());
  return_free_memory();
  return obstacle;
}

void begin_phase(const char* name) {
  if (tie.budget == nullptr) return;
  Budget::Meter& meter = tie.budget->meter();
  meter.phase = name;
  meter.states = 0;
  meter.phase_start = meter.clock.seconds();
}

void add_states(std::uint64_t found) {
  if (tie.budget != nullptr) tie.budget->meter().states.fetch_add(found, std::memory_order_relaxed);
}

}  // namespace limits
}  // namespace popcheck
