#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace popcheck {

using Arc = std::pair<std::uint32_t, std::uint32_t>;

/// For each vertex, the number of its strongly connected component. `arcs` are sorted by their sources.
std::vector<std::uint32_t> strong_components(std::uint32_t vertices, const std::vector<Arc>& arcs);

/// A small set of vertices that every cycle passes through. `arcs` are sorted by their sources.
std::vector<std::uint32_t> feedback_vertices(std::uint32_t vertices, std::vector<Arc> arcs);

}  // namespace popcheck
