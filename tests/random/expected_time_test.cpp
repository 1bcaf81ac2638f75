// The expected time, against the chain on concrete agents, followed step by step until nearly all has
// arrived.

#include <cmath>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "harness.hpp"
#include "state_graph.hpp"

namespace popcheck::testing {
namespace {

// For each configuration, the mean of `values` after one meeting; 0 for one that has arrived.
std::vector<double> after_a_meeting(const StateGraph& graph, const std::vector<bool>& arrived, int edges,
                                    const std::vector<double>& values) {
  std::vector<double> means(values.size());
  for (std::size_t from = 0; from < values.size(); ++from) {
    for (const auto& [step, after] :
         arrived[from] ? std::vector<StateGraph::Transition>() : graph.transitions[from]) {
      const auto ways = std::ranges::count(graph.transitions[from], step, &StateGraph::Transition::step);
      means[from] += values[after] / edges / static_cast<double>(ways);
    }
  }
  return means;
}

RandomCase make(std::uint64_t seed) {
  RandomCase random = random_case(seed);
  std::erase_if(random.lines, [](const std::string& line) {
    return line.starts_with("property") || line.find("action ") != std::string::npos;
  });
  random.options = {.fairness = Fairness::Global, .start = random.options.start, .symmetry = seed % 4 != 0};
  random.setup.target = std::array{"all(z | z.v == 0)", "some(z | z.v == top)", "silent",
                                   "sum(z | z.v) % 2 == 1"}[seed / 4 % 4];
  return random;
}

TEST_CASE("the expected time agrees with the reference on random models") {
  std::size_t finite = 0;
  const auto compare = [&](const RandomCase& random, std::uint64_t) {
    const auto model = compile(load_program_text("random.pop", random.text()), random.setup);
    const std::optional<StateGraph> graph =
        build_state_graph(*model, Fairness::Global, random.options.start, 100);
    if (!graph || graph->starts == 0 || model->stamps > 0 ||
        std::ranges::any_of(graph->vertices, &StateGraph::Vertex::has_fault))
      return false;
    Semantics semantics(*model);
    std::vector<bool> arrived;
    std::vector<double> under_way;  // the chance of it, after so many meetings
    for (const Snapshot& snapshot : graph->configurations) {
      arrived.push_back(semantics.evaluate(*model->target->state, {view_of(snapshot).data()}) != 0);
      under_way.push_back(arrived.back() ? 0 : 1);
    }
    const auto worst = [&](const std::vector<double>& values) {
      return std::ranges::max(std::span(values).first(graph->starts));
    };
    const int edges = topology_of(*model, Fairness::Global).size();
    std::vector<double> times(arrived.size());
    bool is_stuck = false;
    for (int meetings = 0; worst(under_way) > 1e-13 && !is_stuck; ++meetings) {
      if (meetings == 3000) return false;
      std::ranges::transform(times, under_way, times.begin(), std::plus());
      const double before = worst(under_way);
      under_way = after_a_meeting(*graph, arrived, edges, under_way);
      is_stuck = meetings > std::ssize(times) && before - worst(under_way) < 1e-13 * before;
    }
    const ExpectedTime found = check_on(1, model, random.options).expected.value();
    expect(found.settled && found.meetings.has_value() != is_stuck, "whether it is finite: " + found.reason);
    expect(is_stuck || std::abs(*found.meetings - worst(times)) <= 1e-8 * worst(times),
           fmt::format("{} is not {}", found.meetings.value_or(0), worst(times)));
    finite += found.meetings > 0 ? 1 : 0;
    return true;
  };
  const std::size_t models = for_random_models(1000, compare, make);
  fmt::print("{} models; in {} the expected time is finite and above 0\n", models, finite);
  CHECK(finite * 20 > models);
}

}  // namespace
}  // namespace popcheck::testing
