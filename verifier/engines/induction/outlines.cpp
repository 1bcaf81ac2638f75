#include "engines/induction/outlines.hpp"

namespace popcheck::proof {

constexpr int kPatience = 6;

Certificate bare_outline(const Theorem& theorem) {
  std::vector<std::string> taken;
  for (const syntax::Declaration& declared : theorem.program->declarations) {
    for (const syntax::Binder& binder : declared.binders) {
      if (declared.name.text == theorem.property && binder.type.kind != syntax::Type::Kind::Agent)
        taken.push_back(binder.name.text);
    }
  }
  return {.theorem = theorem,
          .agents = {free_name(*theorem.program, "x", taken), free_name(*theorem.program, "y", taken)}};
}

std::vector<Counting> countings(const Theory& plain, const Survey& survey, const Observations& seen,
                                bool has_unequal_times) {
  constexpr std::size_t kMostTotals = 3;
  std::vector<Counting> levels(1);
  const auto add_level = [&](const std::vector<std::string>& totals, const std::vector<Survey::Atom>& atoms) {
    Counting more = levels.back();
    for (const std::string& total : totals) {
      if (more.totals.size() < kMostTotals && std::ranges::count(more.totals, total) == 0)
        more.totals.push_back(total);
    }
    std::ranges::copy(atoms, std::back_inserter(more.atoms));
    if (more.totals.size() + more.atoms.size() > levels.back().totals.size() + levels.back().atoms.size())
      levels.push_back(more);
  };
  if (!survey.totals_are_borrowed && !plain.is_liveness) add_level(survey.totals, {});
  add_level(seen.followed.totals, seen.followed.atoms);
  add_level(survey.totals, {});
  const std::size_t richest = levels.size() - 1;
  if (richest > 0) levels.emplace_back(Counting(levels.back())).has_outsiders = true;
  if (!has_unequal_times || !plain.has_ages()) return levels;
  const auto& [x, y] = plain.outline.agents;
  for (const std::size_t level : std::set<std::size_t>{0, richest}) {
    Counting& last = levels.emplace_back(Counting(levels[level]));
    last.has_fastest = true;
    for (const std::string& agent : {x, y, std::string("base")})
      last.atoms.push_back({agent + ".cv == cv_min", 110});
  }
  return levels;
}

// An opening follows a cycle of events, from the cut or from the start, for one event more than the opening
// before it.
std::vector<Certificate> outlines(const Theory& plain, const Observations& seen) {
  const std::span cycles(seen.cycles.data(), std::min<std::size_t>(seen.cycles.size(), 2));
  const Certificate& bare = plain.outline;
  std::vector<Certificate> openings;
  if (!plain.from_any()) openings.push_back(bare);
  for (const std::vector<std::string>& cycle : cycles) {
    Certificate opening = bare;
    for (const std::string& event :
         std::span(cycle).first(std::min<std::size_t>(cycle.size(), &cycle == cycles.data() ? 7 : 3))) {
      (plain.from_any() && opening.cut.event.empty() ? opening.cut : opening.events.emplace_back()).event =
          event;
      if (plain.property != nullptr) openings.push_back(opening);
    }
  }
  if (plain.from_any()) openings.push_back(bare);
  if (!plain.is_liveness) return plain.from_any() ? openings : std::vector{bare};

  std::vector<Certificate> all;
  for (const Certificate& opening : openings) {
    const bool is_lasting = has_lasting_goal(*plain.property);
    if (is_lasting || (seen.goal_lasts && plain.meanwhile == nullptr)) all.push_back(opening);
    if (is_lasting || (!plain.from_any() && !opening.events.empty())) continue;
    Certificate waiting = opening;
    waiting.patience = kPatience;
    for (const std::vector<std::string>& cycle : cycles.first(opening.events.empty() ? cycles.size() : 1)) {
      waiting.ending.event = cycle[0];
      all.push_back(waiting);
    }
    waiting.patience = 1;
    waiting.ending = {};
    if (opening.events.empty() && opening.cut.event.empty()) all.push_back(waiting);
  }
  return all;
}

}  // namespace popcheck::proof
