// Any execution shows a lower bound, so the search needs no argument, only luck. An execution is a start and
// a seed, and a small change to the start often leaves most of it as it was. So it climbs: it changes one of
// the two, keeps what is no quicker, and begins afresh when that has long stopped helping.
#include "engines/space/path.hpp"
#include "engines/space/walker.hpp"
#include "engines/stabilization/unrest.hpp"

namespace popcheck {

constexpr int kMostFailures = 300;

SlowSearch::Attempt SlowSearch::measure(Configuration start, std::uint64_t seed, std::size_t most_steps) {
  const std::vector<int>& cover = protocol_.topology().cover();
  const std::size_t patience =
      50 + 4 * (cover.empty() ? protocol_.topology().size() : std::ranges::max(cover));
  Attempt attempt{std::move(start), seed};
  Stepper& stepper = protocol_.stepper();
  std::size_t taken = 0;
  Value counted = 0;
  wander(protocol_, schedules_, attempt.start, seed,
         [&](ConfigurationView before, const Step& step, ConfigurationView after) {
           ++taken;
           counted += is_counted(stepper, before, step) ? 1 : 0;
           if (unrest_.is_in(stepper, before) || unrest_.is_of(stepper, before, step, after)) {
             attempt.counted = counted;
             attempt.length = taken;
           } else if (unrest_.legitimate()) {
             return false;
           }
           return taken < std::min(2 * attempt.length + patience, most_steps);
         });
  spent_ += taken + 20;
  return attempt;
}

std::optional<Trace> SlowSearch::run(std::size_t steps) {
  const Value known = best_.counted;
  for (const std::size_t end = spent_ + steps; spent_ < end;) {
    const bool is_stuck = climber_.counted == 0 || ++failures_ > kMostFailures;
    const std::uint64_t seed = is_stuck || random_.below(3) == 0 ? random_.below(1ULL << 48U) : climber_.seed;
    const bool keeps_start = !is_stuck && seed != climber_.seed;
    Attempt next =
        measure(is_stuck ? universe_.draw(random_)
                         : (keeps_start ? climber_.start : universe_.vary(climber_.start, random_)),
                seed, steps / 20);
    if (is_stuck || next.counted > climber_.counted) failures_ = 0;
    if (is_stuck || next.counted >= climber_.counted) climber_ = std::move(next);
    if (climber_.counted > best_.counted) best_ = climber_;
  }
  if (best_.counted == known) return std::nullopt;

  Path path{.start = {.agents = best_.start}};
  wander(protocol_, schedules_, best_.start, best_.seed,
         [&](ConfigurationView, const Step& step, ConfigurationView after) {
           path.moves.push_back({step, {.agents = {after.begin(), after.end()}}});
           return path.moves.size() < best_.length;
         });
  return trace_of(protocol_, path);
}

}  // namespace popcheck
