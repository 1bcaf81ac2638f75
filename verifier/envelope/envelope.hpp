// The graph of configurations. With cover times each node keeps only the least ages that it is reached with,
// and allows the meetings that those allow; the graph then contains every execution, and perhaps more. Under
// weak and global fairness there are no ages, and it is exact. docs/envelope.md has the argument.
#pragma once

#include "analysis/space.hpp"
#include "envelope/flow.hpp"

namespace popcheck {

class Envelope final : public Space {
 public:
  /// With `near`, it goes breadth first and stops once it has that many nodes. That is only for a graph
  /// without ages, and makes it an Under space.
  Envelope(Protocol& protocol, const Symmetry& symmetry, std::optional<NodeId> near = std::nullopt);

  Credit credit() const override;
  void explore(const Starts& starts, const Watcher& watcher) override;
  Counts count(const Set& set) const override;

  Set reach(const Set& from, const Set& within, const EdgeMask* along) override;
  Set coreach(const Set& to, const Set& within) override;
  Set image(const Set& from, const Set& within, const EdgeMask* along) override;
  Set preimage(const Set* to, const Set& within, const EdgeMask& along) override;
  Set common(const Set& a, const Set& b) const override { return a.only(b.nodes); }
  bool same(const Set& a, const Set& b) const override;

  Set recurrent(const Set& set, const Cycles& cycles) override;
  Set component(const Set& set, const Cycles& cycles) override;

  Directions directions(const Set& from, const Set& to, const Set& within, const EdgeMask* along) override;
  State pick(const Set& set) const override;
  Set singleton(const State& state) const override;
  bool contains(const Set& set, const State& state) const override;

 private:
  void for_each_step(const Set& set, NodeId node, StepVisitor visit) const override;
  void configuration(NodeId node, Configuration& result) const override;

  Flow flow(const Bits* within, const EdgeMask* along) const;
  void explore_without_ages(FunctionRef<void()> between_batches);
  std::span<const NodeId> expand(std::span<const Expansion> expansions);
  std::vector<std::uint32_t> distances(const Set& to, const Set& within, const EdgeMask* along);

  Multisets nodes_;
  AgeFormat format_;
  std::optional<NodeId> near_;
};

}  // namespace popcheck
