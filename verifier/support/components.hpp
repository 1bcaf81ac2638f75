#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/limits.hpp"

namespace popcheck {

using Arc = std::pair<std::uint32_t, std::uint32_t>;

constexpr std::uint32_t kNoVertex = ~std::uint32_t{0};

/// For each vertex that `contains` accepts, the number of its strongly connected component; an arc never
/// leads to a higher one. `arcs_of(vertex)` gives a function that yields the vertex's targets in turn, and
/// then kNoVertex.
///
/// This is Pearce's form of Tarjan's algorithm. It needs one word for a vertex, and no copy of the graph.
template <class Contains, class ArcsOf>
std::vector<std::uint32_t> strong_components(std::uint32_t vertices, const Contains& contains,
                                             const ArcsOf& arcs_of) {
  struct Frame {
    std::uint32_t vertex, index;
    decltype(arcs_of(0)) next;
  };
  // 0 before the visit, then the least index that it is known to reach, and at last kNoVertex - its
  // component.
  std::vector<std::uint32_t> rank(vertices);
  std::vector<Frame> path;
  std::vector<std::uint32_t> open;
  std::uint32_t index = 0;
  std::uint32_t finished = kNoVertex;
  for (std::uint32_t root = 0; root < vertices; ++root) {
    if (rank[root] == 0 && contains(root)) path.push_back({root, rank[root] = ++index, arcs_of(root)});
    while (!path.empty()) {
      Frame& top = path.back();
      std::uint32_t least = rank[top.vertex];
      std::uint32_t target = 0;
      while ((target = top.next()) != kNoVertex && rank[target] != 0) least = std::min(least, rank[target]);
      rank[top.vertex] = least;
      if (target != kNoVertex) {
        if (index % 1024 == 0) limits::check();
        path.push_back({target, rank[target] = ++index, arcs_of(target)});
        continue;
      }
      open.push_back(top.vertex);
      const bool is_root = least == top.index;
      path.pop_back();
      if (!is_root) rank[path.back().vertex] = std::min(rank[path.back().vertex], least);
      for (; is_root && !open.empty() && rank[open.back()] >= least; open.pop_back())
        rank[open.back()] = finished;
      finished -= is_root ? 1 : 0;
    }
  }
  for (std::uint32_t& number : rank) number = kNoVertex - number;
  return rank;
}

/// The same, for `arcs` that are sorted by their sources.
std::vector<std::uint32_t> strong_components(std::uint32_t vertices, const std::vector<Arc>& arcs);

/// A small set of vertices that every cycle passes through. `arcs` are sorted by their sources.
std::vector<std::uint32_t> feedback_vertices(std::uint32_t vertices, std::vector<Arc> arcs);

}  // namespace popcheck
