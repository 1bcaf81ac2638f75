#include "check/remarks.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace popcheck {

std::vector<Warning> idle_warnings(Protocol& protocol) {
  const Model& model = protocol.model();
  const Effects effects = protocol.effects();
  std::vector<Warning> warnings;
  const auto warn = [&](const auto& step, std::string_view kind) {
    if (step.may_be_idle) return;
    warnings.push_back(
        {step.at, fmt::format("the {} '{}' never has an effect; if that is meant, write 'allow idle {}'",
                              kind, step.name, step.name.substr(step.name.find(' ') + 1))});
  };
  for (std::size_t i = 0; i < model.rules.size(); ++i) {
    // A rule with nothing in it, and a rule or an action that a param switches off, is idle on purpose.
    if (!effects.rules[i] && model.rules[i].body->op != Op::Constant) warn(model.rules[i], "rule");
  }
  for (std::size_t i = 0; i < model.actions.size(); ++i) {
    const Node& guard = *model.actions[i].guard;
    if (!effects.actions[i] && (guard.op != Op::Constant || guard.value != 0))
      warn(model.actions[i], "action");
  }
  return warnings;
}

std::vector<std::string> notes_on_inits(const Model& model, Start start) {
  std::vector<std::string> notes;
  for (std::size_t i = 0; start == Start::Any && i < model.added_inits.size(); ++i) {
    const auto& [fixed, others] = model.added_inits[i];
    if (others.empty()) continue;
    notes.push_back(
        fmt::format("from any start, the init `{}` restricts only the fixed variables, to values that they "
                    "have in a clean configuration "
                    "that satisfies it. It does not restrict {}, so it may be false at the start",
                    model.setup.inits[i], listed({others.begin(), others.end()})));
  }
  return notes;
}

std::vector<std::string> notes_on(const Protocol& protocol) {
  std::vector<std::string> notes;
  const CoverTimes* times = protocol.times();
  if (times != nullptr && times->allows_round_robin() && times->density() > 1 - 1e-12) {
    notes.push_back(
        fmt::format("with cover time {} for {}, the scheduler has no choice but to repeat one order: this is "
                    "the weakest adversary",
                    times->size(), counted(times->size(), "pair")));
  }
  if (protocol.model().has_oracle)
    notes.emplace_back("the protocol is not local: a step reads agents that take no part in it (an oracle)");
  if (protocol.model().reads_clock)
    notes.emplace_back("the protocol is not local: now() is a clock that all agents share");
  return notes;
}

}  // namespace popcheck
