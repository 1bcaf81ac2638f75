// A configuration in the bits that it needs. Agents with the same cover time and id are of one kind, and a
// kind numbers its local states as they turn up. A key has a field for each agent, which holds that number.
#pragma once

#include <deque>

#include "support/bits.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck {

class Packing {
 public:
  /// More local states have turned up than a field can number. Start again with more words.
  struct TooNarrow {};

  /// It takes at least `words`.
  Packing(Protocol& protocol, unsigned words);

  unsigned words() const { return words_; }

  void put(Word* key, int agent, LocalId state) {
    const Field& field = fields_[agent];
    std::uint32_t rank = ranks_[state].load(std::memory_order_acquire);
    if (rank == 0) rank = add(*field.kind, state);
    if (rank - 1 > field.mask) throw TooNarrow();
    key[field.word] = (key[field.word] & ~(field.mask << field.shift)) | Word{rank - 1} << field.shift;
  }

  void pack(ConfigurationView configuration, Word* key) {
    std::fill_n(key, words_, 0);
    for (int agent = 0; agent < std::ssize(configuration); ++agent) put(key, agent, configuration[agent]);
  }

  /// False if one of the local states is in no key.
  bool pack_known(ConfigurationView configuration, Word* key) {
    if (std::ranges::any_of(configuration, [&](LocalId state) { return ranks_[state] == 0; })) return false;
    pack(configuration, key);
    return true;
  }

  void unpack(const Word* key, Configuration& configuration) const {
    configuration.resize(fields_.size());
    for (LocalId* state = configuration.data(); const Field& field : fields_)
      *state++ = field.kind->states[key[field.word] >> field.shift & field.mask];
  }

 private:
  struct Kind {
    PagedArray<LocalId> states;
    std::uint32_t size = 0;
  };

  struct Field {
    Kind* kind = nullptr;
    unsigned word = 0, shift = 0;
    Word mask = 0;
  };

  unsigned lay_out(const Model& model, unsigned most_bits);
  std::uint32_t add(Kind& kind, LocalId state);

  unsigned words_ = 0;
  std::vector<Field> fields_;
  std::deque<Kind> kinds_;
  // By local state: one more than its number in its kind, or 0.
  PagedArray<std::atomic<std::uint32_t>> ranks_;
  SpinLock lock_;
};

}  // namespace popcheck
