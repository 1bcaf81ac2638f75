#pragma once

#include "system/instance/range_evaluator.hpp"
#include "system/protocol/stepper.hpp"

namespace popcheck {

/// What the variables' types, the ids and the cover times show of every configuration.
class StaticFacts {
 public:
  explicit StaticFacts(const Model& model);

  /// That it changes nothing and has no error.
  bool is_idle(const Step& meeting);
  /// That a condition on configurations has no run-time error.
  bool has_no_error(const Condition& condition) {
    return !evaluator_.may_fail(*condition.code, condition.property->parameters, condition.arguments,
                                ranges_);
  }

 private:
  const Model& model_;
  RangeEvaluator evaluator_;
  Snapshot least_, greatest_;
  std::vector<StateRange> ranges_;
};

}  // namespace popcheck
