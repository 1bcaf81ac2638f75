// A set of keys of a few words each, which threads share without locks. It lists them as they arrive.
#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "support/bits.hpp"
#include "support/parallel.hpp"
#include "support/storage.hpp"

namespace popcheck {

class KeySet {
 public:
  /// Of each word. The set keeps the last bit of the first for itself.
  static constexpr unsigned kBitsPerWord = 63;

  /// `bits` is how many of them a key of one word can have set, from the lowest.
  KeySet(unsigned words, unsigned bits);

  /// From any thread. The keys stand one after another, so that their waits for memory overlap; they are
  /// spoilt. Some may not count until settle().
  void add(std::span<Word> keys);
  /// From one thread, with no add() under way. It may move the list.
  void settle();

  std::uint32_t size() const { return size_; }
  const Word* operator[](std::uint32_t place) const { return list_.as<Word>() + std::size_t{place} * words_; }

  /// Ends the adding, and makes find() possible.
  void index();
  std::optional<std::uint32_t> find(const Word* key) const;
  /// For keys that will soon be looked for.
  void prefetch(std::span<const Word> keys) const;

 private:
  std::size_t home(const Word* key) const;
  bool insert(const Word* key, std::size_t slot);
  void grow();
  std::uint32_t rank(Word key) const;
  std::size_t dense_words() const { return (std::size_t{1} << key_bits_) / 64 + 1; }
  std::size_t slots() const { return std::size_t{1} << bits_; }
  std::size_t capacity() const { return slots() / 4 * 3; }

  unsigned words_;
  unsigned key_bits_;
  unsigned bits_ = 10;
  Pages table_;  // of keys; after index(), of one more than their places
  // Once it would take no more room, the table is a bit for each key that there can be. index() then counts
  // the keys before each word, and lists their places in the order of the keys.
  bool is_dense_ = false;
  std::vector<std::uint32_t> before_, places_;
  Pages list_;
  PerThread<std::vector<Word>> waiting_;  // for room
  alignas(64) std::atomic<std::size_t> claimed_ = 0;
  std::atomic<std::uint32_t> size_ = 0;
};

}  // namespace popcheck
