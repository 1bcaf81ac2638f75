#include "analysis/walker.hpp"

#include "support/limits.hpp"

namespace popcheck {

Walker::Walker(Protocol& protocol, const std::vector<Pair>& period)
    : protocol_(protocol),
      schedules_(protocol.topology(), period, false),
      actions_(all_actions(protocol.model())),
      fair_actions_(fair_actions(protocol.model())) {}

void Walker::run(Configuration start, std::uint64_t seed, Visitor visit) const {
  Random random(seed);
  const std::unique_ptr<RandomScheduler> scheduler = schedules_.begin(random);
  Stepper& stepper = protocol_.stepper();
  Configuration now = std::move(start);
  Configuration next;
  const auto take = [&](const Step& step) {
    limits::check();
    const std::span<const Outcome> outcomes = stepper.outcomes(now, step);
    if (outcomes.empty()) return true;
    stepper.apply(next = now, step, outcomes[random.below(outcomes.size())]);
    std::swap(now, next);
    return !now.empty() && visit(next, step, now);
  };
  // Each execution has its own temper.
  const bool is_prompt = random.below(4) > 0;
  const std::uint64_t rarity = std::uint64_t{1} << (2 * random.below(4));
  for (;;) {
    if (!actions_.empty() && random.below(rarity) == 0 && !take(actions_[random.below(actions_.size())]))
      return;
    for (const Step& step : fair_actions_) {
      if ((is_prompt || random.below(8) == 0) && !take(step)) return;
    }
    const Pair pair = scheduler->next(random);
    if (!take({pair.first, pair.second})) return;
  }
}

}  // namespace popcheck
