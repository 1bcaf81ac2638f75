#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <utility>

#include "support/bits.hpp"
#include "system/schedule/automaton.hpp"

namespace popcheck {

/// Words `begin` to `end` - 1 of a set of rows, borrowed. The others are zero.
struct RowSpan {
  const Word* words = nullptr;  // words[0] is word `begin`
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  bool empty() const { return begin == end; }
  Word word(std::uint32_t index) const { return index - begin < end - begin ? words[index - begin] : 0; }
  bool contains(Row row) const { return ((word(row / 64) >> (row % 64)) & 1U) != 0; }

  /// Without zero words at either end.
  RowSpan trimmed() const {
    RowSpan rest = *this;
    // Eight at a time, as long runs of zeros are common.
    const auto any_of_eight = [](const Word* w) {
      return (w[0] | w[1] | w[2] | w[3] | w[4] | w[5] | w[6] | w[7]) != 0;
    };
    const auto skip = [&](std::uint32_t count) {
      rest.begin += count;
      rest.words += count;
    };
    while (rest.end - rest.begin >= 8 && !any_of_eight(rest.words)) skip(8);
    while (!rest.empty() && rest.words[0] == 0) skip(1);
    while (rest.end - rest.begin >= 8 && !any_of_eight(rest.words + (rest.end - rest.begin - 8)))
      rest.end -= 8;
    while (!rest.empty() && rest.words[rest.end - rest.begin - 1] == 0) --rest.end;
    return rest;
  }

  RowSpan clipped(std::uint32_t low, std::uint32_t high) const {
    low = std::max(low, begin);
    high = std::min(high, end);
    return low < high ? RowSpan{words + (low - begin), low, high} : RowSpan{};
  }

  bool operator==(const RowSpan& other) const {
    return begin == other.begin && end == other.end &&
           (words == other.words || std::equal(words, words + (end - begin), other.words));
  }

  bool intersects(RowSpan other) const {
    const RowSpan part = clipped(other.begin, other.end);
    for (std::uint32_t i = part.begin; i < part.end; ++i) {
      if ((part.words[i - part.begin] & other.words[i - other.begin]) != 0) return true;
    }
    return false;
  }

  std::uint64_t count() const { return count_bits(words, end - begin); }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::uint32_t i = begin; i < end; ++i) for_each_bit(words[i - begin], i * 64, visit);
  }
};

/// The ages with which one configuration is in a set: a column of the matrix. It keeps only the words from
/// its first row to its last, and a single word in place. Copies share their words until one changes.
class RowSet {
 public:
  RowSet() = default;
  explicit RowSet(RowSpan rows) { add(rows); }
  RowSet(const RowSet& other) : begin_(other.begin_), end_(other.end_), storage_(other.storage_) {
    if (has_many()) ++owners();
  }
  RowSet(RowSet&& other) noexcept { swap(other); }
  RowSet& operator=(RowSet other) noexcept {
    swap(other);
    return *this;
  }
  ~RowSet() {
    if (has_many() && --owners() == 0) delete[] storage_.many;
  }

  RowSpan span() const { return {has_many() ? storage_.many + 1 : &storage_.one, begin_, end_}; }
  bool empty() const { return begin_ == end_; }

  void add(RowSpan rows) {
    if (rows.empty()) return;
    if (empty() || rows.begin < begin_ || rows.end > end_ || (has_many() && owners() > 1))
      widen(rows.begin, rows.end);
    Word* __restrict mine = words() + (rows.begin - begin_);
    for (std::size_t i = 0; i < rows.end - rows.begin; ++i) mine[i] |= rows.words[i];
  }

 private:
  bool has_many() const { return end_ - begin_ > 1; }
  std::atomic_ref<Word> owners() const { return std::atomic_ref(storage_.many[0]); }
  Word* words() { return has_many() ? storage_.many + 1 : &storage_.one; }

  void swap(RowSet& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(storage_, other.storage_);
  }

  void widen(std::uint32_t begin, std::uint32_t end) {
    if (!empty()) {
      begin = std::min(begin, begin_);
      end = std::max(end, end_);
    }
    RowSet wider;
    if (end - begin > 1) wider.storage_.many = new Word[1 + end - begin]{1};
    wider.begin_ = begin;
    wider.end_ = end;
    if (!empty()) std::copy_n(words(), end_ - begin_, wider.words() + (begin_ - begin));
    swap(wider);
  }

  std::uint32_t begin_ = 0;
  std::uint32_t end_ = 0;
  union Storage {
    Word one;
    Word* many;  // how many sets share them, and then the words
  } storage_{0};
};

/// Room for any set of rows, to work in. It is zero outside the part in use.
class RowBuffer {
 public:
  explicit RowBuffer(std::uint32_t words) : words_(words) {}

  RowSpan span() const { return {words_.data() + begin_, begin_, end_}; }

  void clear() {
    std::fill(words_.begin() + begin_, words_.begin() + end_, 0);
    begin_ = end_ = 0;
  }

  void add(RowSpan rows) {
    if (rows.empty()) return;
    begin_ = begin_ == end_ ? rows.begin : std::min(begin_, rows.begin);
    end_ = std::max(end_, rows.end);
    combine(rows, [](Word mine, Word theirs) { return mine | theirs; });
  }

  void assign(RowSpan rows) {
    clear();
    add(rows);
  }

  void remove(std::uint32_t word, Word rows) { words_[word] &= ~rows; }
  void remove(RowSpan rows) {
    combine(rows.clipped(begin_, end_), [](Word mine, Word theirs) { return mine & ~theirs; });
  }

  void keep(RowSpan rows) {
    const RowSpan part = rows.clipped(begin_, end_);
    if (part.empty()) return clear();
    std::fill(words_.begin() + begin_, words_.begin() + part.begin, 0);
    std::fill(words_.begin() + part.end, words_.begin() + end_, 0);
    begin_ = part.begin;
    end_ = part.end;
    combine(part, [](Word mine, Word theirs) { return mine & theirs; });
  }

  /// Returns whether any row is left.
  bool trim() {
    const RowSpan rest = span().trimmed();
    begin_ = rest.empty() ? 0 : rest.begin;
    end_ = rest.empty() ? 0 : rest.end;
    return !rest.empty();
  }

 private:
  template <class Operation>
  void combine(RowSpan rows, const Operation& operation) {
    Word* __restrict mine = words_.data() + rows.begin;
    for (std::size_t i = 0; i < rows.end - rows.begin; ++i) mine[i] = operation(mine[i], rows.words[i]);
  }

  std::vector<Word> words_;
  std::uint32_t begin_ = 0;
  std::uint32_t end_ = 0;
};

}  // namespace popcheck
