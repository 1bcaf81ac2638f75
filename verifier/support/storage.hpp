// Large storage. The elements of the containers never move, so some threads can read while others add more.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace popcheck {

/// An array over all 32-bit indices. Elements come into being, value-initialized, a page at a time.
template <class T>
class PagedArray {
 public:
  PagedArray() = default;
  PagedArray(const PagedArray&) = delete;
  PagedArray& operator=(const PagedArray&) = delete;
  ~PagedArray() {
    for (auto& book : books_) {
      const std::unique_ptr<Book> pages(book.load());
      if (!pages) continue;
      for (auto& page : *pages) delete page.load();
    }
  }

  T& operator[](std::uint32_t index) const {
    Book& book = fetch(books_[index >> 22U]);
    return fetch(book[(index >> 12U) % 1024])[index % 4096];
  }

 private:
  using Page = std::array<T, 4096>;
  using Book = std::array<std::atomic<Page*>, 1024>;

  template <class Part>
  static Part& fetch(std::atomic<Part*>& slot) {
    Part* part = slot.load(std::memory_order_acquire);
    return part != nullptr ? *part : create(slot);
  }

  template <class Part>
  [[gnu::noinline]] static Part& create(std::atomic<Part*>& slot) {
    auto made = std::make_unique<Part>();
    Part* other = nullptr;
    return slot.compare_exchange_strong(other, made.get()) ? *made.release() : *other;
  }

  mutable std::array<std::atomic<Book*>, 1024> books_{};
};

/// Hands out runs of T that live as long as it does. For one thread at a time.
template <class T>
class Arena {
 public:
  T* allocate(std::size_t count) {
    if (count > left_) {
      // Nothing changes unless the block can be had: other threads go on using the arena after a failure.
      next_ =
          blocks_.emplace_back(std::max(count, std::size_t{1024} << std::min<std::size_t>(blocks_.size(), 7)))
              .data();
      left_ = blocks_.back().size();
    }
    left_ -= count;
    next_ += count;
    return next_ - count;
  }

  T* copy(std::span<const T> items) {
    T* place = allocate(items.size());
    std::copy(items.begin(), items.end(), place);
    return place;
  }

 private:
  std::vector<std::vector<T>> blocks_;
  T* next_ = nullptr;
  std::size_t left_ = 0;
};

/// Zeroed memory straight from the system, for a large table: in huge pages where it has them, and paid for
/// only as it is touched. Throws std::bad_alloc.
class Pages {
 public:
  explicit Pages(std::size_t bytes);
  ~Pages();
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  template <class T>
  T* as() const {
    return static_cast<T*>(begin_);
  }

  /// It keeps what it holds, and may move.
  void grow(std::size_t bytes);
  /// Gives a part back, which starts at a page.
  void release(std::size_t offset, std::size_t bytes);
  void swap(Pages& other) noexcept;

 private:
  void* begin_;
  std::size_t bytes_;
};

}  // namespace popcheck
