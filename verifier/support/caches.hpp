// Tables for one thread, for look-ups that are made at every step. The group `libraries` of bench/run
// compares them with std::unordered_map.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace popcheck {

/// A map from words, by open addressing. No key is all ones.
template <class T>
class WordMap {
 public:
  std::size_t size() const { return size_; }
  /// Null if it is not there. The result lasts until the next add().
  const T* find(std::uint64_t key) const {
    const Entry& entry = entries_[place_of(key)];
    return entry.key == key ? &entry.value : nullptr;
  }
  void prefetch(std::uint64_t key) const { __builtin_prefetch(&entries_[home(key)]); }

  /// For a new key.
  const T& add(std::uint64_t key, const T& value) {
    if (2 * size_++ > mask_) grow();
    return (entries_[place_of(key)] = {key, value}).value;
  }

 private:
  static constexpr std::uint64_t kFree = ~std::uint64_t{0};
  struct Entry {
    std::uint64_t key = kFree;
    T value{};
  };

  std::size_t home(std::uint64_t key) const { return (key * 0x9E3779B97F4A7C15U) >> shift_; }
  std::size_t place_of(std::uint64_t key) const {
    std::size_t at = home(key);
    while (entries_[at].key != key && entries_[at].key != kFree) at = (at + 1) & mask_;
    return at;
  }
  void grow() {
    const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(2 * entries_.size()));
    mask_ = entries_.size() - 1;
    --shift_;
    for (const Entry& entry : old) {
      if (entry.key != kFree) entries_[place_of(entry.key)] = entry;
    }
  }

  std::vector<Entry> entries_ = std::vector<Entry>(1024);
  std::uint64_t mask_ = entries_.size() - 1;
  unsigned shift_ = std::countl_zero(mask_);
  std::size_t size_ = 0;
};

/// A table of a fixed size, in which a newer entry replaces an older. An entry holds its own key.
template <class Entry>
class Memo {
 public:
  Memo() = default;
  /// A power of two, above 1.
  explicit Memo(std::size_t size) : entries_(size), shift_(std::countl_zero(std::uint64_t{size - 1})) {}

  std::size_t size() const { return entries_.size(); }
  /// The one place for this key, whatever is there now.
  Entry& slot(std::uint64_t a, std::uint64_t b) {
    return entries_[((a * 0x9E3779B97F4A7C15U + b) * 0xD6E8FEB86659FD93U) >> shift_];
  }

 private:
  std::vector<Entry> entries_;
  unsigned shift_ = 0;
};

}  // namespace popcheck
