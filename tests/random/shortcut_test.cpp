// Shortcuts against the long way round.
#include <doctest/doctest.h>

#include "analyses/studies/sweep.hpp"
#include "check/ledger.hpp"
#include "check/request.hpp"
#include "engines/exact/exact.hpp"
#include "harness.hpp"
#include "state_graph.hpp"
#include "support/budget.hpp"
#include "system/protocol/universe.hpp"
#include "system/schedule/cover_text.hpp"

namespace popcheck::testing {
namespace {

void expect_same(const std::vector<PropertyResult>& short_way, const std::vector<PropertyResult>& long_way,
                 const std::string& where) {
  for (std::size_t i = 0; i < long_way.size(); ++i) {
    const PropertyResult& found = short_way.at(i);
    const PropertyResult& truth = long_way[i];
    expect(found.verdict == truth.verdict, where + ": the verdict on " + truth.name);
    expect(!truth.bound || found.bound.value().exact() == truth.bound->exact(),
           where + ": the bound of " + truth.name);
  }
}

bool has_start(const std::shared_ptr<const Model>& model) {
  try {
    Protocol protocol(model, Fairness::Weak, true);
    return clean_starts(protocol).size() > 0;
  } catch (const InputError&) {
    return false;
  }
}

TEST_CASE("a sweep says what check says of every ordered vector in its range") {
  for_random_models(40, [](const RandomCase& random, std::uint64_t) {
    if (random.options.fairness != Fairness::Cover || random.setup.agents != 3) return false;
    const auto program = load_program_text("random.pop", random.text());
    std::vector<std::shared_ptr<const Model>> models;
    for (int bits = 0; bits < 8; ++bits) {
      Setup setup = random.setup;
      setup.cover = {3 + bits / 4, 3 + bits / 2 % 2, 3 + bits % 2};
      if (!has_start(models.emplace_back(instantiate(program, setup)))) return false;
      if (!has_schedule(topology_of(*models.back(), Fairness::Cover))) models.pop_back();
    }
    if (models.empty()) return false;
    Grid grid{.agents = Range{3, 3}, .cover = {"3..4", "cover"}};
    for (const auto& [name, value] : random.setup.parameters) grid.parameters.push_back({name, {value}});
    Budget budget({});
    const SweepResult swept =
        sweep(program, grid, list_cases(program, grid, Fairness::Cover), random.options, {}, budget);

    for (const std::shared_ptr<const Model>& model : models) {
      std::vector<int> cover = model->setup.cover;
      const auto find = [&] {
        return std::ranges::find(swept.cases, cover,
                                 [](const CheckResult& one) { return one.system.setup.cover; });
      };
      if (find() == swept.cases.end()) std::sort(cover.begin() + model->first_mobile(), cover.end());
      expect(find() != swept.cases.end(), "no case stands for " + show_cover(cover));
      expect_same(find()->properties, check_on(1, model, random.options).properties,
                  show_cover(model->setup.cover));
    }
    return true;
  });
}

TEST_CASE("from any start, the exact engine says the same with no help from the envelope") {
  for_random_models(100, [](const RandomCase& random, std::uint64_t) {
    if (random.options.fairness != Fairness::Cover || random.options.start != Start::Any) return false;
    const auto model = instantiate(load_program_text("random.pop", random.text()), random.setup);
    if (!has_start(model) || !has_schedule(topology_of(*model, Fairness::Cover))) return false;
    CheckOptions options = random.options;
    options.engine = "exact";
    options.stabilization_time = false;
    const CheckResult helped = check_on(1, model, options);

    Protocol protocol(model, Fairness::Cover, false);
    Exact space(protocol, protocol.symmetry(), 1e6);
    space.explore(Universe(protocol).all()).run();
    const bool has_errors = space.graph().has_faults();
    expect(has_errors == (helped.properties.back().verdict == Verdict::Violated), "no_errors");
    if (has_errors) return true;
    space.keep_core();
    Ledger ledger(protocol, select_properties(*model, options.properties), false);
    for (Task& task : ledger.tasks()) ledger.consult(task, space);
    expect_same(helped.properties, ledger.results(""), "with help");
    expect(helped.states.value().decimal() == space.count(space.reached()).states.decimal(), "the core");
    return true;
  });
}

}  // namespace
}  // namespace popcheck::testing
