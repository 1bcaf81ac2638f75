#include "system/instance/alike.hpp"

#include <map>
#include <numeric>

#include "kernel/semantics.hpp"

namespace popcheck {
namespace {

constexpr double kMostCompared = 1e6;  // initial states, of all agents together

std::vector<int> each_alone(int agents) {
  std::vector<int> firsts(agents);
  std::iota(firsts.begin(), firsts.end(), 0);
  return firsts;
}

// For each agent, the first with the same key.
template <class KeyOf>
std::vector<int> firsts_by(int agents, const KeyOf& key_of) {
  std::map<decltype(key_of(0)), int> first;
  std::vector<int> firsts(agents);
  for (int agent = 0; agent < agents; ++agent)
    firsts[agent] = first.emplace(key_of(agent), agent).first->second;
  return firsts;
}

std::vector<int> initial_kinds(const Model& model) try {
  if (model.mobile.initial_states * model.agents() > kMostCompared) return each_alone(model.agents());
  Semantics semantics(model);
  return firsts_by(model.agents(), [&](int agent) {
    return model.is_base(agent) ? std::vector<LocalState>() : semantics.initial_states(agent);
  });
} catch (const ModelError&) {  // whoever needs the initial states will tell of it
  return each_alone(model.agents());
}

}  // namespace

// An agent has twins that it can meet, or twins that it cannot, and never both.
std::vector<int> twins_in_graph(const Model& model) {
  using Neighbours = std::array<std::set<int>, 2>;  // that it initiates with, and responds to
  std::vector<Neighbours> neighbours(model.agents());
  for (const auto& [a, b] : *model.edges) {
    neighbours[a][0].insert(b);
    neighbours[b][model.has_ordered_pairs ? 1 : 0].insert(a);
  }
  const auto of = [&](int agent) { return std::pair(model.is_base(agent), neighbours[agent]); };
  std::vector<int> firsts = firsts_by(model.agents(), of);
  for (int agent = 0; agent < model.agents(); ++agent) {
    neighbours[agent][0].insert(agent);
    if (model.has_ordered_pairs) neighbours[agent][1].insert(agent);
  }
  std::ranges::transform(firsts, firsts_by(model.agents(), of), firsts.begin(), std::ranges::min);
  return firsts;
}

void find_alike(Model& model, const Usage& initial, const Usage& rest) {
  const int agents = model.agents();
  model.names_agents = rest.ids;
  if (!model.reads_ids && !model.edges) return;
  if (initial.ids && !rest.ids) model.initial_kinds = initial_kinds(model);
  const std::vector<int> in_graph = model.edges ? twins_in_graph(model) : std::vector<int>(agents);
  model.alike = rest.ids ? each_alone(agents) : firsts_by(agents, [&](int agent) {
    return std::tuple(model.is_base(agent), model.setup.cover.empty() ? 0 : model.setup.cover[agent],
                      in_graph[agent], model.initial_kinds.empty() ? 0 : model.initial_kinds[agent]);
  });
  // Multisets tell classes apart by their states alone.
  std::set<int> crowds;
  for (int agent = 0; agent < agents; ++agent) {
    if (model.alike[agent] != agent) crowds.insert(model.alike[agent]);
  }
  model.states_have_ids = model.reads_ids || crowds.size() > 1;
}

}  // namespace popcheck
