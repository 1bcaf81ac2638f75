#include "kernel/evaluator.hpp"
#include "kernel/topology.hpp"
#include "support/digraph.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"
#include "system/instance/given_graph.hpp"
#include "system/instance/instantiator.hpp"

namespace popcheck {
namespace {

// One that no way leads to from agent 0, or -1.
int cut_off_agent(int agents, const std::vector<std::pair<int, int>>& edges) {
  std::vector<Arc> arcs(edges.begin(), edges.end());
  for (const auto& [a, b] : edges) arcs.emplace_back(b, a);
  const std::vector<std::uint32_t> distance = distances_from(Digraph::of(agents, arcs), 0);
  const auto first = std::ranges::find(distance, kNoVertex);
  return first == distance.end() ? -1 : static_cast<int>(first - distance.begin());
}

// As the bundled ring.pop, line.pop and star.pop have it, by the ids of two mobile agents.
bool is_edge_of(std::string_view name, int x, int y, int mobiles) {
  if (name == "ring") return (x + 1) % mobiles == y;
  if (name == "line") return x + 1 == y;
  return name == "complete" || x == 0;
}

}  // namespace

void lay_graph(Model& model, const std::array<GraphCondition, 2>& conditions) {
  const std::string& given = model.setup.graph;
  const bool is_named = has_item(kGraphNames, given);
  if (conditions[0].code == nullptr && conditions[1].code == nullptr &&
      (given.empty() || given == "complete"))
    return;
  Location at = conditions[conditions[0].code != nullptr ? 0 : 1].at;
  if (!given.empty())
    at = {&model.sources.emplace_back("--graph", given), 0, static_cast<std::uint32_t>(given.size())};
  std::set<std::pair<int, int>> listed;
  for (const auto& [from, to, is_one_way] :
       given.empty() || is_named ? std::vector<GivenEdge>() : edges_in(given, model.agents())) {
    listed.emplace(from, to);
    if (!is_one_way || model.is_base(to)) listed.emplace(to, from);
  }
  if (model.agents() > kMaxAgents)
    throw ModelError(at, "a graph can have at most {} agents", with_commas(kMaxAgents));
  std::vector<std::array<Value, kFirstVariableSlot>> states(model.agents());
  std::vector<const Value*> view;
  for (int agent = 0; agent < model.agents(); ++agent) {
    states[agent][kCoverSlot] = model.setup.cover.empty() ? 0 : model.setup.cover[agent];
    states[agent][kIdSlot] = agent - model.first_mobile();
    view.push_back(states[agent].data());
  }
  Evaluator evaluator(model);
  const auto says = [&](int a, int b) {
    const int first = model.first_mobile();
    if (!given.empty() && !is_named) return listed.contains({a, b});
    if (is_named && !model.is_base(a)) return is_edge_of(given, a - first, b - first, model.agents() - first);
    const Node* code = conditions[model.is_base(a) ? 1 : 0].code;
    evaluator.begin({view.data()});
    evaluator.set(kFirstSlot, model.is_base(a) ? b : a);
    evaluator.set(kSecondSlot, b);
    try {
      return code == nullptr || evaluator.run(*code) != 0;
    } catch (const Fault& fault) {
      throw ModelError(fault.at, "{}, for {} and {}", fault.message, model.agent_name(a),
                       model.agent_name(b));
    }
  };

  std::vector<std::pair<int, int>> edges;
  bool is_complete = true;
  for (int a = 0; a < model.agents(); ++a) {
    limits::check();
    const bool is_ordered = model.has_ordered_pairs && !model.is_base(a);
    for (int b = is_ordered ? model.first_mobile() : a + 1; b < model.agents(); ++b) {
      if (a == b) continue;
      const bool is_edge = says(a, b) || (!is_ordered && !model.is_base(a) && says(b, a));
      if (is_edge) edges.emplace_back(a, b);
      is_complete = is_complete && is_edge;
    }
  }
  if (edges.empty()) {
    const std::string cover =
        model.setup.cover.empty() ? "" : " and the cover times " + join(model.setup.cover, ",");
    throw EmptyGraph(at, "the graph has no edge with {} agents{}", model.agents(), cover);
  }
  const int agent = cut_off_agent(model.agents(), edges);
  model.is_connected = agent < 0;
  if (!model.is_connected)
    model.warnings.push_back({at, fmt::format("the graph is not connected: no way leads from {} to {}",
                                              model.agent_name(0), model.agent_name(agent))});
  if (!is_complete) model.edges = std::move(edges);
}

}  // namespace popcheck
