#include "engines/packed/packing.hpp"

#include <map>
#include <mutex>

#include "engines/packed/key_set.hpp"

namespace popcheck {

// The fields share out the words, but none is wider than all local states of its agent could need.
Packing::Packing(Protocol& protocol, unsigned words) : fields_(protocol.agents()) {
  constexpr unsigned kLeastBits = 8;
  std::map<LocalState, Kind*> kinds;
  for (int agent = 0; agent < protocol.agents(); ++agent) {
    Kind*& kind = kinds[protocol.stepper().semantics().blank(agent)];
    fields_[agent].kind = kind = kind != nullptr ? kind : &kinds_.emplace_back();
  }
  words_ = std::max(words, lay_out(protocol.model(), kLeastBits));
  unsigned bits = kLocalIdBits;
  while (lay_out(protocol.model(), bits) > words_) --bits;
}

// Returns the words that it takes.
unsigned Packing::lay_out(const Model& model, unsigned most_bits) {
  const auto bits_of = [&](const Role& role) {
    double states = 1;
    for (const Slot& slot : std::span(role.slots).subspan(kFirstVariableSlot))
      states *= static_cast<double>(slot.type->size());
    return states >= (1U << most_bits)
               ? most_bits
               : static_cast<unsigned>(std::bit_width(static_cast<unsigned>(states) - 1));
  };
  const std::array bits = {bits_of(model.mobile), bits_of(model.base)};
  unsigned word = 0;
  unsigned shift = 0;
  for (int agent = 0; agent < model.agents(); ++agent) {
    const unsigned width = bits[model.is_base(agent) ? 1 : 0];
    if (shift + width > KeySet::kBitsPerWord) std::tie(word, shift) = std::pair(word + 1, 0);
    fields_[agent] = {
        .kind = fields_[agent].kind, .word = word, .shift = shift, .mask = (Word{1} << width) - 1};
    shift += width;
  }
  return word + 1;
}

std::uint32_t Packing::add(Kind& kind, LocalId state) {
  const std::scoped_lock lock(lock_);
  if (ranks_[state] == 0) {
    kind.states[kind.size] = state;
    ranks_[state].store(++kind.size, std::memory_order_release);
  }
  return ranks_[state];
}

}  // namespace popcheck
