#include "support/digraph.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/iterator/counting_iterator.hpp>

#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/random.hpp"

namespace popcheck {
namespace {

// A Digraph as Boost.Graph sees it, with no copy. An edge is its place among the targets.
struct Adaptor {
  // NOLINTBEGIN(readability-identifier-naming)
  using vertex_descriptor = std::uint32_t;
  using edge_descriptor = std::uint32_t;
  using vertices_size_type = std::uint32_t;
  using degree_size_type = std::uint32_t;
  using vertex_iterator = boost::counting_iterator<std::uint32_t>;
  using out_edge_iterator = vertex_iterator;
  using directed_category = boost::directed_tag;
  using edge_parallel_category = boost::allow_parallel_edge_tag;
  struct traversal_category : boost::incidence_graph_tag, boost::vertex_list_graph_tag {};
  // NOLINTEND(readability-identifier-naming)
  static std::uint32_t null_vertex() { return kNoVertex; }
  using Range = std::pair<vertex_iterator, vertex_iterator>;

  const Digraph* graph;
};

std::uint32_t num_vertices(const Adaptor& of) { return of.graph->size(); }
Adaptor::Range vertices(const Adaptor& of) { return {0, of.graph->size()}; }
[[maybe_unused]] std::uint32_t out_degree(std::uint32_t vertex, const Adaptor& in) {
  return in.graph->from(vertex).size();
}
std::uint32_t target(std::uint32_t edge, const Adaptor& in) { return in.graph->targets[edge]; }
std::uint32_t source(std::uint32_t edge, const Adaptor& in) {
  return std::ranges::upper_bound(in.graph->first, edge) - in.graph->first.begin() - 1;
}
Adaptor::Range out_edges(std::uint32_t vertex, const Adaptor& in) {
  limits::check();  // every algorithm comes here for each vertex
  return {in.graph->first[vertex], in.graph->first[vertex + 1]};
}

template <class Test>
void keep_arcs(Digraph& graph, const Test& test) {
  std::uint32_t kept = 0;
  for (std::uint32_t from = 0, arc = 0; from < graph.size(); graph.first[++from] = kept) {
    for (; arc < graph.first[from + 1]; ++arc) {
      if (test(from, graph.targets[arc])) graph.targets[kept++] = graph.targets[arc];
    }
  }
  graph.targets.resize(kept);
}

}  // namespace

Digraph Digraph::of(std::uint32_t vertices, const std::vector<Arc>& arcs) {
  Digraph graph{std::vector<std::uint32_t>(std::size_t{vertices} + 1),
                std::vector<std::uint32_t>(arcs.size())};
  for (const auto& [from, to] : arcs) ++graph.first[from];
  std::partial_sum(graph.first.begin(), graph.first.end(), graph.first.begin());
  for (const auto& [from, to] : arcs) graph.targets[--graph.first[from]] = to;
  return graph;
}

std::vector<std::uint32_t> strong_components(const Digraph& graph) {
  std::vector<std::uint32_t> component(graph.size());
  boost::strong_components(Adaptor{&graph}, component.data(),
                           boost::vertex_index_map(boost::identity_property_map()));
  return component;
}

std::vector<std::uint32_t> distances_from(const Digraph& graph, std::uint32_t source) {
  std::vector<std::uint32_t> distance(graph.size(), kNoVertex);
  std::vector<boost::default_color_type> colours(graph.size());
  boost::queue<std::uint32_t> queue;
  distance[source] = 0;
  boost::breadth_first_search(
      Adaptor{&graph}, source, queue,
      boost::make_bfs_visitor(boost::record_distances(distance.data(), boost::on_tree_edge())),
      colours.data());
  return distance;
}

// A loop's vertex must be in the set. Beyond those, the vertex that a random walk visits most lies on most
// cycles, so each round takes that one from every component that is left.
std::vector<std::uint32_t> feedback_vertices(Digraph graph) {
  std::vector<bool> chosen(graph.size());
  for (std::uint32_t vertex = 0; vertex < graph.size(); ++vertex)
    chosen[vertex] = has_item(graph.from(vertex), vertex);
  for (std::size_t round = 0; !graph.targets.empty(); ++round) {
    keep_arcs(graph, [&](std::uint32_t from, std::uint32_t to) { return !chosen[from] && !chosen[to]; });
    const std::vector<std::uint32_t> component = strong_components(graph);
    keep_arcs(graph, [&](std::uint32_t from, std::uint32_t to) { return component[from] == component[to]; });

    std::map<std::uint32_t, std::vector<std::uint32_t>> members;
    for (std::uint32_t vertex = 0; vertex < graph.size(); ++vertex) {
      if (!graph.from(vertex).empty()) members[component[vertex]].push_back(vertex);
    }
    std::vector<std::uint32_t> visits(graph.size());
    for (auto& [number, list] : members) {
      Random random(list.front());
      std::uint32_t at = list.front();
      for (std::size_t step = 0; step < 1000 + 8 * list.size(); ++step) {
        at = graph.from(at)[random.below(graph.from(at).size())];
        ++visits[at];
      }
      // A graph that needs many rounds gives up more vertices in each.
      std::ranges::stable_sort(list, std::greater(), [&](std::uint32_t vertex) { return visits[vertex]; });
      list.resize(std::min(list.size(), 1 + round * round / 256));
      for (const std::uint32_t vertex : list) chosen[vertex] = true;
    }
  }
  std::vector<std::uint32_t> set;
  for (std::uint32_t vertex = 0; vertex < graph.size(); ++vertex) {
    if (chosen[vertex]) set.push_back(vertex);
  }
  return set;
}

}  // namespace popcheck
