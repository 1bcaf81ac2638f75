#include "analysis/runs.hpp"

namespace popcheck {

// A run may start anywhere in the region, so "k steps" includes "more than k", and the layers shrink. They
// end empty, or else they stop changing, and then there is no bound.
Runs longest_run(Space& space, const Set& region, const SharedSteps& counted, bool keep_legs) {
  Runs runs;
  Set entry = region;
  Set layer = region;
  for (Value count = 0;; ++count) {
    const bool goes_on = !space.preimage(nullptr, layer, counted->mask).empty();
    if (keep_legs) runs.legs.push_back({entry, layer, nullptr, goes_on ? counted : nullptr});
    if (!goes_on) {
      runs.figure = count;
      return runs;
    }
    entry = space.image(layer, region, &counted->mask);
    Set next = space.reach(entry, region, nullptr);
    POPCHECK_ASSERT((next.nodes - layer.nodes).none());
    if (space.same(next, layer)) return runs;
    layer = std::move(next);
  }
}

Runs shortest_complete_run(Space& space, const Set& region, const SharedSteps& counted, bool keep_legs) {
  const SharedSteps uncounted =
      select_steps(space, region, [counted](Stepper& stepper, auto before, const Step& step, auto after) {
        return !after.empty() && !counted->test(stepper, before, step, after);
      });
  const Set outside = space.reached().without(region.nodes);
  Runs runs;
  Set entry = space.image(outside, region, nullptr);
  if (space.image(space.reach(entry, region, nullptr), outside, nullptr).empty()) return runs;

  // Only an envelope's layers can go round without ever leaving; a repeat of a remembered one shows it.
  Set remembered;
  for (Value count = 0; !entry.empty(); ++count) {
    const Set layer = space.reach(entry, region, &uncounted->mask);
    if (count > 0 && space.same(layer, remembered)) break;
    if ((count & (count - 1)) == 0) remembered = layer;
    for (const SharedSteps& last : {uncounted, counted}) {
      if (space.image(layer, outside, &last->mask).empty()) continue;
      if (keep_legs) runs.legs.push_back({entry, layer, uncounted, last});
      runs.figure = count + (last == counted ? 1 : 0);
      return runs;
    }
    if (keep_legs) runs.legs.push_back({entry, layer, uncounted, counted});
    entry = space.image(layer, region, &counted->mask);
  }
  return runs;
}

}  // namespace popcheck
