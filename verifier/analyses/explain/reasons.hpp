// Why a condition has its value: the parts that decide it, and what those read.
#pragma once

#include <string>
#include <vector>

#include "kernel/evaluator.hpp"

namespace popcheck {

/// Names with their values, as a model would write both.
using Facts = std::vector<std::pair<std::string, std::string>>;

struct Reason {
  Location at;                // of a part that has no deciding parts of its own
  std::optional<bool> value;  // nothing if it has a run-time error
  std::string def;            // in which it stands, if any
  Facts bindings;             // the names that it is under
  Facts values;               // what it reads
  std::size_t more_values = 0;
};

struct Reasons {
  std::vector<Reason> list;
  std::size_t more = 0;  // that are only counted
};

/// For a condition of a model with an outline. The evaluator has the scene, and the locals in `bindings`.
Reasons decisive_parts(const Model& model, const Evaluator& evaluator, const Phrase& condition,
                       Facts bindings);

/// Likewise, each operand of its `and`, decisive or not.
std::vector<Reason> conjuncts(const Model& model, const Evaluator& evaluator, const Phrase& condition);

/// Source text on one line, without its comments.
std::string one_line(const Location& at);

}  // namespace popcheck
