// Every local state that an agent's types allow, and one step tried in all of them.
#pragma once

#include <optional>

#include "protocol/protocol.hpp"
#include "support/components.hpp"

namespace popcheck {

/// The local states that agree with one shape in the fixed slots, numbered in mixed radix.
class LocalSpace {
 public:
  /// Throws GaveUp if there are too many.
  LocalSpace(const Protocol& protocol, LocalId shape);

  std::uint32_t size() const { return size_; }
  LocalState at(std::uint32_t number) const;
  std::uint32_t number_of(std::span<const Value> state) const;

 private:
  LocalState shape_;
  const std::vector<Slot>& slots_;
  std::uint32_t size_;
};

/// Takes the step in all local states that its agents have in this family, but for those of the second that
/// `is_new` turns down. Returns a configuration in which it has a fault. Adds the first agent's moves, by
/// their numbers in its LocalSpace, to `arcs` if that is given.
std::optional<Configuration> sweep_locally(Protocol& protocol, const Configuration& family, const Step& step,
                                           FunctionRef<bool(const LocalState&)> is_new,
                                           PerThread<std::vector<Arc>>* arcs);

}  // namespace popcheck
