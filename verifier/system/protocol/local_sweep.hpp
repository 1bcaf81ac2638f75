// Every local state that an agent's types allow, and steps tried in all of them.
#pragma once

#include <optional>

#include "support/digraph.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck {

/// The local states that agree with one shape in the fixed slots, numbered in mixed radix.
class LocalSpace {
 public:
  /// Throws GaveUp if there are more than `most`.
  LocalSpace(const Protocol& protocol, LocalId shape, double most = 1U << 27U);

  std::uint32_t size() const { return size_; }
  /// Of its variables, the weightiest first.
  std::vector<std::uint32_t> radices() const;
  LocalState at(std::uint32_t number) const;
  void write(std::uint32_t number, LocalState& state) const;
  std::uint32_t number_of(std::span<const Value> state) const;

 private:
  struct Digit {
    std::size_t slot;
    const Type* type;
    std::uint32_t radix;
  };

  LocalState shape_;
  std::vector<Digit> digits_;
  std::uint32_t size_;
};

/// A step in a family of configurations, with the local states to try for its second agent.
struct Trial {
  const Configuration* family;
  Step step;
  std::vector<LocalState> seconds;  // one, which is not used, for an action
};

/// Where a step has a fault.
using Faulty = std::pair<Configuration, Step>;

/// Makes each trial in every local state of its first agent, which has the same shape in all of them. If
/// `graph` is given, it gets that agent's moves, by their numbers in its LocalSpace.
std::optional<Faulty> sweep_locally(Protocol& protocol, std::span<const Trial> trials, Digraph* graph);

/// In how many pairs of local states a mobile agent can meet the base station, or if there is none another.
double local_meetings(const Model& model);

/// Throws GaveUp if it would take too long to try every meeting of two such agents.
void require_few_meetings(const LocalSpace& first, const LocalSpace& second);

}  // namespace popcheck
