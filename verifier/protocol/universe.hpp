// Every configuration that the variables' types allow: where self-stabilization starts.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "protocol/starts.hpp"

namespace popcheck {

class Universe {
 public:
  explicit Universe(Protocol& protocol);

  /// With symmetry undone.
  Count size();
  Starts all();

  struct Survey {
    /// Every fair cycle passes through one of these. Not filled in if there is a fault.
    Starts seeds;
    std::optional<std::pair<Configuration, Step>> fault;
  };

  /// Tries every step of every configuration for faults. Where a step reads only its own agents, that takes
  /// no more than their local states, and it yields the base station's local graph too. A fair cycle takes
  /// the base station round a cycle of that graph, so a feedback vertex set of it is enough for the seeds.
  Survey survey();

 private:
  Survey survey_locally();
  const std::vector<LocalId>& variations(LocalId shape);
  void for_each(const Configuration& family, const std::vector<LocalId>* bases,
                FunctionRef<void(const Configuration&)> visit);

  Protocol& protocol_;
  /// The joint values of the fixed variables, each as a configuration whose other variables are at their
  /// least.
  std::vector<Configuration> families_;
  std::map<LocalId, std::vector<LocalId>> variations_;
};

}  // namespace popcheck
