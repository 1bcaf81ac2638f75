// Layers from a front, against whole ones. Random models are too small for a check to need the front.
#include "engines/space/front.hpp"

#include <doctest/doctest.h>

#include "engines/envelope/envelope.hpp"
#include "engines/exact/exact.hpp"
#include "engines/space/route.hpp"
#include "harness.hpp"
#include "reference.hpp"
#include "state_graph.hpp"

namespace popcheck::testing {
namespace {

// Returns how many layers differed from the one before.
std::size_t compare_layers(Space& space, const Property& bound, const std::vector<Value>& arguments) {
  const Set region =
      space.reached().only(space.where(space.reached(), {&bound, bound.question.region, arguments}));
  const SharedSteps counted =
      select_steps(space, region, step_is(true, {&bound, bound.question.counted, arguments}));
  const auto next = [&](const Set& layer) {
    return space.reach(space.image(layer, region, &counted->mask), region, nullptr);
  };
  Set layer = next(region);
  Front front(space, region, counted->mask, false, region, layer);
  std::size_t changes = 0;
  for (; front.has_changed(); ++changes) {
    front.advance();
    const Set later = next(layer);
    expect(space.same(front.layer(), later) && front.is_empty() == later.empty(),
           "the front has another layer");
    expect(space.same(front.was(), layer.only(space.differing(layer, later))), "the front has other changes");
    layer = later;
  }
  expect(space.same(next(layer), layer), "the front stops too early");
  return changes;
}

TEST_CASE("a front gives the same layers as whole passes") {
  std::size_t changes = 0;
  for_random_models(400, [&](const RandomCase& random, std::uint64_t seed) {
    const auto model = instantiate(load_program_text("random.pop", random.text()), random.setup);
    const Topology topology = topology_of(*model, random.options.fairness);
    if (random.options.start == Start::Any || !std::ranges::any_of(model->properties, &Property::is_bound) ||
        (topology.has_deadlines() && !has_schedule(topology)))
      return false;
    const std::optional<Reference> reference = run_reference(*model, random.options, 3000);
    if (!reference || reference->covered == 0 || reference->has_errors) return false;
    Protocol protocol(model, random.options.fairness, false);
    std::unique_ptr<Space> space;
    if (protocol.has_ages() && (seed % 2 == 0 || !topology.is_plain())) {
      space = std::make_unique<Exact>(protocol, protocol.symmetry(), 1e6);
    } else {
      space = std::make_unique<Envelope>(protocol, protocol.symmetry());
    }
    const Starts starts = clean_starts(protocol);
    space->explore(starts).run();
    for (const Property& property : model->properties) {
      for (const std::vector<Value>& arguments : all_arguments(property.parameters))
        changes += property.is_bound() ? compare_layers(*space, property, arguments) : 0;
    }
    return true;
  });
  CHECK(changes > 200);
}

}  // namespace
}  // namespace popcheck::testing
