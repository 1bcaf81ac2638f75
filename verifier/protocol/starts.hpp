// The configurations that a search starts from.
#pragma once

#include <optional>
#include <vector>

#include "protocol/protocol.hpp"
#include "support/function_ref.hpp"

namespace popcheck {

/// Configurations, one for each orbit of the protocol's symmetry.
class Starts {
 public:
  explicit Starts(int agents) : agents_(agents) {}
  std::size_t size() const { return states_.size() / agents_; }
  ConfigurationView operator[](std::size_t i) const { return {&states_[i * agents_], agents_}; }
  void add(ConfigurationView configuration) {
    states_.insert(states_.end(), configuration.begin(), configuration.end());
  }

 private:
  std::size_t agents_;
  std::vector<LocalId> states_;
};

/// The declared initial configurations. It is an InputError if there are none.
Starts clean_starts(Protocol& protocol);

using Candidates = std::vector<const std::vector<LocalId>*>;

/// Visits each way to give every agent one of its candidates, up to symmetry among agents that share a list
/// of them, but only those whose stamps are ranks. Throws LimitReached at once if there are too many to keep.
void for_each_combination(Protocol& protocol, const Candidates& candidates, const std::string& what,
                          FunctionRef<void(const Configuration&)> visit);

/// Visits the orbits of `finer` into which the orbit of `configuration` under `symmetry` falls.
void for_each_arrangement(const Symmetry& symmetry, const Symmetry& finer, ConfigurationView configuration,
                          FunctionRef<void(const Configuration&)> visit);

}  // namespace popcheck
