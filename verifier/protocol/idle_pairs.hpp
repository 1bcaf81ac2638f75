#pragma once

#include "model/range_evaluator.hpp"
#include "protocol/semantics.hpp"

namespace popcheck {

/// Pairs whose ids and cover times alone show that their meetings change nothing and have no error.
class IdlePairs {
 public:
  explicit IdlePairs(const Model& model);

  bool contains(const Step& meeting);

 private:
  const Model& model_;
  RangeEvaluator evaluator_;
  Snapshot least_, greatest_;
  std::vector<StateRange> ranges_;
};

}  // namespace popcheck
