// A trace in words. The terminal, HTML and JUnit reports all tell it from here.
#pragma once

#include <string>
#include <vector>

#include "analyses/explain/blame.hpp"

namespace popcheck {

/// "Counterexample to lockout_freedom(x = a1): 31 steps".
std::string heading_of(const Evidence& evidence);
/// "base meets a1", or "a2 ask(1)".
std::string event_of(const Model& model, const TraceStep& taken);
/// "clock=0 token=false".
std::string state_of(const Model& model, int agent, const LocalState& state);
std::vector<std::string> rule_names(const Model& model, const RuleSet& rules);
/// What the trace shows, in a sentence or two.
std::string moral_of(const Evidence& evidence);
/// "`x.coins <= 2` is false for x = a1: a1.coins = 3."
std::string describe_reason(const Reason& reason);
/// A sentence for each reason.
std::vector<std::string> describe_blame(const std::vector<Blame>& blames);
/// A line for each sentence.
std::string moral_with_blame(const Evidence& evidence);
/// With its place, on several lines.
std::string describe_fault(const Fault& fault, std::size_t step);

}  // namespace popcheck
