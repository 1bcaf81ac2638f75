#include "state_graph.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "kernel/topology.hpp"

namespace popcheck::testing {
namespace {

// For each age vector and pair, the next age vector, or -1. Vector 0 is all zeros.
using AgeTable = std::vector<std::vector<int>>;

AgeTable make_age_table(const std::vector<Pair>& pairs, const std::vector<int>& cover) {
  std::vector<std::vector<int>> vectors{std::vector<int>(pairs.size())};
  std::map<std::vector<int>, int> numbers{{vectors[0], 0}};
  AgeTable next;
  while (next.size() < vectors.size()) {
    const std::vector<int> before = vectors[next.size()];
    std::vector<int>& row = next.emplace_back();
    for (std::size_t met = 0; met < pairs.size(); ++met) {
      std::vector<int> after = before;
      bool in_time = true;
      for (std::size_t p = 0; p < pairs.size(); ++p) {
        after[p] = p == met ? 0 : after[p] + 1;
        in_time = in_time && after[p] < std::min(cover[pairs[p].first], cover[pairs[p].second]);
      }
      if (in_time && numbers.emplace(after, vectors.size()).second) vectors.push_back(after);
      row.push_back(in_time ? numbers[after] : -1);
    }
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::vector<int>& row : next) {
      for (int& to : row) {
        if (to >= 0 && std::ranges::max(next[to]) < 0) to = -1, changed = true;
      }
    }
  }
  return next;
}

const AgeTable& age_table(const Topology& topology) {
  static std::map<std::vector<int>, AgeTable> tables;
  std::vector<int> key = topology.cover();
  for (const auto& [a, b] : topology.pairs()) key.insert(key.end(), {-1 - a, b});
  if (!tables.contains(key)) tables[key] = make_age_table(topology.pairs(), topology.cover());
  return tables[key];
}

template <class Item>
std::vector<std::vector<Item>> product(const std::vector<std::vector<Item>>& choices) {
  std::vector<std::vector<Item>> all(1);
  for (const std::vector<Item>& options : choices) {
    std::vector<std::vector<Item>> longer;
    for (const std::vector<Item>& prefix : all) {
      for (const Item& option : options) longer.emplace_back(prefix).push_back(option);
    }
    all = std::move(longer);
  }
  return all;
}

std::vector<LocalState> with_any_values(const Role& role, const LocalState& state) {
  std::vector<std::vector<Value>> values;
  for (const Slot& slot : role.slots) {
    std::vector<Value>& options = values.emplace_back();
    for (std::uint64_t i = 0; i < (slot.fixed ? 1 : slot.type->size()); ++i)
      options.push_back(slot.fixed ? state[values.size() - 1] : slot.type->at(i));
  }
  return product(values);
}

std::optional<std::set<Snapshot>> start_configurations(const Model& model, Semantics& semantics, Start start,
                                                       std::size_t most) {
  std::vector<std::vector<LocalState>> locals;
  for (int agent = 0; agent < model.agents(); ++agent) locals.push_back(semantics.initial_states(agent));
  double combinations = 1;
  for (const std::vector<LocalState>& states : locals) combinations *= static_cast<double>(states.size());
  if (combinations > static_cast<double>(most)) return std::nullopt;
  std::set<Snapshot> starts;
  for (Snapshot clean : product(locals)) {
    if (!semantics.satisfies_inits({view_of(clean).data()}) || starts.contains(clean)) continue;

    double size = 1;
    for (int agent = 0; agent < model.agents(); ++agent) {
      locals[agent] = start == Start::Any ? with_any_values(model.role_of(agent), clean[agent])
                                          : std::vector<LocalState>(1, clean[agent]);
      size *= static_cast<double>(locals[agent].size());
    }
    if (size > static_cast<double>(most)) return std::nullopt;
    for (Snapshot snapshot : product(locals)) {
      renumber_stamps(model, snapshot);
      starts.insert(std::move(snapshot));
    }
  }
  return starts;
}

}  // namespace

bool has_schedule(const Topology& topology) { return std::ranges::max(age_table(topology)[0]) >= 0; }

std::optional<StateGraph> build_state_graph(const Model& model, Fairness fairness, Start start,
                                            std::size_t max_states) {
  const int agents = model.agents();
  const Topology topology = topology_of(model, fairness);
  const AgeTable no_ages{std::vector<int>(topology.size())};
  const AgeTable& ages = fairness == Fairness::Cover ? age_table(topology) : no_ages;

  std::vector<Step> steps;
  for (const auto& [a, b] : topology.pairs()) steps.push_back({a, b});
  for (int agent = 0; agent < agents; ++agent) {
    for (int action = 0; action < std::ssize(model.actions); ++action) {
      if (model.can_take(agent, model.actions[action])) steps.push_back(Step::of_action(agent, action));
    }
  }

  StateGraph graph;
  Semantics semantics(model);
  std::map<Snapshot, int> configuration_numbers;
  const auto configuration = [&](const Snapshot& snapshot) {
    if (configuration_numbers.emplace(snapshot, graph.configurations.size()).second) {
      graph.configurations.push_back(snapshot);
      graph.transitions.emplace_back();
    }
    return configuration_numbers[snapshot];
  };
  std::map<std::pair<int, int>, int> vertex_numbers;
  std::vector<int> ages_of;
  const auto vertex = [&](int number, int age, int depth) {
    const auto [entry, is_new] = vertex_numbers.emplace(std::pair(number, age), graph.vertices.size());
    if (is_new) {
      graph.vertices.push_back({number, depth});
      ages_of.push_back(age);
    }
    return entry->second;
  };

  const std::optional<std::set<Snapshot>> starts = start_configurations(model, semantics, start, max_states);
  if (!starts) return std::nullopt;
  for (const Snapshot& snapshot : *starts) vertex(configuration(snapshot), 0, 0);
  graph.starts = graph.vertices.size();
  // An arbitrary start that is far too large is known without a search.
  if (start == Start::Any && graph.starts * std::ranges::count_if(ages, [](const auto& row) {
                               return std::ranges::max(row) >= 0;
                             }) > 4 * max_states)
    return std::nullopt;
  for (std::size_t from = 0; from < graph.vertices.size(); ++from) {
    if (graph.vertices.size() > max_states) return std::nullopt;
    const int here = graph.vertices[from].configuration;
    if (graph.transitions[here].empty()) {
      const Snapshot before = graph.configurations[here];
      std::vector<StateGraph::Transition> found;
      for (const Step& step : steps) {
        const Outcomes& outcomes = semantics.take(view_of(before), step);
        for (std::size_t i = 0; i < outcomes.size(); ++i)
          found.push_back({step, configuration(semantics.after(before, step, i))});
        if (outcomes.fault()) found.push_back({step, -1});
      }
      graph.transitions[here] = found;
    }
    for (int i = 0; i < std::ssize(graph.transitions[here]); ++i) {
      const auto [step, after] = graph.transitions[here][i];
      const int age =
          step.is_meeting() ? ages[ages_of[from]][topology.number(step.first, step.second)] : ages_of[from];
      if (age < 0) continue;
      if (after < 0) {
        graph.vertices[from].has_fault = true;
        continue;
      }
      const int to = vertex(after, age, graph.vertices[from].depth + 1);
      graph.vertices[from].arcs.push_back({to, i});
    }
  }
  return graph;
}

}  // namespace popcheck::testing
