#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace popcheck {

/// SplitMix64. A seed must mean the same run everywhere, and the standard distributions vary.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// For a `limit` far below 2^64.
  std::uint64_t below(std::uint64_t limit) {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
    return (z ^ (z >> 31U)) % limit;
  }

  /// Above 0, and at most 1.
  double fraction() {
    constexpr std::uint64_t kGrains = std::uint64_t{1} << 53U;
    return static_cast<double>(below(kGrains) + 1) / kGrains;
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace popcheck
