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

/// Numbers distinct sequences of integers from 0, in the order in which they arrive from any thread. A known
/// key is found without a write, so threads share the table's cache lines; only a new key takes the lock.
template <class T>
class Interner {
 public:
  using Key = std::span<const T>;
  struct Entry {
    std::uint32_t id;
    bool is_new;
  };

  /// Keys to be numbered together. Their waits for memory overlap, and the new ones get adjacent numbers.
  class Batch {
   public:
    void add(Key key) {
      requests_.push_back({items_.size(), static_cast<std::uint32_t>(key.size()), hash(key), {kNone, false}});
      items_.insert(items_.end(), key.begin(), key.end());
    }
    /// For the key that was added at this place, once the batch has been interned.
    Entry operator[](std::size_t place) const { return requests_[place].entry; }
    /// Of all its keys together.
    std::size_t length() const { return items_.size(); }
    void clear() {
      requests_.clear();
      items_.clear();
    }

   private:
    friend Interner;
    struct Request {
      std::size_t begin;
      std::uint32_t size, code;
      Entry entry;
    };
    Key key(const Request& request) const { return {items_.data() + request.begin, request.size}; }

    std::vector<Request> requests_;
    std::vector<T> items_;
  };

  Interner() { table_ = tables_.emplace_back(std::make_unique<Table>(6)).get(); }

  Entry intern(Key key) {
    const std::uint32_t code = hash(key);
    if (const std::uint32_t id = look_up(key, code); id != kNone) return {id, false};
    const std::scoped_lock lock(lock_);
    return insert(key, code);
  }

  void intern(Batch& batch) {
    // A look-up reads a slot, then where the key is, then the key.
    const Table& table = *table_.load(std::memory_order_acquire);
    for (const auto& request : batch.requests_) __builtin_prefetch(&table.slots[table.home(request.code)]);
    for (auto& request : batch.requests_) {
      request.entry.id = table.probe(request.code, [](std::uint32_t) { return true; }).id;
      if (request.entry.id != kNone) __builtin_prefetch(&keys_[request.entry.id]);
    }
    for (const auto& request : batch.requests_) {
      if (request.entry.id != kNone) __builtin_prefetch(keys_[request.entry.id].data());
    }
    bool complete = true;
    for (auto& request : batch.requests_) {
      if (request.entry.id != kNone && !has_key(request.entry.id, batch.key(request)))
        request.entry.id = kNone;
      complete &= request.entry.id != kNone;
    }
    if (complete) return;
    const std::scoped_lock lock(lock_);
    for (auto& request : batch.requests_) {
      if (request.entry.id == kNone) request.entry = insert(batch.key(request), request.code);
    }
  }

  /// It may miss a key that another thread is interning.
  std::optional<std::uint32_t> find(Key key) const {
    const std::uint32_t id = look_up(key, hash(key));
    return id == kNone ? std::nullopt : std::optional(id);
  }

  Key operator[](std::uint32_t id) const { return keys_[id]; }
  std::uint32_t size() const { return size_.load(std::memory_order_relaxed); }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};
  static constexpr std::uint32_t kCapacity = 2'000'000'000;

  // A slot is | code: 32 bits | id + 1: 32 bits |, or zero. A code's high bits place it, so that growth
  // reads and writes in order.
  struct Table {
    struct Place {
      std::size_t slot;
      std::uint32_t id;
    };

    explicit Table(unsigned size_bits) : bits(size_bits), slots(std::size_t{1} << bits) {}
    std::size_t home(std::uint32_t code) const { return code >> (32 - bits); }

    // The first slot with this code whose id is accepted, or else the free one where it would go.
    template <class Accept>
    Place probe(std::uint32_t code, const Accept& accept) const {
      for (std::size_t at = home(code);; at = (at + 1) & (slots.size() - 1)) {
        const std::uint64_t slot = slots[at].load(std::memory_order_acquire);
        const std::uint32_t id = static_cast<std::uint32_t>(slot) - 1;
        if (slot == 0 || (slot >> 32U == code && accept(id))) return {at, id};
      }
    }

    unsigned bits;
    std::vector<std::atomic<std::uint64_t>> slots;
  };

  static std::uint32_t hash(Key key) {
    std::uint64_t code = key.size();
    for (const T item : key) {
      code = (code ^ static_cast<std::uint64_t>(item)) * 0x9E3779B97F4A7C15U;
      code ^= code >> 32U;
    }
    return static_cast<std::uint32_t>((code * 0xD6E8FEB86659FD93U) >> 32U);
  }

  bool has_key(std::uint32_t id, Key key) const { return std::ranges::equal(keys_[id], key); }

  std::uint32_t look_up(Key key, std::uint32_t code) const {
    const Table& table = *table_.load(std::memory_order_acquire);
    return table.probe(code, [&](std::uint32_t id) { return has_key(id, key); }).id;
  }

  // Under the lock.
  Entry insert(Key key, std::uint32_t code) {
    const std::uint32_t next = size();
    if (std::size_t{next} * 3 >= tables_.back()->slots.size() * 2) grow();
    Table& table = *tables_.back();
    const auto place = table.probe(code, [&](std::uint32_t id) { return has_key(id, key); });
    if (place.id != kNone) return {place.id, false};
    if (next == kCapacity) throw GaveUp(Cause::TooLarge, "there are more than two billion things to number");
    keys_[next] = Key(arena_.copy(key), key.size());
    size_.store(next + 1, std::memory_order_relaxed);
    table.slots[place.slot].store(std::uint64_t{code} << 32U | (next + 1), std::memory_order_release);
    return {next, true};
  }

  void grow() {
    auto larger = std::make_unique<Table>(tables_.back()->bits + 1);
    for (const std::atomic<std::uint64_t>& old : tables_.back()->slots) {
      const std::uint64_t slot = old.load(std::memory_order_relaxed);
      if (slot == 0) continue;
      const auto place = larger->probe(slot >> 32U, [](std::uint32_t) { return false; });
      larger->slots[place.slot].store(slot, std::memory_order_relaxed);
    }
    table_.store(tables_.emplace_back(std::move(larger)).get(), std::memory_order_release);
  }

  std::atomic<const Table*> table_;
  PagedArray<Key> keys_;
  alignas(64) SpinLock lock_;
  std::atomic<std::uint32_t> size_ = 0;
  std::vector<std::unique_ptr<Table>> tables_;  // the outgrown ones stay, as a thread may be reading one
  Arena<T> arena_;
};

}  // namespace popcheck
