// Which agents can change places, each with each, and leave the system as it is.
#pragma once

#include "kernel/model.hpp"

namespace popcheck {

/// For each agent, the first that has the same neighbours, but for each other. The model has edges.
std::vector<int> twins_in_graph(const Model& model);

/// Sets Model::alike and what goes with it, from what the initial values and all else read.
void find_alike(Model& model, const Usage& initial, const Usage& rest);

}  // namespace popcheck
