#include "output/words/impossibility_story.hpp"

#include "output/words/story.hpp"
#include "support/text.hpp"
#include "system/schedule/cover_text.hpp"

namespace popcheck {
namespace {

using Outcome = Construction::Outcome;

std::string describe_execution(const Construction& construction) {
  const Trace& e = construction.small->trace();
  const std::string x = construction.large->model().agent_name(construction.critical_agent);
  std::string text = fmt::format(
      "Project C' onto the first {} agents, which leaves {} out. That gives C, a configuration of S1. The "
      "shortest execution e of S1 from C, within S1's own cover times, that would break '{}' with {} still "
      "critical has {}. ",
      construction.small->model().agents(), x, construction.property, x, counted(e.steps.size(), "step"));
  if (!construction.creation)
    return text + "In it S1, which cannot know of " + x + ", recovers as it must, and lets another agent in.";
  return text + fmt::format("It is e1, of {}; then the token's creation, at step {} of e ({}); then {} more.",
                            counted(*construction.creation, "step"), *construction.creation + 1,
                            event_of(construction.small->model(), e.steps[*construction.creation]),
                            e.steps.size() - *construction.creation - 1);
}

}  // namespace

std::vector<std::string> impossibility_story(const Construction& construction) {
  const Setup& small = construction.premise.system.setup;
  const std::string s1 = fmt::format(
      "S1 has n1 = {} agents with cover times {}. The protocol is frozen at those figures, which makes it "
      "bounded.",
      small.agents, show_cover(small.cover));
  if (construction.outcome == Outcome::Undecided)
    return {s1, "There is no construction: " + construction.obstacle + "."};
  if (construction.outcome == Outcome::PremiseFails) {
    return {s1, fmt::format("The premise fails: S1 does not self-stabilize for '{}', so there is nothing for "
                            "the theorem to refute.",
                            construction.property)};
  }
  const Model& large = construction.large->model();
  const Trace& whole = construction.large->trace();
  const auto [stem, loop, lifted] = construction.lengths();
  const std::string x = large.agent_name(construction.critical_agent);
  std::vector<std::string> story = {
      fmt::format("{} S1 self-stabilizes for '{}', from all {} configurations.", s1, construction.property,
                  with_commas(construction.premise.covered->decimal())),
      fmt::format("S2 runs the same frozen protocol with n2 = {} agents. From its clean start, {} lead to a "
                  "configuration C' in which {} is critical, and a fair loop of {} leads from C' back to C'. "
                  "An execution can stay on that loop for ever, so if S2 self-stabilizes, C' is legitimate.",
                  large.agents(), counted(whole.core_loop->first, "step"), x,
                  counted(construction.lift_begin - whole.core_loop->first, "step")),
      describe_execution(construction),
      fmt::format("Lift e into S2, from C', with {0} meeting nobody. Give S2 the cover times {1}, so that "
                  "cv_min(S2) = {2} > {3} + {4} + {5} + {6}: the meetings of the way to C', of the loop and "
                  "of e, plus n2(n2-1)/2. Then e can be completed to e' by a meeting of each pair, and those "
                  "meetings can repeat for ever. Replay has checked the whole against Definition 1, and "
                  "'{7}' is false after step {8}.",
                  x, show_cover(large.setup.cover), std::ranges::min(large.setup.cover), stem, loop, lifted,
                  pair_count(large.agents()), construction.property, whole.steps.size())};
  if (construction.token_free && construction.token_creating) {
    story.push_back(fmt::format("A token can be created from {} of S1's {} token-free configurations.",
                                with_commas(construction.token_creating->decimal()),
                                with_commas(construction.token_free->decimal())));
  }
  if (construction.failing_cover) {
    story.push_back(fmt::format(
        "The proof's cover times are generous: S2 already fails to self-stabilize with cover time {} for "
        "all. {}",
        *construction.failing_cover,
        construction.is_least
            ? "It does with none lower."
            : "Not every lower one was quick to settle; 'popcheck sweep' with --design-for can."));
  }
  if (!construction.limits.empty())
    story.emplace_back(
        "A limit was reached, so the figures beside the construction may be missing or weaker.");
  story.emplace_back(
      "So C' is not legitimate, and S2 does not self-stabilize. This refutes this bounded protocol as a "
      "generic solution, as Theorem 2 says of each. It says nothing against a protocol whose memory grows "
      "with the population.");
  return story;
}

}  // namespace popcheck
