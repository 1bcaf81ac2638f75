#pragma once

#include <coroutine>
#include <cstddef>
#include <memory>

namespace popcheck {

/// The building of a graph, which can pause and go on. It is a coroutine that yields its number of nodes now
/// and then. What it builds, and starts from, must outlive it.
class [[nodiscard]] Exploration {
 public:
  struct promise_type {
    Exploration get_return_object() { return Exploration(*this); }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(std::size_t so_far) {
      nodes = so_far;
      return {};
    }
    static void return_void() {}
    static void unhandled_exception() { throw; }

    std::size_t nodes = 0;
  };

  /// Returns true once it has ended, or false at a pause with that many nodes. Not after it has thrown.
  bool run(double pause_at = 1e300) {
    while (static_cast<double>(nodes()) < pause_at && step()) {
    }
    return Handle::from_promise(*promise_).done();
  }
  /// To its next pause. Returns false if it has ended instead.
  bool step() {
    const Handle handle = Handle::from_promise(*promise_);
    if (!handle.done()) handle.resume();
    return !handle.done();
  }
  std::size_t nodes() const { return promise_->nodes; }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  struct Destroy {
    void operator()(promise_type* promise) const { Handle::from_promise(*promise).destroy(); }
  };

  explicit Exploration(promise_type& promise) : promise_(&promise) {}

  std::unique_ptr<promise_type, Destroy> promise_;
};

}  // namespace popcheck
