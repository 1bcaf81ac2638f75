#include "support/components.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "support/random.hpp"

namespace popcheck {

std::vector<std::uint32_t> strong_components(std::uint32_t vertices, const std::vector<Arc>& arcs) {
  std::vector<std::size_t> first(std::size_t{vertices} + 1);
  for (const Arc& arc : arcs) ++first[arc.first + 1];
  std::partial_sum(first.begin(), first.end(), first.begin());
  return strong_components(
      vertices, [](std::uint32_t) { return true; },
      [&](std::uint32_t vertex, std::uint32_t& done) {
        return first[vertex] + done == first[vertex + 1] ? kNoVertex : arcs[first[vertex] + done++].second;
      });
}

std::vector<std::uint32_t> by_component(const Bits& vertices, const std::vector<std::uint32_t>& component) {
  std::vector<std::uint32_t> sorted(vertices.count());
  std::vector<std::uint32_t> end(sorted.size());
  vertices.for_each([&](std::uint32_t vertex) { ++end[component[vertex]]; });
  std::partial_sum(end.begin(), end.end(), end.begin());
  vertices.for_each([&](std::uint32_t vertex) { sorted[--end[component[vertex]]] = vertex; });
  return sorted;
}

std::vector<std::uint32_t> strong_components(const Digraph& graph) {
  return strong_components(
      graph.size(), [](std::uint32_t) { return true; },
      [&](std::uint32_t vertex, std::uint32_t& done) {
        return done == graph.from(vertex).size() ? kNoVertex : graph.from(vertex)[done++];
      });
}

// A loop's vertex must be in the set. Beyond those, the vertex that a random walk visits most lies on most
// cycles, so each round takes that one from every component that is left.
std::vector<std::uint32_t> feedback_vertices(const Digraph& graph) {
  const std::uint32_t vertices = graph.size();
  std::vector<Arc> arcs;
  arcs.reserve(graph.targets.size());
  for (std::uint32_t from = 0; from < vertices; ++from) {
    for (const std::uint32_t to : graph.from(from)) arcs.emplace_back(from, to);
  }
  std::vector<bool> chosen(vertices);
  for (const auto& [from, to] : arcs) chosen[from] = chosen[from] || from == to;
  for (std::size_t round = 0; !arcs.empty(); ++round) {
    std::erase_if(arcs, [&](const Arc& arc) { return chosen[arc.first] || chosen[arc.second]; });
    const std::vector<std::uint32_t> component = strong_components(vertices, arcs);
    std::erase_if(arcs, [&](const Arc& arc) { return component[arc.first] != component[arc.second]; });

    std::map<std::uint32_t, std::vector<std::uint32_t>> members;
    for (const auto& [from, to] : arcs) {
      std::vector<std::uint32_t>& list = members[component[from]];
      if (list.empty() || list.back() != from) list.push_back(from);
    }
    std::vector<std::uint32_t> visits(vertices);
    for (auto& [number, list] : members) {
      Random random(list.front());
      std::uint32_t at = list.front();
      for (std::size_t step = 0; step < 1000 + 8 * list.size(); ++step) {
        const auto first = std::ranges::lower_bound(arcs, at, {}, &Arc::first);
        const auto last = std::ranges::upper_bound(arcs, at, {}, &Arc::first);
        at = first[static_cast<std::ptrdiff_t>(random.below(last - first))].second;
        ++visits[at];
      }
      // A graph that needs many rounds gives up more vertices in each.
      std::ranges::stable_sort(list, std::greater(), [&](std::uint32_t vertex) { return visits[vertex]; });
      list.resize(std::min(list.size(), 1 + round * round / 256));
      for (const std::uint32_t vertex : list) chosen[vertex] = true;
    }
  }
  std::vector<std::uint32_t> set;
  for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
    if (chosen[vertex]) set.push_back(vertex);
  }
  return set;
}

}  // namespace popcheck
