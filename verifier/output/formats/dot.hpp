#pragma once

#include <string>

#include "analyses/studies/configuration_graph.hpp"

namespace popcheck {

/// For Graphviz.
std::string graph_dot(const ConfigurationGraph& graph, const Model& model, const CheckOptions& options);

}  // namespace popcheck
