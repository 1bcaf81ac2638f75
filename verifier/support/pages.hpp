#pragma once

#include <cstddef>

namespace popcheck {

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
