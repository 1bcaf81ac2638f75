#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "support/bits.hpp"
#include "support/limits.hpp"

namespace popcheck {

using Arc = std::pair<std::uint32_t, std::uint32_t>;

constexpr std::uint32_t kNoVertex = ~std::uint32_t{0};

/// For each vertex that `contains` accepts, the number of its strongly connected component; an arc never
/// leads to a higher one. `next_target(vertex, done)` yields the vertex's targets in turn, and then
/// kNoVertex; it keeps its place in `done`, which starts at 0.
///
/// This is Pearce's form of Tarjan's algorithm. It needs one word for a vertex, and no copy of the graph.
template <class Contains, class NextTarget>
std::vector<std::uint32_t> strong_components(std::uint32_t vertices, const Contains& contains,
                                             const NextTarget& next_target) {
  struct Frame {
    std::uint32_t vertex, index, done = 0;
  };
  // 0 before the visit, then the least index that it is known to reach, and at last kNoVertex - its
  // component.
  std::vector<std::uint32_t> rank(vertices);
  std::deque<Frame> path;  // it may get as long as the graph is large, so it must not double
  std::deque<std::uint32_t> open;
  std::uint32_t index = 0;
  std::uint32_t finished = kNoVertex;
  // Most arcs lead to vertices that were found later. From the last, their targets are finished, and the
  // graph is read in order.
  for (std::uint32_t root = vertices; root-- > 0;) {
    if (rank[root] == 0 && contains(root)) path.push_back({root, rank[root] = ++index});
    while (!path.empty()) {
      Frame& top = path.back();
      std::uint32_t least = rank[top.vertex];
      std::uint32_t target = 0;
      while ((target = next_target(top.vertex, top.done)) != kNoVertex && rank[target] != 0)
        least = std::min(least, rank[target]);
      rank[top.vertex] = least;
      if (target != kNoVertex) {
        if (index % 1024 == 0) limits::check();
        path.push_back({target, rank[target] = ++index});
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

/// The vertices, with those of lower components first.
std::vector<std::uint32_t> by_component(const Bits& vertices, const std::vector<std::uint32_t>& component);

/// A graph that is too large for a list of arcs.
struct Digraph {
  std::vector<std::uint32_t> first{0};  // for each vertex and one more: where its targets begin
  std::vector<std::uint32_t> targets;

  std::uint32_t size() const { return static_cast<std::uint32_t>(first.size()) - 1; }
  std::span<const std::uint32_t> from(std::uint32_t vertex) const {
    return {targets.data() + first[vertex], targets.data() + first[vertex + 1]};
  }
  void end_vertex() { first.push_back(static_cast<std::uint32_t>(targets.size())); }
};

std::vector<std::uint32_t> strong_components(const Digraph& graph);

/// A small set of vertices that every cycle passes through.
std::vector<std::uint32_t> feedback_vertices(const Digraph& graph);

}  // namespace popcheck
