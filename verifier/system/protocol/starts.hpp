// The configurations that a search starts from.
#pragma once

#include <map>
#include <vector>

#include "support/function_ref.hpp"
#include "system/protocol/combinations.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck {

using StateLists = std::vector<const std::vector<LocalId>*>;  // one for each agent

/// Configurations, one for each orbit of the protocol's symmetry.
class Starts {
 public:
  explicit Starts(int agents) : agents_(agents) {}
  std::size_t size() const { return bytes_.size() / (agents_ * width_); }
  Configuration operator[](std::size_t i) const;
  void add(ConfigurationView configuration);

 private:
  std::size_t agents_;
  std::size_t width_ = 1;  // the bytes that each local state's number takes, the lowest first
  std::vector<std::uint8_t> bytes_;
};

/// The declared initial configurations. It is an InputError if there are none.
Starts clean_starts(Protocol& protocol);

/// The first two of them in the order of their values, or the only one.
std::vector<Configuration> first_starts(Protocol& protocol);

/// Visits the configurations that take each agent's state from its list, up to symmetry, but only those whose
/// stamps are ranks. See Combinations for the rest.
void for_each_configuration(Protocol& protocol, const StateLists& lists,
                            std::span<const Node* const> conditions, const std::string& kept_as,
                            FunctionRef<void(const Configuration&)> visit);

/// Visits the orbits of `finer` into which the orbit of `configuration` under `symmetry` falls.
void for_each_arrangement(const Symmetry& symmetry, const Symmetry& finer, ConfigurationView configuration,
                          FunctionRef<void(const Configuration&)> visit);

/// The orbits of `finer` among the starts, each as its least member, in an order that depends on values
/// alone.
std::vector<Configuration> in_order(Protocol& protocol, const Starts& starts, const Symmetry& finer);

// What the ways to list or draw initial configurations share.

/// Each agent's declared initial states. Agents that have the same share a list.
class InitialStates {
 public:
  explicit InitialStates(Protocol& protocol);
  InitialStates(const InitialStates&) = delete;
  InitialStates& operator=(const InitialStates&) = delete;

  const StateLists& lists() const { return lists_; }
  void change(FunctionRef<void(std::vector<LocalId>&)> one_list) {
    for (auto& [blank, list] : shared_) one_list(list);
  }

 private:
  std::map<LocalState, std::vector<LocalId>> shared_;
  StateLists lists_;
};

bool has_ranked_stamps(const Protocol& protocol, const Configuration& configuration);

/// Visits those whose stamps are ranks, until `visit` returns false. It fills in the candidates.
void combine(Protocol& protocol, const StateLists& lists, Combinations combinations,
             FunctionRef<bool(const Configuration&)> visit);

class NoStart : public ModelError {
 public:
  explicit NoStart(const Model& model)
      : ModelError(model.inits.back()->at, "there is no initial configuration: none satisfies every 'init'") {
  }
};

}  // namespace popcheck
