#include "engines/chain/meeting_chain.hpp"

namespace popcheck {

MeetingChain::MeetingChain(Protocol& protocol, const Starts& starts, const Condition& target)
    : protocol_(protocol) {
  limits::begin_phase("building the Markov chain");
  for (std::size_t i = 0; i < starts.size(); ++i) number(starts[i]);
  starts_ = states_.size();
  for (std::uint32_t state = 0; state < states_.size(); ++state) {
    limits::add_states(1);
    chain_.stops.push_back(protocol.stepper().holds(target, states_[state]));
    if (!chain_.stops.back()) expand(state);
    if (chain_.chances.size() > kNoVertex / 2)
      throw GaveUp(Cause::TooLarge, "the Markov chain has too many moves");
    chain_.moves.end_vertex();
  }
}

std::uint32_t MeetingChain::number(Configuration configuration) {
  limits::check();
  // A meeting leaves a sorted class in a few runs of equal states, which are quicker to sort than agents.
  std::vector<std::pair<LocalId, std::size_t>> runs;
  for (const std::vector<int>& members : protocol_.symmetry().classes()) {
    runs.clear();
    for (const int agent : members) {
      if (runs.empty() || runs.back().first != configuration[agent])
        runs.emplace_back(configuration[agent], 0);
      ++runs.back().second;
    }
    std::ranges::sort(runs,
                      [&](const auto& a, const auto& b) { return protocol_.precedes(a.first, b.first); });
    auto member = members.begin();
    for (auto [state, length] : runs) {
      for (; length > 0; --length) configuration[*member++] = state;
    }
  }
  return states_.intern(configuration).id;
}

void MeetingChain::expand(std::uint32_t state) {
  const Model& model = protocol_.model();
  if (model.edges) {
    for (const Step& step : all_meetings(protocol_.topology())) add_meeting(state, step, 1);
    return;
  }
  // Agents that are alike stand together in their class, and one meeting does for all of theirs.
  const ConfigurationView agents = states_[state];
  std::vector<std::span<const int>> groups;
  for (const std::vector<int>& members : protocol_.symmetry().classes()) {
    for (std::size_t begin = 0, end = 0; begin < members.size(); begin = end) {
      while (end < members.size() && agents[members[end]] == agents[members[begin]]) ++end;
      groups.push_back(std::span(members).subspan(begin, end - begin));
    }
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const auto size = static_cast<int>(groups[i].size());
    if (size > 1)
      add_meeting(state, {groups[i][0], groups[i][1]}, size * (size - 1) / (model.has_ordered_pairs ? 1 : 2));
    for (std::size_t j = i + 1; j < groups.size(); ++j) {
      const int edges = size * static_cast<int>(groups[j].size());
      const Step step = meeting_of(model, groups[i][0], groups[j][0]);
      const Step reverse = meeting_of(model, groups[j][0], groups[i][0]);
      add_meeting(state, step, edges);
      if (reverse != step) add_meeting(state, reverse, edges);
    }
  }
}

void MeetingChain::add_meeting(std::uint32_t state, const Step& step, int edges) {
  Stepper& stepper = protocol_.stepper();
  const ConfigurationView before = states_[state];
  const std::span<const Outcome> outcomes = stepper.outcomes(before, step);
  if (outcomes.back().is_fault()) throw GaveUp(Cause::NotApplicable, "a step has an error");
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    Configuration after(before.begin(), before.end());
    stepper.apply(after, step, outcomes[i]);
    const std::uint32_t to = std::ranges::equal(after, before) ? state : number(std::move(after));
    if (to == state) continue;
    chain_.moves.targets.push_back(to);
    chain_.chances.push_back((outcomes.size() == 1 ? 1 : stepper.chances(outcomes)[i]) * edges /
                             protocol_.topology().size());
  }
}

}  // namespace popcheck
