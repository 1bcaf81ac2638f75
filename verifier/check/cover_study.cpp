#include "check/cover_study.hpp"

#include "schedule/automaton.hpp"
#include "support/limits.hpp"

namespace popcheck {

CoverStudy study_cover(const std::vector<int>& cover) {
  constexpr double kMaxRows = 600'000;
  const CoverTimes times(cover);
  CoverStudy study{cover, {}, std::nullopt};
  if (const auto obstacle = limits::attempt([&] { study.found = examine(times); }))
    study.found.reason = *obstacle;
  if (study.found.acceptable == false) study.automaton_states = 0;
  if (study.found.acceptable == true) {
    const Symmetry symmetry = times.agents() == 2 ? Symmetry::none(2) : Symmetry(cover);
    limits::attempt([&] { study.automaton_states = AgeAutomaton(times, symmetry, kMaxRows).states(); });
  }
  return study;
}

}  // namespace popcheck
