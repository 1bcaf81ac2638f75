#include "check/remarks.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace popcheck {

namespace {

// Only once every step has been taken.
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

std::vector<std::string> notes_on(const Protocol& protocol) {
  std::vector<std::string> notes;
  const Topology& topology = protocol.topology();
  if (topology.has_deadlines() && topology.allows_round_robin() && topology.density() > 1 - 1e-12) {
    notes.push_back(
        fmt::format("with cover time {} for {}, the scheduler has no choice but to repeat one order: this is "
                    "the weakest adversary",
                    topology.size(), counted(topology.size(), "pair")));
  }
  if (protocol.model().has_oracle)
    notes.emplace_back("the protocol is not local: a step reads agents that take no part in it (an oracle)");
  if (protocol.model().reads_clock)
    notes.emplace_back("the protocol is not local: now() is a clock that all agents share");
  return notes;
}

}  // namespace

void add_remarks(Case& one) {
  std::vector<Warning> warnings;
  if (one.saw_every_step && one.ledger.no_errors().verdict() == Verdict::Holds)
    warnings = idle_warnings(one.protocol);
  const std::string_view scope = one.from_any()
                                     ? "once the system has stabilized"
                                     : (one.from_legitimate() ? "from the legitimate configurations on" : "");
  append(warnings, one.ledger.warnings(scope));
  append(one.result.warnings, diagnostics(warnings));
  append(one.result.notes, notes_on(one.protocol));
}

}  // namespace popcheck
