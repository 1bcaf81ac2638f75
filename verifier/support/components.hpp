// Strong components on the hot paths: the graph of configurations, and views. Elsewhere digraph.hpp serves.
//
// This is Pearce's form of Tarjan's algorithm. It needs one word for a vertex where Boost.Graph needs four,
// and reads each arc once where that reads it twice. The group `libraries` of bench/run compares them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <numeric>
#include <vector>

#include "support/bits.hpp"
#include "support/digraph.hpp"
#include "support/limits.hpp"

namespace popcheck {

/// For each vertex that `contains` accepts, the number of its strongly connected component; an arc never
/// leads to a higher one. `next_target(vertex, done)` yields the vertex's targets in turn, and then
/// kNoVertex; it keeps its place in `done`, which starts at 0.
template <class Contains, class NextTarget>
std::vector<std::uint32_t> lean_components(std::uint32_t vertices, const Contains& contains,
                                           const NextTarget& next_target) {
  struct Frame {
    std::uint32_t vertex, index, done = 0;
  };
  // 0 before the visit, then the least index it is known to reach, and at last kNoVertex - its component.
  std::vector<std::uint32_t> rank(vertices);
  std::deque<Frame> path;  // it may get as long as the graph is large, so it must not double
  std::deque<std::uint32_t> open;
  std::uint32_t index = 0;
  std::uint32_t finished = kNoVertex;
  // Most arcs lead to later vertices. From the last, targets are finished, and the graph is read in order.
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

inline std::vector<std::uint32_t> lean_components(const Digraph& graph) {
  return lean_components(
      graph.size(), [](std::uint32_t) { return true; },
      [&](std::uint32_t vertex, std::uint32_t& done) {
        return done == graph.from(vertex).size() ? kNoVertex : graph.from(vertex)[done++];
      });
}

/// From the number of each component to its members among these vertices.
inline Digraph members_of(const Bits& vertices, const std::vector<std::uint32_t>& component) {
  Digraph members{{0}, std::vector<std::uint32_t>(vertices.count())};
  vertices.for_each([&](std::uint32_t vertex) {
    if (component[vertex] >= members.size()) members.first.resize(component[vertex] + 2);
    ++members.first[component[vertex]];
  });
  std::partial_sum(members.first.begin(), members.first.end(), members.first.begin());
  vertices.for_each(
      [&](std::uint32_t vertex) { members.targets[--members.first[component[vertex]]] = vertex; });
  return members;
}

}  // namespace popcheck
