// What a loop needs of the budget that its thread is spending. With none, there are no limits.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "support/errors.hpp"
#include "support/function_ref.hpp"
#include "support/override.hpp"

namespace popcheck {

class Budget;

namespace limits {

/// A thread's tie to a budget. A parallel loop hands it on to the threads that help.
struct Tie {
  Budget* budget = nullptr;
  std::atomic<bool>* alarm = nullptr;
};
inline constinit thread_local Tie tie;

struct Scope : Override<Tie> {
  explicit Scope(Tie inner) : Override(tie, inner) {}
};

void examine_alarm();

/// Throws GaveUp once a limit is hit. The memory limit lifts again when memory has been freed.
inline void check() {
  if (tie.alarm != nullptr && tie.alarm->load(std::memory_order_relaxed)) examine_alarm();
}

/// Whether that many more bytes fit. It allocates nothing.
bool admits(std::uint64_t bytes);
/// Throws GaveUp, naming `what` and its size, unless they do.
void require_memory(double bytes, const std::string& what);

/// Runs `work`. Returns why it gave up, if it did; a limit is also recorded in the budget.
std::optional<GaveUp> attempt(FunctionRef<void()> work);

void begin_phase(const char* name);
void add_states(std::uint64_t found);

}  // namespace limits
}  // namespace popcheck
