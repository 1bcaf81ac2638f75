#include "protocol/starts.hpp"

#include <map>

#include <fmt/core.h>

#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

// A start costs its own agents, and then a node in some engine.
constexpr double kBytesPerStart = 64;

}  // namespace

void for_each_combination(Protocol& protocol, const Candidates& candidates, const std::string& what,
                          FunctionRef<void(const Configuration&)> visit) {
  const int agents = protocol.agents();
  // An agent never takes an earlier candidate than its twin: the last agent before it that it can swap with.
  std::vector<int> twin(agents, -1);
  std::vector<int> rank(agents, 0);
  double total = 1;
  for (int agent = 0; agent < agents; ++agent) {
    for (const int other : protocol.symmetry().classes()[protocol.symmetry().class_of(agent)]) {
      if (other < agent && candidates[other] == candidates[agent]) twin[agent] = other;
    }
    rank[agent] = twin[agent] < 0 ? 1 : rank[twin[agent]] + 1;
    total *= (static_cast<double>(candidates[agent]->size()) + rank[agent] - 1) / rank[agent];
  }
  limits::require_memory(
      total * (kBytesPerStart + 4 * agents),
      fmt::format("listing {} {} (try fewer agents or smaller ranges)", format_estimate(total + 0.5), what));
  if (total == 0) return;

  std::vector<std::size_t> index(agents);
  Configuration configuration(agents);
  for (int changed = 0; changed >= 0;) {
    limits::check();
    for (int agent = changed; agent < agents; ++agent) {
      if (agent > changed) index[agent] = twin[agent] < 0 ? 0 : index[twin[agent]];
      configuration[agent] = (*candidates[agent])[index[agent]];
    }
    Snapshot stamps = protocol.model().stamps > 0 ? protocol.snapshot(configuration) : Snapshot();
    if (!renumber_stamps(protocol.model(), stamps)) visit(configuration);
    changed = agents - 1;
    while (changed >= 0 && ++index[changed] == candidates[changed]->size()) --changed;
  }
}

Starts clean_starts(Protocol& protocol) {
  limits::begin_phase("listing the initial configurations");
  Stepper& stepper = protocol.stepper();
  std::map<LocalState, std::vector<LocalId>> states;
  Candidates candidates;
  for (int agent = 0; agent < protocol.agents(); ++agent) {
    const auto [entry, is_new] = states.try_emplace(stepper.semantics().blank(agent));
    if (is_new) {
      for (const LocalState& state : stepper.semantics().initial_states(agent)) {
        limits::check();
        entry->second.push_back(protocol.intern(state));
      }
    }
    candidates.push_back(&entry->second);
  }
  Starts starts(protocol.agents());
  for_each_combination(protocol, candidates, "initial configurations",
                       [&](const Configuration& configuration) {
                         if (stepper.satisfies_inits(configuration)) starts.add(configuration);
                       });
  if (starts.size() == 0) {
    throw ModelError(protocol.model().inits.back()->at,
                     "there is no initial configuration: none satisfies every 'init'");
  }
  return starts;
}

void for_each_arrangement(const Symmetry& symmetry, const Symmetry& finer, ConfigurationView configuration,
                          FunctionRef<void(const Configuration&)> visit) {
  Configuration arranged(configuration.begin(), configuration.end());
  std::vector<bool> placed(arranged.size());
  // Each agent that is newly set apart takes, in turn, each distinct state that its class still has.
  const auto place = [&](const auto& self, int agent) -> void {
    while (agent < symmetry.agents() && (!finer.is_alone(agent) || symmetry.is_alone(agent))) ++agent;
    limits::check();
    if (agent == symmetry.agents()) return visit(arranged);
    std::vector<LocalId> tried;
    for (const int other : symmetry.classes()[symmetry.class_of(agent)]) {
      if (placed[other] || std::ranges::count(tried, arranged[other]) > 0) continue;
      tried.push_back(arranged[other]);
      std::swap(arranged[agent], arranged[other]);
      placed[agent] = true;
      self(self, agent + 1);
      placed[agent] = false;
      std::swap(arranged[agent], arranged[other]);
    }
  };
  place(place, 0);
}

}  // namespace popcheck
