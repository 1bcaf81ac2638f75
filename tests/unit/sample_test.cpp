// The search along one periodic schedule.
#include <set>

#include <doctest/doctest.h>

#include "engines/exact/exact.hpp"
#include "kernel/model.hpp"
#include "system/protocol/starts.hpp"

namespace popcheck {

TEST_CASE("a long period counts against the budget of a search, and its edges stay in place as they grow") {
  constexpr int kAgents = 40;
  constexpr int kPairs = kAgents * (kAgents - 1) / 2;
  const auto program = load_program_text("m", "agent { v: bool = false }\nrule r(x, y) { x.v = false }");
  Protocol protocol(instantiate(program, {kAgents, std::vector(kAgents, kPairs)}), Fairness::Cover, true);
  const Starts starts = clean_starts(protocol);
  Exact space(protocol, Sample{protocol.topology().pairs()});
  Exploration exploration = space.explore(starts);
  exploration.run();
  CHECK(space.graph().nodes() == 1);
  CHECK(space.graph().edge_count() >= kPairs);
  CHECK(exploration.nodes() > 10);

  Graph graph;
  std::set<const Edge*> places;
  for (std::uint32_t label = 0; label < kPairs; ++label) {
    graph.add_edges(0, std::array{Edge{0, label}});
    places.insert(graph.edges(0).data());
  }
  CHECK(places.size() < kPairs / 4);
  for (std::uint32_t label = 0; label < kPairs; ++label) REQUIRE(graph.edges(0)[label].label == label);
}

}  // namespace popcheck
