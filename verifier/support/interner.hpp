#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "support/errors.hpp"
#include "support/parallel.hpp"
#include "support/storage.hpp"

namespace popcheck {

/// Numbers distinct sequences of integers from 0, in the order in which they arrive from any thread.
template <class T>
class Interner {
 public:
  using Key = std::span<const T>;
  struct Entry {
    std::uint32_t id;
    bool is_new;
  };

  Entry intern(Key key) {
    const std::uint64_t code = hash(key);
    Shard& shard = shards_[code >> kShardShift];
    const std::scoped_lock lock(shard.lock);
    if (shard.used * 3 >= shard.slots.size() * 2) grow(shard);
    Slot& slot = shard.slots[probe(shard, key, code)];
    if (slot.id != kFree) return {slot.id, false};
    const T* stored = arenas_.local().copy(key);
    const std::uint32_t id = size_.fetch_add(1, std::memory_order_relaxed);
    if (id >= kCapacity) throw LimitReached("there are more than four billion things to number");
    keys_[id] = Key(stored, key.size());
    slot = {static_cast<std::uint32_t>(code), id};
    ++shard.used;
    return {id, true};
  }

  /// Only while no thread interns.
  std::optional<std::uint32_t> find(Key key) const {
    const std::uint64_t code = hash(key);
    const Shard& shard = shards_[code >> kShardShift];
    if (shard.slots.empty()) return std::nullopt;
    const std::uint32_t id = shard.slots[probe(shard, key, code)].id;
    return id == kFree ? std::nullopt : std::optional(id);
  }

  Key operator[](std::uint32_t id) const { return keys_[id]; }
  std::uint32_t size() const { return size_.load(std::memory_order_relaxed); }

 private:
  static constexpr std::uint32_t kFree = ~std::uint32_t{0};
  static constexpr std::uint32_t kCapacity = 4'000'000'000;
  static constexpr unsigned kShardShift = 56;

  struct Slot {
    std::uint32_t code = 0;
    std::uint32_t id = kFree;
  };
  struct alignas(64) Shard {
    SpinLock lock;
    std::size_t used = 0;
    std::vector<Slot> slots;
  };

  static std::uint64_t hash(Key key) {
    std::uint64_t code = key.size();
    for (const T item : key) {
      code = (code ^ static_cast<std::uint64_t>(item)) * 0x9E3779B97F4A7C15U;
      code ^= code >> 32U;
    }
    code *= 0xD6E8FEB86659FD93U;
    return code ^ (code >> 32U);
  }

  std::size_t probe(const Shard& shard, Key key, std::uint64_t code) const {
    const std::size_t mask = shard.slots.size() - 1;
    for (std::size_t at = static_cast<std::uint32_t>(code) & mask;; at = (at + 1) & mask) {
      const Slot slot = shard.slots[at];
      if (slot.id == kFree) return at;
      if (slot.code == static_cast<std::uint32_t>(code) && std::ranges::equal(keys_[slot.id], key)) return at;
    }
  }

  static void grow(Shard& shard) {
    std::vector<Slot> slots(std::max<std::size_t>(shard.slots.size() * 2, 8));
    for (const Slot slot : shard.slots) {
      if (slot.id == kFree) continue;
      std::size_t at = slot.code & (slots.size() - 1);
      while (slots[at].id != kFree) at = (at + 1) & (slots.size() - 1);
      slots[at] = slot;
    }
    shard.slots = std::move(slots);
  }

  std::vector<Shard> shards_ = std::vector<Shard>(std::size_t{1} << (64 - kShardShift));
  PagedArray<Key> keys_;
  PerThread<Arena<T>> arenas_;
  alignas(64) std::atomic<std::uint32_t> size_ = 0;
};

}  // namespace popcheck
