// The expected time, against the chain on concrete agents, followed step by step until nearly all has
// arrived.

#include <cmath>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "chances.hpp"
#include "harness.hpp"
#include "state_graph.hpp"

namespace popcheck::testing {
namespace {

// For each configuration, where a meeting leads and with what chance; nowhere from one that has arrived.
using Moves = std::vector<std::vector<std::pair<std::size_t, double>>>;

Moves moves_of(const Model& model, const StateGraph& graph, const std::vector<bool>& arrived) {
  const std::vector<Step> meetings = all_meetings(topology_of(model, Fairness::Global));
  const std::vector<Snapshot>& all = graph.configurations;
  Moves moves(all.size());
  for (std::size_t from = 0; from < all.size(); ++from) {
    for (const Step& meeting : arrived[from] ? std::vector<Step>() : meetings) {
      for (const auto& [after, chance] : chances_after(model, all[from], meeting))
        moves[from].emplace_back(std::ranges::find(all, after) - all.begin(),
                                 chance / static_cast<double>(meetings.size()));
    }
  }
  return moves;
}

std::vector<double> after_a_meeting(const Moves& moves, const std::vector<double>& values) {
  std::vector<double> means(values.size());
  for (std::size_t from = 0; from < values.size(); ++from) {
    for (const auto& [to, chance] : moves[from]) means[from] += chance * values.at(to);
  }
  return means;
}

RandomCase make(std::uint64_t seed) {
  RandomCase random = with_choices(random_case(seed), seed);
  if (seed % 2 == 0) random.lines.pop_back();
  random.options.symmetry = seed % 4 != 0;
  random.setup.target = std::array{"all(z | z.v == 0)", "some(z | z.v == top)", "silent",
                                   "sum(z | z.v) % 2 == 1"}[seed / 4 % 4];
  return random;
}

TEST_CASE("the expected time agrees with the reference on random models") {
  std::size_t finite = 0;
  const auto compare = [&](const RandomCase& random, std::uint64_t) {
    const auto model = instantiate(load_program_text("random.pop", random.text()), random.setup);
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
    const Moves moves = moves_of(*model, *graph, arrived);
    std::vector<double> times(arrived.size());
    bool is_stuck = false;
    for (int meetings = 0; worst(under_way) > 1e-13 && !is_stuck; ++meetings) {
      if (meetings == 3000) return false;
      std::ranges::transform(times, under_way, times.begin(), std::plus());
      const double before = worst(under_way);
      under_way = after_a_meeting(moves, under_way);
      is_stuck = meetings > std::ssize(times) && before - worst(under_way) < 1e-13 * before;
    }
    const ExpectedTime found = check_on(1, model, random.options).expected.value();
    expect(found.settled && found.meetings.has_value() != is_stuck, "whether it is finite: " + found.reason);
    expect(is_stuck || std::abs(*found.meetings - worst(times)) <= 1e-8 * worst(times),
           fmt::format("{} is not {}", found.meetings.value_or(0), worst(times)));
    const double least = std::ranges::min(std::span(times).first(graph->starts));
    expect(is_stuck || std::abs(*found.least - least) <= 1e-8 * least, fmt::format("the least is {}", least));
    finite += found.meetings > 0 ? 1 : 0;
    return true;
  };
  const std::size_t models = for_random_models(1000, compare, make);
  fmt::print("{} models; in {} the expected time is finite and above 0\n", models, finite);
  CHECK(finite * 20 > models);
}

}  // namespace
}  // namespace popcheck::testing
