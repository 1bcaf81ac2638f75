// Every configuration that the variables' types allow: where self-stabilization starts.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "support/random.hpp"
#include "system/protocol/local_sweep.hpp"
#include "system/protocol/starts.hpp"

namespace popcheck {

class Universe {
 public:
  explicit Universe(Protocol& protocol);

  /// The joint values of the fixed variables, each as a configuration of *shapes*: local states whose other
  /// variables are at their least.
  const std::vector<Configuration>& families() const { return families_; }
  /// In the order of the shape's LocalSpace.
  const std::vector<LocalId>& variations(LocalId shape);

  /// With symmetry undone.
  Count size();
  Starts all();
  /// The cost follows those that come close to satisfying it. It may throw ConditionError.
  Starts satisfying(const Condition& condition);

  Configuration draw(Random& random);
  /// With one variable drawn again.
  Configuration vary(ConfigurationView configuration, Random& random);

  /// Tries every step of every configuration for faults. Where steps are local, that takes no more than their
  /// own agents' states, and it yields the base station's local graph too.
  std::optional<Faulty> survey();
  /// After a survey with no fault: by the base station's shape.
  const std::map<LocalId, Digraph>& base_graphs() const { return base_graphs_; }
  /// After a survey with no fault, and once: configurations of which every fair cycle passes one. It takes
  /// the base station round a cycle of its graph, so a feedback vertex set of that is enough.
  Starts seeds();

 private:
  std::optional<Faulty> survey_locally();
  std::vector<LocalId> plausible(const Configuration& family, int agent, const Node& condition);
  void for_each(const Configuration& family, const std::vector<LocalId>* bases,
                FunctionRef<void(const Configuration&)> visit);

  Protocol& protocol_;
  std::vector<Configuration> families_;
  std::map<LocalId, std::vector<LocalId>> variations_;
  std::map<LocalId, Digraph> base_graphs_;
  std::optional<Starts> surveyed_;  // if steps are not local
};

}  // namespace popcheck
