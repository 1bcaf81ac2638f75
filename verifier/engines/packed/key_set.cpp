// Open addressing. A slot is empty while its first word is zero, and a thread takes it by a compare-and-swap
// on that word. A longer key first writes kBusy there, and the real word last, so no one reads half a key.
// Slots are never given up, and the table grows only between rounds of adding.
#include "engines/packed/key_set.hpp"

#include "support/limits.hpp"

namespace popcheck {

constexpr Word kFull = Word{1} << KeySet::kBitsPerWord;
constexpr Word kBusy = 1;
constexpr std::size_t kAhead = 32;  // fetches under way

KeySet::KeySet(unsigned words, unsigned bits)
    : words_(words),
      key_bits_(bits),
      table_(slots() * words * sizeof(Word)),
      list_(capacity() * words * sizeof(Word)) {}

// By the high bits of the hash, so that growth reads and writes in order.
inline std::size_t KeySet::home(const Word* key) const {
  Word code = key[0] & ~kFull;
  if (is_dense_) return code / 64;
  for (unsigned i = 1; i < words_; ++i) code = std::rotl(code * 0xD6E8FEB86659FD93U, 29) ^ key[i];
  code *= 0x9E3779B97F4A7C15U;
  return ((code ^ code >> 32U) * 0xD6E8FEB86659FD93U) >> (64 - bits_);
}

// Returns whether it is new.
[[gnu::always_inline]] inline bool KeySet::insert(const Word* key, std::size_t slot) {
  if (is_dense_) {
    const std::atomic_ref word(table_.as<Word>()[slot]);
    const Word bit = Word{1} << (key[0] % 64);
    return (word.load(std::memory_order_relaxed) & bit) == 0 &&
           (word.fetch_or(bit, std::memory_order_relaxed) & bit) == 0;
  }
  const Word head = key[0] | kFull;
  for (;; slot = (slot + 1) & (slots() - 1)) {
    Word* place = table_.as<Word>() + slot * words_;
    const std::atomic_ref first(*place);
    Word found = first.load(std::memory_order_acquire);
    if (found == 0 &&
        first.compare_exchange_strong(found, words_ == 1 ? head : kBusy, std::memory_order_acquire)) {
      if (words_ == 1) return true;
      std::copy(key + 1, key + words_, place + 1);
      first.store(head, std::memory_order_release);
      return true;
    }
    while (found == kBusy) found = first.load(std::memory_order_acquire);
    if (found == head && (words_ == 1 || std::equal(key + 1, key + words_, place + 1))) return false;
  }
}

void KeySet::add(std::span<Word> keys) {
  const std::size_t count = keys.size() / words_;
  if (claimed_.fetch_add(count) + count > capacity()) {
    claimed_ -= count;
    waiting_.local().insert(waiting_.local().end(), keys.begin(), keys.end());
    return;
  }
  std::array<std::size_t, kAhead> homes{};
  std::size_t fresh = 0;
  for (std::size_t i = 0; i < count + kAhead; ++i) {
    if (i >= kAhead) {
      const Word* key = &keys[(i - kAhead) * words_];
      const bool is_new = insert(key, homes[i % kAhead]);
      for (unsigned word = 0; word < words_; ++word) keys[fresh * words_ + word] = key[word];
      fresh += is_new ? 1 : 0;
    }
    if (i < count)
      __builtin_prefetch(table_.as<Word>() + (homes[i % kAhead] = home(&keys[i * words_])) * words_);
  }
  claimed_ -= count - fresh;
  std::copy_n(keys.data(), fresh * words_, list_.as<Word>() + std::size_t{size_.fetch_add(fresh)} * words_);
}

void KeySet::settle() {
  constexpr std::size_t kPiece = 128;
  std::vector<std::vector<Word>> waiting;
  waiting_.for_each([&](std::vector<Word>& keys) { waiting.push_back(std::exchange(keys, {})); });
  for (std::vector<Word>& keys : waiting) {
    for (std::span<Word> rest = keys; !rest.empty();) {
      if (size_ + kPiece > capacity()) grow();
      const std::span<Word> piece = rest.first(std::min(rest.size(), kPiece * words_));
      rest = rest.subspan(piece.size());
      add(piece);
    }
  }
  if (size_ > capacity() / 16 * 15) grow();  // sooner than let many wait
}

// The old table is given back as it is read, so the two never take more than the new one.
void KeySet::grow() {
  constexpr std::size_t kPiece = std::size_t{1} << 18U;  // slots
  const std::size_t bytes = slots() * words_ * sizeof(Word);
  if (bits_ == 31) throw GaveUp(Cause::TooLarge, "there are more than 1,600,000,000 configurations");
  if (bytes > kPiece && !limits::admits(bytes)) throw std::bad_alloc();
  ++bits_;
  list_.grow(capacity() * words_ * sizeof(Word));
  if (is_dense_) return;
  is_dense_ = words_ == 1 && dense_words() <= slots();
  Pages old(is_dense_ ? dense_words() * sizeof(Word) : 2 * bytes);
  old.swap(table_);
  parallel_for((slots() / 2 + kPiece - 1) / kPiece, 1, [&](std::size_t piece) {
    const std::size_t count = std::min(kPiece, slots() / 2);
    for (const Word *key = old.as<Word>() + piece * kPiece * words_, *end = key + count * words_; key < end;
         key += words_) {
      if (*key != 0) insert(key, home(key));
    }
    old.release(piece * kPiece * words_ * sizeof(Word), count * words_ * sizeof(Word));
  });
}

inline std::uint32_t KeySet::rank(Word key) const {
  return before_[key / 64] + std::popcount(table_.as<Word>()[key / 64] & ((Word{1} << (key % 64)) - 1));
}

void KeySet::index() {
  if (is_dense_) {
    before_.assign(dense_words(), 0);
    for (std::size_t i = 1; i < before_.size(); ++i)
      before_[i] = before_[i - 1] + std::popcount(table_.as<Word>()[i - 1]);
    places_.resize(size_);
    return parallel_for(size_, 4096, [&](std::uint32_t place) { places_[rank(*(*this)[place])] = place; });
  }
  Pages(slots() * sizeof(std::uint32_t)).swap(table_);
  parallel_for(size_, 4096, [&](std::uint32_t place) {
    for (std::size_t slot = home((*this)[place]);; slot = (slot + 1) & (slots() - 1)) {
      std::uint32_t empty = 0;
      if (std::atomic_ref(table_.as<std::uint32_t>()[slot]).compare_exchange_strong(empty, place + 1)) return;
    }
  });
}

std::optional<std::uint32_t> KeySet::find(const Word* key) const {
  if (is_dense_) {
    const bool has_it = (table_.as<Word>()[*key / 64] >> (*key % 64) & 1U) != 0;
    return has_it ? std::optional(places_[rank(*key)]) : std::nullopt;
  }
  for (std::size_t slot = home(key);; slot = (slot + 1) & (slots() - 1)) {
    const std::uint32_t entry = table_.as<std::uint32_t>()[slot];
    if (entry == 0) return std::nullopt;
    const Word* found = (*this)[entry - 1];
    if (*found == *key && (words_ == 1 || std::equal(key + 1, key + words_, found + 1))) return entry - 1;
  }
}

void KeySet::prefetch(std::span<const Word> keys) const {
  if (is_dense_) {
    for (const Word key : keys) __builtin_prefetch(&places_[rank(key)]);
    return;
  }
  const std::uint32_t* entries = table_.as<std::uint32_t>();
  for (std::size_t i = 0; i < keys.size(); i += words_) __builtin_prefetch(&entries[home(&keys[i])]);
  for (std::size_t i = 0; i < keys.size(); i += words_)
    __builtin_prefetch((*this)[std::max(entries[home(&keys[i])], 1U) - 1]);
}

}  // namespace popcheck
