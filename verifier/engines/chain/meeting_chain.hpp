// A protocol under the random scheduler: each meeting is an edge drawn uniformly, and then one of its
// outcomes by its chance. A state is a configuration up to symmetry.
#pragma once

#include "support/digraph.hpp"
#include "system/protocol/starts.hpp"

namespace popcheck {

struct Chain {
  Digraph moves;                // to other states
  std::vector<double> chances;  // of each; what is left to 1 is the chance to stay
  std::vector<bool> stops;      // by state
};

/// In hitting_times.cpp: for each state, the expected steps until it stops; infinity if it may never. Throws
/// GaveUp if the figures would not be right to ten digits.
std::vector<double> hitting_times(const Chain& chain);

class MeetingChain {
 public:
  /// It stops where `target` is true. Throws GaveUp at a step with a fault.
  MeetingChain(Protocol& protocol, const Starts& starts, const Condition& target);

  const Chain& chain() const { return chain_; }
  /// They are the first states. The numbers depend only on the values.
  std::size_t starts() const { return starts_; }
  ConfigurationView configuration(std::size_t state) const {
    return states_[static_cast<std::uint32_t>(state)];
  }

 private:
  std::uint32_t number(Configuration configuration);
  void expand(std::uint32_t state);
  void add_meeting(std::uint32_t state, const Step& step, int edges);

  Protocol& protocol_;
  Interner<LocalId> states_;
  std::size_t starts_;
  Chain chain_;
};

}  // namespace popcheck
