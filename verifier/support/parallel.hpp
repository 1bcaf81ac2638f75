// All that popcheck uses of TBB, kept behind a light header.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <thread>

#include "support/function_ref.hpp"

namespace popcheck {

constexpr int kMaxThreads = 256;

/// One for each core that the process may use, but no more than its share of the machine's.
int default_threads(int sharers);
/// Runs `work` with that many threads available to it.
void with_threads(int threads, FunctionRef<void()> work);

/// Calls body(begin, end) on pieces of [0, size), of about `grain` items or more, and polls the limits.
void parallel_ranges(std::size_t size, std::size_t grain, FunctionRef<void(std::size_t, std::size_t)> body);

template <class Body>
void parallel_for(std::size_t size, std::size_t grain, const Body& body) {
  parallel_ranges(size, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

/// The least number below `size` for which `test` is true, whatever the threads do.
std::optional<std::size_t> find_first(std::size_t size, FunctionRef<bool(std::size_t)> test);

template <class T, class Less>
void parallel_sort(std::span<T> items, const Less& less) {
  if (items.size() < 16384) return std::sort(items.begin(), items.end(), less);
  const std::array halves{items.first(items.size() / 2), items.subspan(items.size() / 2)};
  std::nth_element(items.begin(), items.begin() + std::ssize(halves[0]), items.end(), less);
  parallel_for(2, 1, [&](std::size_t half) { parallel_sort(halves[half], less); });
}

int thread_count();
int thread_index();

/// One T for each thread, made on first use. Do not keep one in use across a nested parallel loop.
template <class T>
class PerThread {
 public:
  template <class... Arguments>
  T& local(Arguments&&... arguments) {
    std::unique_ptr<Padded>& slot = slots_[thread_index()];
    if (!slot) {
      slot.reset(new Padded{T(std::forward<Arguments>(arguments)...)});
      for (int known = used_;
           known <= thread_index() && !used_.compare_exchange_weak(known, thread_index() + 1);) {
      }
    }
    return slot->value;
  }

  template <class Visit>
  void for_each(const Visit& visit) {
    for (const std::unique_ptr<Padded>& slot : std::span(slots_).first(used_)) {
      if (slot) visit(slot->value);
    }
  }

 private:
  struct alignas(64) Padded {
    T value;
  };
  std::array<std::unique_ptr<Padded>, kMaxThreads> slots_;
  std::atomic<int> used_ = 0;  // no later slot is
};

/// A one-byte lock, for sections of a few instructions.
class SpinLock {
 public:
  void lock() {
    for (unsigned spins = 0; held_.exchange(true, std::memory_order_acquire);) {
      while (held_.load(std::memory_order_relaxed)) {
        if (++spins > 4096) std::this_thread::yield();
      }
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_ = false;
};

}  // namespace popcheck
