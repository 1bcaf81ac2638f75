#include "envelope/multisets.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace popcheck {
namespace {

constexpr Group group(LocalId state, unsigned size) { return state << 8U | size; }

}  // namespace

Multisets::Multisets(Protocol& protocol, const Symmetry& symmetry) : protocol_(protocol) {
  if (protocol.agents() > kMaxMultisetAgents) {
    throw LimitReached(
        fmt::format("at most {} agents can be checked; 'popcheck simulate' takes more", kMaxMultisetAgents));
  }
  for (const std::vector<int>& members : symmetry.classes()) {
    members.size() == 1 ? apart_.push_back(members[0]) : crowds_.push_back(members);
  }
}

// A local state includes its cover time, so agents of different classes never share a group.
void Multisets::encode(ConfigurationView configuration, std::vector<Group>& groups) const {
  groups.clear();
  for (const int agent : apart_) groups.push_back(group(configuration[agent], 1));
  for (const std::vector<int>& members : crowds_) {
    for (const int agent : members) place(groups, Transfer::kAction, configuration[agent]);
  }
}

// Adds an agent that was in the group `origin`. Returns its new group.
std::uint8_t Multisets::place(std::vector<Group>& groups, std::uint8_t origin, LocalId state) const {
  if (origin < apart_.size()) {
    groups[origin] = group(state, 1);
    return origin;
  }
  std::size_t at = apart_.size();
  while (at < groups.size() && state_of(groups[at]) < state) ++at;
  if (at == groups.size() || state_of(groups[at]) != state)
    groups.insert(groups.begin() + static_cast<std::ptrdiff_t>(at), group(state, 0));
  ++groups[at];
  return static_cast<std::uint8_t>(at);
}

NodeId Multisets::intern(ConfigurationView configuration) {
  thread_local std::vector<Group> groups;
  encode(configuration, groups);
  return nodes_.intern(groups).id;
}

std::optional<NodeId> Multisets::find(ConfigurationView configuration) const {
  thread_local std::vector<Group> groups;
  encode(configuration, groups);
  return nodes_.find(groups);
}

void Multisets::lay_out(NodeId node, Layout& layout) const {
  const Groups groups = nodes_[node];
  layout.agents.resize(protocol_.agents());
  layout.members.resize(groups.size());
  for (std::size_t g = 0; g < apart_.size(); ++g) {
    layout.agents[apart_[g]] = state_of(groups[g]);
    layout.members[g][0] = apart_[g];
  }
  for (const std::vector<int>& members : crowds_) {
    auto next = members.begin();
    for (std::size_t g = apart_.size(); g < groups.size(); ++g) {
      const LocalId state = state_of(groups[g]);
      if (crowds_.size() > 1 &&
          protocol_.state(state)[kCoverSlot] != protocol_.model().setup.cover[members[0]])
        continue;
      layout.members[g] = {next[0], next[size_of(groups[g]) > 1 ? 1 : 0]};
      for (unsigned left = size_of(groups[g]); left > 0; --left) layout.agents[*next++] = state;
    }
  }
}

Step Multisets::Layout::step(const Transfer& transfer) const {
  const int first = members[transfer.first][0];
  if (!transfer.is_meeting()) return Step::of_action(first, transfer.second_after);
  return {first, members[transfer.second][transfer.first == transfer.second ? 1 : 0]};
}

void Multisets::add_edges(NodeId node, const Layout& layout, Transfer transfer, std::vector<Edge>& edges) {
  thread_local std::vector<Group> next;
  const Step step = layout.step(transfer);
  Stepper& stepper = protocol_.stepper();
  for (const Outcome& outcome : stepper.outcomes(layout.agents, step)) {
    transfer.first_after = transfer.first;
    if (step.is_meeting()) transfer.second_after = transfer.second;
    NodeId target = node;
    if (outcome.is_fault()) {
      target = kFaultNode;
    } else if (outcome.first == layout.agents[step.first] && outcome.second == layout.agents[step.second]) {
      // Nothing changes, as in most meetings.
    } else if (crowds_.empty()) {
      next = layout.agents;
      stepper.apply(next, step, outcome);
      target = intern(next);
    } else {
      const Groups groups = nodes_[node];
      next.assign(groups.begin(), groups.end());
      if (transfer.first >= apart_.size()) --next[transfer.first];
      if (step.is_meeting() && transfer.second >= apart_.size()) --next[transfer.second];
      std::erase_if(next, [](Group left) { return size_of(left) == 0; });
      transfer.first_after = place(next, transfer.first, outcome.first);
      if (step.is_meeting()) {
        const std::size_t before = next.size();
        transfer.second_after = place(next, transfer.second, outcome.second);
        if (next.size() > before && transfer.second_after <= transfer.first_after) ++transfer.first_after;
      }
      target = nodes_.intern(next).id;
    }
    edges.push_back({target, transfer.label()});
  }
}

void Multisets::follow(const Step& step, const Edge& edge, Configuration& agents) const {
  const Groups groups = nodes_[edge.target];
  if (crowds_.empty()) {  // a renumbering of stamps may have changed any agent
    std::ranges::transform(groups, agents.begin(), state_of);
    return;
  }
  const Transfer transfer = Transfer::of(edge.label);
  agents[step.first] = state_of(groups[transfer.first_after]);
  if (step.is_meeting()) agents[step.second] = state_of(groups[transfer.second_after]);
}

}  // namespace popcheck
