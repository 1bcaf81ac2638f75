#include "system/protocol/faces.hpp"

#include "system/protocol/protocol.hpp"

namespace popcheck {

Faces::Faces(const Protocol& protocol, std::vector<int> slots)
    : protocol_(protocol), slots_(std::move(slots)) {
  // An agent's place in the population gives these away.
  std::erase_if(slots_, [](int slot) { return slot < kFirstVariableSlot; });
}

std::uint32_t Faces::add(std::uint32_t state) {
  if (state >= by_state_.size()) by_state_.resize(state + 1);
  const std::span<const Value> values = protocol_.state(state);
  LocalState face;
  for (const int slot : slots_) face.push_back(slot < std::ssize(values) ? values[slot] : 0);
  const std::uint32_t number = numbers_.emplace(face, numbers_.size()).first->second;
  by_state_[state] = number + 1;
  return number;
}

}  // namespace popcheck
