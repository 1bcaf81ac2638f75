// A trace in words. The terminal, HTML and JUnit reports all tell it from here.
#pragma once

#include <string>
#include <vector>

#include "decide/check.hpp"

namespace popcheck {

/// "Counterexample to lockout_freedom(x = a1): 31 steps".
std::string heading_of(const Evidence& evidence);
/// "base meets a1", or "a2 ask(1)".
std::string event_of(const Model& model, const TraceStep& taken);
/// "clock=0 token=false".
std::string state_of(const Model& model, int agent, const LocalState& state);
std::vector<std::string> rules_of(const Evidence& evidence, std::size_t step);
/// "a1.state=in", for each variable that the step changes.
std::vector<std::string> changes_of(const Evidence& evidence, std::size_t step);
/// What the trace shows, in a sentence or two.
std::string moral_of(const Evidence& evidence);

/// "mutex: 3 agents, cover times (4,4,4), clean start".
std::string describe_system(const System& system);
inline System system_of(const Evidence& evidence) {
  return System::of(evidence.model(), evidence.trace().fairness, evidence.trace().start);
}
/// "engine exact", and the like: what the options change beyond the system.
std::vector<std::string> describe_options(const CheckOptions& options);
/// "exactly 12", "between 9 and 12", "unbounded"; empty if nothing is known.
std::string describe_bound(const PropertyResult& result);
std::string describe_stabilization(const StabilizationTime& time);
/// To nine digits.
std::string show_figure(double number);
std::string describe_expected(const CheckResult& result);
/// What a `holds` from any start means. Empty if there is none.
std::string describe_sense(const CheckResult& result);
/// The size of the search.
std::string describe_counts(const CheckResult& result);

}  // namespace popcheck
