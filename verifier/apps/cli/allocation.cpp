// The watchdog sees memory only after it is used, and one large block could pass the limit by far before it
// looks. So the program asks first, for each large block. The library leaves operator new to its host.
#include <cstdlib>
#include <new>

#include "support/limits.hpp"

#ifndef POPCHECK_SANITIZED  // a sanitizer brings its own

void* operator new(std::size_t size) {
  constexpr std::size_t kLarge = std::size_t{2} << 20U;
  void* block = size < kLarge || popcheck::limits::admits(size) ? std::malloc(size == 0 ? 1 : size) : nullptr;
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }

#endif
