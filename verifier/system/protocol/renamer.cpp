// Turns make a group, so reading a configuration through each of them gives the same images as moving it by
// each, and most can be told from the least by their first agents.
#include "system/protocol/renamer.hpp"

#include "system/protocol/protocol.hpp"

namespace popcheck {
namespace {

// The first place at which the configuration, read through the turn, differs from the other; or its size.
std::size_t first_difference(ConfigurationView states, const Permutation& turn, ConfigurationView other) {
  std::size_t place = 0;
  while (place < states.size() && states[turn[place]] == other[place]) ++place;
  return place;
}

}  // namespace

Renamer::Renamer(Protocol& protocol)
    : protocol_(protocol),
      has_ids_(protocol.model().states_have_ids && !protocol.whole_symmetry().turns().empty()) {}

std::uint32_t Renamer::with_id(std::uint32_t state, int agent) {
  const std::uint64_t key = std::uint64_t{state} << 32U | static_cast<unsigned>(agent);
  if (const std::uint32_t* known = with_ids_.find(key)) return *known;
  LocalState values(protocol_.state(state).begin(), protocol_.state(state).end());
  values[kIdSlot] = protocol_.model().id_of(agent);
  return with_ids_.add(key, protocol_.intern(values));
}

void Renamer::give_ids(States& configuration) {
  for (int agent = protocol_.model().first_mobile(); agent < std::ssize(configuration); ++agent)
    configuration[agent] = with_id(configuration[agent], agent);
}

// All get that of the first mobile agent.
const Renamer::States& Renamer::without_ids(View configuration) {
  bare_.assign(configuration.begin(), configuration.end());
  const int first = protocol_.model().first_mobile();
  for (int agent = first + 1; has_ids_ && agent < std::ssize(bare_); ++agent)
    bare_[agent] = with_id(bare_[agent], first);
  return bare_;
}

unsigned Renamer::make_least(const Symmetry& symmetry, States& configuration, bool by_value) {
  const auto precedes = [&](LocalId a, LocalId b) { return by_value ? protocol_.precedes(a, b) : a < b; };
  const std::vector<Permutation>& turns = symmetry.turns();
  if (turns.empty()) return sort_classes(symmetry, configuration, precedes), 0;
  without_ids(configuration);
  if (symmetry.has_crowds()) sort_classes(symmetry, bare_, precedes);
  configuration = bare_;
  unsigned taken = 0;
  for (unsigned number = 1; const Permutation& turn : turns) {
    std::size_t place = first_difference(bare_, turn, configuration);
    if (place < bare_.size() && precedes(bare_[turn[place]], configuration[place])) {
      for (taken = number; place < bare_.size(); ++place) configuration[place] = bare_[turn[place]];
    }
    ++number;
  }
  if (has_ids_) give_ids(configuration);
  return taken;
}

bool Renamer::is_least(const Symmetry& symmetry, View configuration) {
  without_ids(configuration);
  if (symmetry.has_crowds()) sort_classes(symmetry, bare_);
  return std::ranges::none_of(symmetry.turns(), [&](const Permutation& turn) {
    const std::size_t place = first_difference(bare_, turn, bare_);
    return place < bare_.size() && bare_[turn[place]] < bare_[place];
  });
}

Count Renamer::orbit_size(const Symmetry& symmetry, View least) {
  without_ids(least);
  const auto keeps = [&](const Permutation& turn) {
    return first_difference(bare_, turn, bare_) == bare_.size();
  };
  Count size = popcheck::orbit_size(symmetry, least);
  return size *= (symmetry.turns().size() + 1) / (std::ranges::count_if(symmetry.turns(), keeps) + 1);
}

}  // namespace popcheck
