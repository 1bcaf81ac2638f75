#include <doctest/doctest.h>

#include "support/components.hpp"
#include "support/random.hpp"
#include "system/schedule/automaton.hpp"
#include "system/schedule/cover_text.hpp"
#include "system/schedule/periodic.hpp"

namespace popcheck {
namespace {

// Definition 1, on three turns of the period.
bool covers(const std::vector<int>& cover, const std::vector<Pair>& period) {
  for (const auto& [a, b] : std::vector(Topology(cover).pairs())) {
    std::size_t waited = 0;
    bool met = false;
    for (std::size_t i = 0; i < 3 * period.size(); ++i) {
      waited = period[i % period.size()] == Pair{a, b} ? 0 : waited + 1;
      met |= waited == 0;
      if (waited >= static_cast<std::size_t>(std::min(cover[a], cover[b]))) return false;
    }
    if (!met) return false;
  }
  return true;
}

TEST_CASE("acceptability agrees with the age automaton, whose size does not depend on symmetry") {
  Random random(1);
  for (int round = 0; round < 150; ++round) {
    std::vector<int> cover(3 + random.below(2));
    for (int& time : cover) time = 2 + static_cast<int>(random.below(cover.size() == 3 ? 8 : 12));
    cover[0] = std::min(cover[0], 6);
    if (random.below(2) == 0) cover[1] = cover[2];
    const Topology topology(cover);
    const Acceptability found = examine(topology);
    const AgeAutomaton plain(topology, Symmetry::none(topology.agents()), 1e7);
    CAPTURE(show_cover(cover));
    CHECK(found.acceptable == (plain.rows() > 0));
    CHECK(AgeAutomaton(topology, Symmetry(cover), 1e7).states() == plain.rows());
    if (plain.rows() == 0) continue;
    CHECK(covers(cover, found.period));
    const std::span<const Age> ages = plain.ages(static_cast<Row>(random.below(plain.rows())));
    CHECK(continue_from(topology, {ages.begin(), ages.end()}).has_value());
  }
}

TEST_CASE("large vectors that round robin cannot serve get a schedule") {
  Random random(2);
  for (int found = 0; found < 40;) {
    std::vector<int> cover(6 + random.below(7));
    const int pairs = pair_count(static_cast<int>(cover.size()));
    for (int& time : cover)
      time = pairs / 2 + static_cast<int>(random.below(3 * static_cast<std::uint64_t>(pairs)));
    const Topology topology(cover);
    if (topology.allows_round_robin() || topology.density() > 5.0 / 6) continue;
    ++found;
    CAPTURE(show_cover(cover));
    CHECK(covers(cover, examine(topology).period));
  }
}

TEST_CASE("our components are those of Boost.Graph, and no arc leads to a higher one") {
  Random random(4);
  for (int round = 0; round < 200; ++round) {
    const auto size = static_cast<std::uint32_t>(1 + random.below(40));
    std::vector<Arc> arcs(random.below(3 * std::uint64_t{size}));
    for (auto& [from, to] : arcs) from = random.below(size), to = random.below(size);
    const Digraph graph = Digraph::of(size, arcs);
    const std::vector<std::uint32_t> ours = lean_components(graph);
    const std::vector<std::uint32_t> theirs = strong_components(graph);
    for (const auto& [from, to] : arcs) {
      CHECK((ours[to] <= ours[from] && theirs[to] <= theirs[from]));
      const bool is_on_cycle = distances_from(graph, to)[from] != kNoVertex;
      CHECK((ours[to] == ours[from]) == is_on_cycle);
      CHECK((theirs[to] == theirs[from]) == is_on_cycle);
    }
  }
}

TEST_CASE("a feedback vertex set leaves no cycle") {
  Random random(3);
  for (int round = 0; round < 200; ++round) {
    const auto size = static_cast<std::uint32_t>(1 + random.below(40));
    std::vector<Arc> arcs(random.below(3 * std::uint64_t{size}));
    for (auto& [from, to] : arcs) from = random.below(size), to = random.below(size);
    for (const std::uint32_t vertex : feedback_vertices(Digraph::of(size, arcs)))
      std::erase_if(arcs, [&](const Arc& arc) { return arc.first == vertex; });
    const std::vector<std::uint32_t> component = strong_components(Digraph::of(size, arcs));
    CHECK(std::ranges::none_of(
        arcs, [&](const Arc& arc) { return component[arc.first] == component[arc.second]; }));
  }
}

}  // namespace
}  // namespace popcheck
