#include "support/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "support/limits.hpp"
#include "support/machine.hpp"

#ifdef POPCHECK_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace popcheck {
namespace {

// Debian's TBB is not built for ThreadSanitizer, which must therefore be told where a loop begins and ends.
#ifdef POPCHECK_TSAN
void happens_before(void* event) { __tsan_release(event); }
void happens_after(void* event) { __tsan_acquire(event); }
#else
void happens_before(void*) {}
void happens_after(void*) {}
#endif

// A loop that throws ends too.
template <void (*kNote)(void*)>
struct AtExit {
  void* event;
  ~AtExit() { kNote(event); }
};

}  // namespace

int default_threads(int sharers) {
  const int cores = tbb::info::default_concurrency();  // those of the affinity mask
  const std::optional<int> quota = cores_in_quota();
  return quota ? std::clamp(*quota / sharers, 1, cores) : cores;
}

void with_threads(int threads, FunctionRef<void()> work) {
  const int count = std::min(threads, kMaxThreads);
  // TBB obeys the least of these controls in the process, so one is made only to raise its default.
  std::optional<tbb::global_control> workers;
  if (count > tbb::info::default_concurrency())
    workers.emplace(tbb::global_control::max_allowed_parallelism, kMaxThreads);
  tbb::task_arena(count).execute([&] { work(); });
}

void parallel_ranges(std::size_t size, std::size_t grain, FunctionRef<void(std::size_t, std::size_t)> body) {
  const auto run = [&, tie = limits::tie](std::size_t begin, std::size_t end) {
    const limits::Scope scope(tie);
    for (; begin < end; begin += grain) {
      limits::check();
      body(begin, std::min(begin + grain, end));
    }
  };
  if (size <= grain) return run(0, size);
  // The loop has a context of its own: if an outer loop's failure cancelled it, it would return as though it
  // had finished. Isolation keeps a waiting thread from taking on the outer loop's work meanwhile.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  char begun = 0;
  char ended = 0;
  happens_before(&begun);
  const AtExit<happens_after> whole{&ended};
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, size, grain),
        [&](const tbb::blocked_range<std::size_t>& range) {
          happens_after(&begun);
          const AtExit<happens_before> part{&ended};
          run(range.begin(), range.end());
        },
        context);
  });
}

std::optional<std::size_t> find_first(std::size_t size, FunctionRef<bool(std::size_t)> test) {
  std::atomic<std::size_t> first = size;
  parallel_for(size, 64, [&](std::size_t i) {
    std::size_t known = first;
    if (i > known || !test(i)) return;
    while (i < known && !first.compare_exchange_weak(known, i)) {
    }
  });
  return first < size ? std::optional<std::size_t>(first) : std::nullopt;
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

int thread_index() { return std::max(tbb::this_task_arena::current_thread_index(), 0); }

}  // namespace popcheck
