// The automorphisms of a graph.
#pragma once

#include "system/schedule/symmetry.hpp"

namespace popcheck {

/// Each costs time at every step, and its number has one byte in an edge's label.
constexpr std::size_t kMostTurns = 255;

/// Adds the turns that keep the arcs and the agents' colours. If those are too many, it adds the ones that
/// also keep some agents in place. The agents of a class must be twins of one colour.
Symmetry with_automorphisms(const Symmetry& symmetry, const std::vector<std::pair<int, int>>& arcs,
                            const std::vector<int>& colours);

}  // namespace popcheck
