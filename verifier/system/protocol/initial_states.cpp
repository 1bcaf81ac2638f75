#include "system/protocol/initial_states.hpp"

#include "support/limits.hpp"

namespace popcheck {

InitialStates::InitialStates(Protocol& protocol) {
  Semantics& semantics = protocol.stepper().semantics();
  for (int agent = 0; agent < protocol.agents(); ++agent) {
    const auto [entry, is_new] = shared_.try_emplace(semantics.blank(agent));
    if (is_new) {
      for (const LocalState& state : semantics.initial_states(agent)) {
        limits::check();
        entry->second.push_back(protocol.intern(state));
      }
    }
    lists_.push_back(&entry->second);
  }
}

void InitialStates::change(FunctionRef<void(std::vector<LocalId>&)> one_list) {
  for (auto& [blank, list] : shared_) one_list(list);
}

bool has_ranked_stamps(const Protocol& protocol, const Configuration& configuration) {
  Snapshot stamps = protocol.model().stamps > 0 ? protocol.snapshot(configuration) : Snapshot();
  return !renumber_stamps(protocol.model(), stamps);
}

void combine(Protocol& protocol, const StateLists& lists, Combinations combinations,
             FunctionRef<bool(const Configuration&)> visit) {
  std::map<const std::vector<LocalId>*, Candidates> states;
  for (const std::vector<LocalId>* list : lists) {
    Candidates& own = states[list];
    for (std::size_t i = own.size(); i < list->size(); ++i) own.push_back(protocol.state((*list)[i]).data());
    combinations.candidates.push_back(&own);
  }
  Configuration configuration(lists.size());
  combinations.for_each([&](std::span<const std::size_t> places) {
    for (std::size_t agent = 0; agent < lists.size(); ++agent)
      configuration[agent] = (*lists[agent])[places[agent]];
    return !has_ranked_stamps(protocol, configuration) || visit(configuration);
  });
}

void no_start(const Model& model) {
  throw ModelError(model.inits.back()->at, "there is no initial configuration: none satisfies every 'init'");
}

}  // namespace popcheck
