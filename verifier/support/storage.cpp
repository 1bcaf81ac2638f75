#include "support/storage.hpp"

#include <new>
#include <utility>

#include <sys/mman.h>

namespace popcheck {
namespace {

void* checked(void* pages, std::size_t bytes) {
  if (pages == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr): the system's macro
  madvise(pages, bytes, MADV_HUGEPAGE);
  return pages;
}

}  // namespace

Pages::Pages(std::size_t bytes)
    : begin_(
          checked(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), bytes)),
      bytes_(bytes) {}

Pages::~Pages() { munmap(begin_, bytes_); }

void Pages::grow(std::size_t bytes) {
  begin_ = checked(mremap(begin_, bytes_, bytes, MREMAP_MAYMOVE), bytes);
  bytes_ = bytes;
}

void Pages::release(std::size_t offset, std::size_t bytes) {
  madvise(as<char>() + offset, bytes, MADV_DONTNEED);
}

void Pages::swap(Pages& other) noexcept {
  std::swap(begin_, other.begin_);
  std::swap(bytes_, other.bytes_);
}

}  // namespace popcheck
