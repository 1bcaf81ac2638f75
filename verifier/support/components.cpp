#include "support/components.hpp"

#include <algorithm>
#include <map>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/property_map/function_property_map.hpp>

#include "support/limits.hpp"
#include "support/random.hpp"

namespace popcheck {

std::vector<std::uint32_t> strong_components(std::uint32_t vertices, const std::vector<Arc>& arcs) {
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                   boost::no_property, std::uint32_t, std::size_t>;
  limits::check();
  std::vector<std::uint32_t> component(vertices);
  const Graph graph(boost::edges_are_sorted, arcs.begin(), arcs.end(), vertices, arcs.size());
#ifndef __clang_analyzer__  // it misreads the reference count of a colour map inside Boost
  // Boost offers no other place to poll the limits from.
  const auto number = [&](std::uint32_t vertex) -> std::uint32_t& {
    limits::check();
    return component[vertex];
  };
  boost::strong_components(graph, boost::make_function_property_map<std::uint32_t>(number));
#endif
  return component;
}

// A loop's vertex must be in the set. Beyond those, the vertex that a random walk visits most lies on most
// cycles, so each round takes that one from every component that is left.
std::vector<std::uint32_t> feedback_vertices(std::uint32_t vertices, std::vector<Arc> arcs) {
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
