#include "engines/induction/small_systems.hpp"

namespace popcheck::proof {

// Their cover times are as tight as can be, or tighter: the views are as telling, and far fewer. Unequal ones
// come near each other, and far apart.
SmallSystems::SmallSystems(const Theorem& theorem, const Encoder& encoder, Session& session, bool reads_cover)
    : theorem_(theorem) {
  using Covers = std::vector<std::vector<int>>;
  const Covers equal_ones = theorem.fairness == Fairness::Cover
                                ? Covers{{3, 3}, {4, 4, 4}, {6, 6, 6, 6}, {4, 4, 4, 4, 4}}
                                : Covers{{3, 3}, {4, 4, 4}, {2, 2, 2, 2}, {5, 5, 5, 5, 5}};
  const Covers unequal_ones{{2, 5}, {5, 2}, {11, 3, 11}, {3, 11, 11}, {5, 4, 5}, {7, 3, 5, 7}, {5, 4, 4, 5}};
  Solver solver(session);
  solver.assume(encoder.population);
  const auto is_claimed = [&](const std::vector<int>& cover) {
    return solver.is_possible({equal(encoder.n, std::ssize(cover)),
                               equal(encoder.cv_min, std::ranges::min(cover)),
                               equal(encoder.cv_max, std::ranges::max(cover))});
  };
  const Term is_equal = equal(encoder.cv_min, encoder.cv_max);
  has_unequal = reads_cover && solver.is_possible({!is_equal});
  Covers covers = solver.is_possible({is_equal}) ? equal_ones : Covers();
  if (has_unequal) covers.insert(covers.end(), unequal_ones.begin(), unequal_ones.end());
  std::ranges::stable_sort(covers, {}, &std::vector<int>::size);
  const bool has_pairs = solver.is_possible({equal(encoder.n, 2)});
  for (const std::vector<int>& cover : covers) {
    if (cover.size() > 2 || has_pairs) all.push_back({cover, is_claimed(cover)});
  }
  if (std::ranges::count(all, true, &Population::is_claimed) > 0 || !solver.is_possible({})) return;
  const Sizes least = least_sizes(encoder, solver, {});
  if (least.agents > 100 || least.cv_max > kMaxCover) return;
  std::vector<int> cover(least.agents, static_cast<int>(least.cv_max));
  cover.back() = static_cast<int>(least.cv_min);
  all.insert(all.begin(), {cover, true});
}

SmallSystem* SmallSystems::system_of(Population& population) {
  if (population.system || population.cover.empty()) return population.system.get();
  const std::vector<int> cover = std::exchange(population.cover, {});
  try {
    population.system = std::make_unique<SmallSystem>(theorem_, cover);
    population.system->starts(false, 200);
  } catch (const InputError&) {
    population.system = nullptr;
  } catch (const GaveUp& obstacle) {
    if (is_limit(obstacle.cause())) throw;
  }
  return population.system.get();
}

SmallSystem* SmallSystems::to_observe() {
  SmallSystem* best = nullptr;
  const bool has_claimed = std::ranges::count(all, true, &Population::is_claimed) > 0;
  for (Population& population : all) {
    SmallSystem* system = population.is_claimed == has_claimed ? system_of(population) : nullptr;
    if (system != nullptr && (best == nullptr || (system->sizes()[0] > best->sizes()[0] &&
                                                  system->sizes()[1] == system->sizes()[2])))
      best = system;
  }
  return best;
}

}  // namespace popcheck::proof
