// A naive checker to compare the engines with: every state in one map, one thread, no reductions. It shares
// the evaluator with them and nothing else.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "check/check.hpp"

namespace popcheck::testing {

struct Certainty {
  bool holds = true;
  bool by_configurations = false;       // from any start; worked out only if `Reference::Extras` asks for it
  std::optional<Value> figure;          // of a bound, if finite
  std::optional<std::size_t> shortest;  // the fewest steps to a violation of an invariant, from a clean start
};

struct Reference {
  /// For an arbitrary start.
  struct Extras {
    bool by_configurations = false;
    std::set<Snapshot> seeds;  // to be tried, in every arrangement
  };

  bool seeds_cut_every_fair_cycle = false;
  std::size_t configurations = 0;
  std::size_t states = 0;
  std::size_t covered = 0;
  bool has_errors = false;
  std::map<std::string, Certainty> properties;
  std::optional<Value> stabilization_time, stabilization_total;
};

/// Nothing if there are more than `max_states`.
std::optional<Reference> run_reference(const Model& model, const CheckOptions& options,
                                       std::size_t max_states, const Reference::Extras& extras = {});

}  // namespace popcheck::testing
