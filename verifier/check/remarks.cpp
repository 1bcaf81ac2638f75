#include "check/remarks.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace popcheck {

std::vector<std::string> idle_warnings(Protocol& protocol) {
  const Model& model = protocol.model();
  const Effects effects = protocol.effects();
  std::vector<std::string> warnings;
  const auto warn = [&](const Location& at, std::string_view kind, const std::string& name) {
    warnings.push_back(fmt::format("{}: the {} '{}' never has an effect", at.place(), kind, name));
  };
  for (std::size_t i = 0; i < model.rules.size(); ++i) {
    // A rule with nothing in it, or that a param switches off, is idle on purpose.
    if (!effects.rules[i] && model.rules[i].body->op != Op::Constant)
      warn(model.rules[i].at, "rule", model.rules[i].name);
  }
  for (std::size_t i = 0; i < model.actions.size(); ++i) {
    if (!effects.actions[i]) warn(model.actions[i].at, "action", model.actions[i].name);
  }
  return warnings;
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
