// Takes the bits of a word that one mask selects, and puts them, in order, where another mask says. The masks
// have equally many bits.
#pragma once

#include "support/bits.hpp"

namespace popcheck {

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
