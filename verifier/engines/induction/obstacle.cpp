#include "engines/induction/obstacle.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace popcheck::proof {

void Obstacle::note(int stage, FunctionRef<std::string()> words) {
  if (stage <= furthest_) return;
  result.obstacle = words();
  furthest_ = stage;
}

// A later attempt knows more, so its least case may be the real one.
void Obstacle::note_case(int stage, std::string_view what, Theory& theory, Inquiry& inquiry,
                         const std::vector<Term>& conditions, std::size_t longest) {
  if (stage <= furthest_ && (stage < kAtInduction || result.suspects.size() >= 4)) return;
  const auto is_possible = [&](const std::vector<Term>& all) {
    return !inquiry.seems_impossible(all, longest);
  };
  result.suspects.insert(least_sizes(theory.encoder, inquiry.solver, conditions, is_possible));
  note(stage, [&] {
    return fmt::format("no lemma that was found rules out that {}, {}", what, describe(theory, inquiry));
  });
}

std::string Obstacle::describe(const Sizes& sizes) const {
  return counted(sizes.agents, "agent") +
         (reads_cover_ ? fmt::format(", cv_min = {} and cv_max = {}", sizes.cv_min, sizes.cv_max) : "");
}

std::string Obstacle::describe(Theory& theory, Inquiry& inquiry) const {
  const Speller speller(theory);
  const Cast& cast = inquiry.cast;
  const auto value = [&](Term term) { return inquiry.solver.value(term); };
  const auto name = [](Value agent) { return agent == 0 ? "base" : fmt::format("a{}", agent); };
  std::vector<std::string> parts;
  for (int agent = theory.encoder.has_base ? 0 : 1; agent < std::ssize(cast.present); ++agent) {
    if (value(cast.present[agent]) == 0) continue;
    std::string text = name(agent) + ":";
    std::size_t slot = 0;
    each_scalar(theory.now[std::min(agent, 1)], "", [&](Datum& part, const std::string& path) {
      if (slot > 0 || reads_cover_)
        text += fmt::format(" {}={}", path.substr(1),
                            speller.value(part.term, value(cast.now[agent].scalars()[slot])));
      ++slot;
    });
    parts.push_back(text);
  }
  const std::string state = fmt::format(
      "with {}, among them {}",
      describe({value(theory.encoder.n), value(theory.encoder.cv_min), value(theory.encoder.cv_max)}),
      join(parts, "; "));
  if (!cast.action.is_set()) return state;
  const Value action = value(cast.action);
  return fmt::format("{}; when {} {}", state, name(value(cast.first)),
                     action == Step::kMeeting ? "meets " + name(value(cast.second))
                                              : "does " + theory.encoder.actions()[action]->name.text);
}

}  // namespace popcheck::proof
