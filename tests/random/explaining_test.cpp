// Coverage and blame, against the reference's graph and the plain evaluator.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "analyses/explain/blame.hpp"
#include "harness.hpp"
#include "state_graph.hpp"

namespace popcheck::testing {
namespace {

// By their lines and columns.
std::multiset<std::pair<int, int>> untaken_in(const StateGraph& graph, const Model& outlined) {
  std::set<Branch::Key> untaken;
  for (const auto& [condition, branch] : outlined.outline->marks) {
    if (condition == nullptr) untaken.insert(branch.key());
  }
  Semantics semantics(outlined);
  semantics.evaluator().on_mark = [&](const Outline::Mark& mark) {
    if (mark.condition == nullptr) untaken.erase(mark.branch.key());
  };
  for (const StateGraph::Vertex& vertex : graph.vertices) {
    for (const StateGraph::Arc& arc : vertex.arcs)
      semantics.take(view_of(graph.configurations[vertex.configuration]),
                     graph.transitions[vertex.configuration][arc.transition].step);
  }
  std::multiset<std::pair<int, int>> places;
  for (const auto& [at, what] : untaken) places.emplace(at.line(), at.position().column);
  return places;
}

TEST_CASE("coverage agrees with the reference on random models, and each violation has its reasons") {
  std::size_t untaken = 0;
  std::size_t reasons = 0;
  const std::size_t models = for_random_models(150, [&](const RandomCase& random, std::uint64_t seed) {
    const auto model = instantiate(load_program_text("random.pop", random.text()), random.setup);
    if (random.options.fairness == Fairness::Cover && !has_schedule(topology_of(*model, Fairness::Cover)))
      return false;
    const auto graph = build_state_graph(*model, random.options.fairness, random.options.start, 3000);
    if (!graph || graph->starts == 0 || std::ranges::any_of(graph->vertices, &StateGraph::Vertex::has_fault))
      return false;
    CheckOptions options = random.options;
    options.coverage = true;
    if (seed % 3 == 0 && !model->program->declares_edges()) options.engine = "envelope";
    const CheckResult result = check_on(1, model, options);
    for (const PropertyResult& property : result.properties) {
      for (const Blame& one : property.evidence ? blame(*property.evidence) : std::vector<Blame>()) {
        expect(!one.reasons.list.empty(), property.name + " has no reason");
        expect(!one.value || one.owner->find_property(property.name)->waits_from_a_condition(),
               property.name + " is true");
        reasons += one.reasons.list.size();
      }
    }
    expect(result.coverage->obstacle.empty(), result.coverage->obstacle);
    std::multiset<std::pair<int, int>> found;
    for (const Diagnostic& branch : result.coverage->untaken)
      found.emplace(branch.at->line, branch.at->column);
    expect(found == untaken_in(*graph, *with_outline(*model)), "the branches that no step takes");
    untaken += found.size();
    return true;
  });
  fmt::print("{} models; {} untaken branches, {} reasons\n", models, untaken, reasons);
  CHECK((untaken > models / 2 && reasons > models));
}

}  // namespace
}  // namespace popcheck::testing
