#include "analyses/studies/cover_study.hpp"

#include "support/limits.hpp"
#include "system/schedule/automaton.hpp"

namespace popcheck {

CoverStudy study_cover(const std::vector<int>& cover, Budget& budget) {
  constexpr double kMaxRows = 600'000;
  const Topology topology(cover);
  CoverStudy study{.cover = cover};
  budget.spend([&] {
    if (const auto obstacle = limits::attempt([&] { study.found = examine(topology); }))
      study.found.reason = obstacle->what();
    if (study.found.acceptable == false) study.automaton_states = 0;
    if (study.found.acceptable != true) return;
    const Symmetry symmetry = topology.agents() == 2 ? Symmetry::none(2) : Symmetry(cover);
    limits::attempt([&] { study.automaton_states = AgeAutomaton(topology, symmetry, kMaxRows).states(); });
  });
  study.limits = budget.hits();
  return study;
}

}  // namespace popcheck
