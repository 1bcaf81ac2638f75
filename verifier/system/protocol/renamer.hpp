// Moves agents to other places. Where local states have ids, an agent takes that of its new place.
#pragma once

#include <span>
#include <vector>

#include "support/caches.hpp"
#include "support/count.hpp"
#include "system/schedule/symmetry.hpp"

namespace popcheck {

class Protocol;

/// For one thread.
class Renamer {
 public:
  using States = std::vector<std::uint32_t>;
  using View = std::span<const std::uint32_t>;

  explicit Renamer(Protocol& protocol);

  void permute(const Permutation& places, View from, States& to) {
    to.resize(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) to[places[i]] = from[i];
    if (has_ids_) give_ids(to);
  }
  void undo(const Permutation& places, View from, States& to) {
    to.resize(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) to[i] = from[places[i]];
    if (has_ids_) give_ids(to);
  }

  /// Makes it the one configuration that stands for its orbit. Which one that is depends on the numbering,
  /// unless it is chosen `by_value`. Returns the turn that leads back, counted from 1, or 0.
  unsigned make_least(const Symmetry& symmetry, States& configuration, bool by_value = false);
  /// Whether no turn makes it less. Of each orbit, that is true of one at least.
  bool is_least(const Symmetry& symmetry, View configuration);
  /// Of a configuration that has been made least.
  Count orbit_size(const Symmetry& symmetry, View least);

 private:
  const States& without_ids(View configuration);
  void give_ids(States& configuration);
  std::uint32_t with_id(std::uint32_t state, int agent);

  Protocol& protocol_;
  bool has_ids_;
  WordMap<std::uint32_t> with_ids_;
  States bare_;
};

}  // namespace popcheck
