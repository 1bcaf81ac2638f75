// Every state and step of a small system, written out.
#pragma once

#include <optional>
#include <vector>

#include "kernel/semantics.hpp"

namespace popcheck::testing {

struct StateGraph {
  struct Transition {
    Step step;
    int after;  // a configuration, or -1 for a fault
  };
  struct Arc {
    int to;
    int transition;  // among those of the source's configuration
  };
  struct Vertex {
    int configuration;
    int depth;  // the fewest steps from a start
    std::vector<Arc> arcs;
    bool has_fault = false;
  };

  std::vector<Snapshot> configurations;
  std::vector<std::vector<Transition>> transitions;  // by configuration
  std::vector<Vertex> vertices;
  std::size_t starts = 0;  // the first vertices

  const Transition& transition(int vertex, const Arc& arc) const {
    return transitions[vertices[vertex].configuration][arc.transition];
  }
};

bool has_schedule(const Topology& topology);

std::optional<StateGraph> build_state_graph(const Model& model, Fairness fairness, Start start,
                                            std::size_t max_states);

}  // namespace popcheck::testing
