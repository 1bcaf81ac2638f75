// Which agents can meet.
#pragma once

#include <array>

#include "kernel/model.hpp"

namespace popcheck {

struct GraphCondition {
  Location at;
  const Node* code = nullptr;  // null if it is not declared
};

/// No two agents can meet.
class EmptyGraph : public ModelError {
 public:
  using ModelError::ModelError;
};

/// Sets Model::edges, from the conditions for two mobile agents and for the base station with one.
void lay_graph(Model& model, const std::array<GraphCondition, 2>& conditions);

}  // namespace popcheck
