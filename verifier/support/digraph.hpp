// Plain graphs in two arrays. The algorithms are Boost.Graph's, which only digraph.cpp includes.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace popcheck {

using Arc = std::pair<std::uint32_t, std::uint32_t>;

constexpr std::uint32_t kNoVertex = ~std::uint32_t{0};

struct Digraph {
  std::vector<std::uint32_t> first{0};  // for each vertex and one more: where its targets begin
  std::vector<std::uint32_t> targets;

  /// Each vertex gets its targets last first.
  static Digraph of(std::uint32_t vertices, const std::vector<Arc>& arcs);

  std::uint32_t size() const { return static_cast<std::uint32_t>(first.size()) - 1; }
  std::span<const std::uint32_t> from(std::uint32_t vertex) const {
    return {targets.data() + first[vertex], targets.data() + first[vertex + 1]};
  }
  void end_vertex() { first.push_back(static_cast<std::uint32_t>(targets.size())); }
};

/// For each vertex, the number of its strongly connected component. An arc never leads to a higher one.
std::vector<std::uint32_t> strong_components(const Digraph& graph);

/// For each vertex, the fewest arcs that lead there from `source`, or kNoVertex.
std::vector<std::uint32_t> distances_from(const Digraph& graph, std::uint32_t source);

/// A small set of vertices that every cycle passes through.
std::vector<std::uint32_t> feedback_vertices(Digraph graph);

}  // namespace popcheck
