#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace popcheck {

using Word = std::uint64_t;

/// Calls `visit` with `base` plus the position of each set bit.
template <class Visit>
inline void for_each_bit(Word word, std::uint32_t base, const Visit& visit) {
  for (; word != 0; word &= word - 1) visit(base + static_cast<std::uint32_t>(std::countr_zero(word)));
}

/// Without a library call, on processors that are not known to have the instruction.
inline std::uint32_t count_bits(Word word) {
  word -= (word >> 1U) & 0x5555555555555555U;
  word = (word & 0x3333333333333333U) + ((word >> 2U) & 0x3333333333333333U);
  return static_cast<std::uint32_t>((((word + (word >> 4U)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U) >>
                                    56U);
}

/// Of many words, with that instruction where there is one.
std::uint64_t count_bits(const Word* words, std::size_t size);

/// A set of numbers below a fixed size. Threads may set bits in different words at once.
class Bits {
 public:
  Bits() = default;
  explicit Bits(std::size_t size) : words_((size + 63) / 64) {}

  /// False beyond the size.
  bool operator[](std::uint32_t i) const {
    return i / 64 < words_.size() && ((words_[i / 64] >> (i % 64)) & 1U) != 0;
  }
  void set(std::uint32_t i) { words_[i / 64] |= Word{1} << (i % 64); }
  void reset(std::uint32_t i) { words_[i / 64] &= ~(Word{1} << (i % 64)); }

  const std::vector<Word>& words() const { return words_; }
  bool none() const {
    return std::ranges::all_of(words_, [](Word word) { return word == 0; });
  }
  bool operator==(const Bits&) const = default;

  std::size_t count() const { return count_bits(words_.data(), words_.size()); }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::uint32_t i = 0; i < words_.size(); ++i) for_each_bit(words_[i], i * 64, visit);
  }

  friend Bits operator&(Bits a, const Bits& b) {
    for (std::size_t i = 0; i < a.words_.size(); ++i) a.words_[i] &= b.words_[i];
    return a;
  }
  friend Bits operator|(Bits a, const Bits& b) {
    for (std::size_t i = 0; i < a.words_.size(); ++i) a.words_[i] |= b.words_[i];
    return a;
  }
  friend Bits operator-(Bits a, const Bits& b) {
    for (std::size_t i = 0; i < a.words_.size(); ++i) a.words_[i] &= ~b.words_[i];
    return a;
  }

 private:
  std::vector<Word> words_;
};

/// Takes the bits of a word that one mask selects, and puts them, in order, where another mask says. The
/// masks have equally many bits.
inline Word move_bits_portably(Word word, Word from, Word to) {
  word &= from;
  if (word == from) return to;
  Word moved = 0;
  for (; (word & from) != 0; from &= from - 1, to &= to - 1) {
    const Word taken = (word & from & -from) != 0 ? ~Word{0} : 0;
    moved |= to & -to & taken;
  }
  return moved;
}

/// Uses the processor's two instructions for it, where they exist and are fast.
class BitMover {
 public:
  Word operator()(Word word, Word from, Word to) const {
#ifdef __x86_64__
    // Intrinsics would need the caller to be compiled for such processors alone.
    if (native_) [[likely]] {
      asm volatile("pext %1, %0, %0\n\tpdep %2, %0, %0" : "+&r"(word) : "rm"(from), "rm"(to));
      return word;
    }
#endif
    return move_bits_portably(word, from, to);
  }

 private:
#ifdef __x86_64__
  // Before Zen 3, AMD's take a few cycles for each bit.
  bool native_ =
      __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");
#endif
};

}  // namespace popcheck
