#include "analyses/studies/impossibility.hpp"

#include <doctest/doctest.h>

#include "support/budget.hpp"

namespace popcheck {
namespace {

// Takes the trace's steps in another model, passing over actions that are not enabled there.
bool schedule_breaks_safety(const Trace& trace, const Model& model) {
  Semantics semantics(model);
  Snapshot now;
  for (int agent = 0; agent < model.agents(); ++agent) now.push_back(semantics.initial_states(agent).at(0));
  for (const TraceStep& taken : trace.steps) {
    const Outcomes& outcomes = semantics.take(view_of(now), taken.step, &taken.arguments);
    REQUIRE(outcomes.size() <= 1);
    if (outcomes.size() == 1) now = semantics.after(now, taken.step, 0);
    if (semantics.evaluate(*model.find_property("safety")->state, {view_of(now).data()}) == 0) return true;
  }
  return false;
}

TEST_CASE("the schedule of Theorem 2 breaks Algorithm 1 only while its estimates are frozen at S1") {
  ImpossibilityRequest request{load_program("mutex"), {3, {3, 3, 3}}};
  request.quick = true;
  Budget budget({});
  const Construction construction = construct_impossibility(request, budget);
  REQUIRE(construction.outcome == Construction::Outcome::Constructed);
  const Trace& trace = construction.large->trace();
  CHECK(schedule_breaks_safety(trace, construction.large->model()));

  Setup following = construction.large->model().setup;
  following.design_for.clear();
  CHECK_FALSE(schedule_breaks_safety(trace, *instantiate(request.program, following)));
}

}  // namespace
}  // namespace popcheck
