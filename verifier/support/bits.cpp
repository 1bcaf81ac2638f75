#include "support/bits.hpp"

namespace popcheck {
namespace {

#ifdef __x86_64__
[[gnu::target("popcnt")]] std::uint64_t count_natively(const Word* words, std::size_t size) {
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < size; ++i) total += __builtin_popcountll(words[i]);
  return total;
}
#endif

}  // namespace

std::uint64_t count_bits(const Word* words, std::size_t size) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("popcnt")) return count_natively(words, size);
#endif
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < size; ++i) total += count_bits(words[i]);
  return total;
}

}  // namespace popcheck
