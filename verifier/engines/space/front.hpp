// Layers that differ in few nodes from one to the next, at a cost that follows those nodes alone.
#pragma once

#include "engines/space/space.hpp"
#include "support/digraph.hpp"

namespace popcheck {

class Front {
 public:
  /// The next layer is what a counted step from this one leads to, closed under other steps in the region. If
  /// it `grows`, it also has what the states outside the region lead to, and closes only under uncounted
  /// steps. `layer` has been made in that way from `before`.
  Front(Space& space, const Set& region, const EdgeMask& counted, bool grows, const Set& before,
        const Set& layer);

  /// The nodes in which the latest two layers differ, with their states in each.
  const Set& was() const { return was_; }
  const Set& is() const { return is_; }
  bool has_changed() const { return !changed_.empty(); }
  bool is_empty() const { return nodes_ == 0; }
  /// The whole of the latest.
  Set layer() const { return part(region_.nodes); }

  void advance();

 private:
  Set part(const Bits& nodes) const;
  void replace(const Set& old, Set made);
  std::vector<NodeId> downstream(Bits& marked) const;

  Space& space_;
  const Set& region_;
  const EdgeMask& counted_;
  bool grows_;
  EdgeMask uncounted_, inflow_;
  Digraph sources_;                                 // of the edges to each node of the region
  std::vector<std::shared_ptr<const Set>> holder_;  // by node: the set with its latest states, if it has any
  std::size_t nodes_ = 0;                           // of the region that have one
  std::vector<NodeId> changed_;
  Set was_, is_;
};

}  // namespace popcheck
