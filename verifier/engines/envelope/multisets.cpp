// Agents of one class with equal local states can swap places without changing anything, so one step for each
// two groups stands for all of theirs. Groups are sorted by their states, which gives each multiset one key.
#include "engines/envelope/multisets.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxUnnumberedGroups = 16384;

constexpr Group group(LocalId state, unsigned size) { return state << 8U | size; }

}  // namespace

void require_countable(int agents) {
  if (agents > kMaxMultisetAgents)
    throw GaveUp(Cause::TooLarge, "at most {} agents can be checked; 'popcheck simulate' takes more",
                 kMaxMultisetAgents);
}

Multisets::Multisets(Protocol& protocol, const Symmetry& symmetry) : protocol_(protocol) {
  require_countable(protocol.agents());
  POPCHECK_ASSERT(symmetry.agents() == protocol.agents());
  for (const std::vector<int>& members : symmetry.classes()) {
    if (members.size() == 1) {
      apart_.push_back(members[0]);
    } else {
      crowds_.push_back(members);
    }
  }
}

const std::vector<int>& Multisets::crowd_of(LocalId state) const {
  if (crowds_.size() == 1) return crowds_[0];
  const Model& model = protocol_.model();
  const std::span<const Value> values = protocol_.state(state);
  return *std::ranges::find_if(crowds_, [&](const std::vector<int>& members) {
    return values[kIdSlot] == model.id_of(members[0]) &&
           (model.setup.cover.empty() || values[kCoverSlot] == model.setup.cover[members[0]]);
  });
}

int Multisets::pairs_of(Groups groups, unsigned a, unsigned b) const {
  const auto agent = [&](unsigned number, int member) {
    return number < apart_.size() ? apart_[number] : crowd_of(state_of(groups[number]))[member];
  };
  return protocol_.topology().pairs_of(agent(a, 0), agent(b, 1));
}

// A local state includes its cover time and id, so agents of different classes never share a group.
void Multisets::encode(ConfigurationView configuration, std::vector<Group>& groups) const {
  groups.clear();
  Ghosts* ghosts = has_ghosts_ ? &protocol_.stepper().ghosts() : nullptr;
  const auto own = [&](int agent) {
    return ghosts != nullptr ? ghosts->without(configuration[agent]) : configuration[agent];
  };
  for (const int agent : apart_) groups.push_back(group(own(agent), 1));
  for (const std::vector<int>& members : crowds_) {
    for (const int agent : members) place(groups, Transfer::kAction, own(agent));
  }
  if (ghosts != nullptr) groups.push_back(ghosts->of(configuration[0]));
}

Groups Multisets::groups_of(NodeId node) const {
  if (whole_ != nullptr) return (*whole_)[origins_[node]];
  return packed_ ? singles_ : nodes_[node].first(nodes_[node].size() - 1);
}

void Multisets::add_ghosts(NodeId node, Configuration& agents) const {
  Ghosts& ghosts = protocol_.stepper().ghosts();
  for (const LocalId values = nodes_[node].back(); LocalId & state : agents)
    state = ghosts.with(state, values);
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

void Multisets::adopt(std::unique_ptr<Levels> packed) {
  POPCHECK_ASSERT(crowds_.empty() && !protocol_.has_ages() && nodes_.size() == 0);
  packed_ = std::move(packed);
  singles_.assign(apart_.size(), group(0, 1));
  is_plain_ = false;
}

void Multisets::mirror(const Multisets& other, std::span<const NodeId> origins) {
  whole_ = other.whole_ != nullptr ? other.whole_ : &other;
  origins_ = origins;
  is_plain_ = false;
}

NodeId Multisets::intern(ConfigurationView configuration) {
  thread_local std::vector<Group> groups;
  encode(configuration, groups);
  return nodes_.intern(groups).id;
}

std::optional<NodeId> Multisets::find(ConfigurationView configuration) const {
  if (whole_ != nullptr) return whole_->find(configuration);
  if (packed_) {
    const std::optional<std::vector<Word>> key =
        packed_->key_of({configuration.begin(), configuration.end()});
    return key ? packed_->keys().find(key->data()) : std::nullopt;
  }
  thread_local std::vector<Group> groups;
  encode(configuration, groups);
  return nodes_.find(groups);
}

void Multisets::lay_out(NodeId node, Layout& layout) const {
  if (whole_ != nullptr) return whole_->lay_out(origins_[node], layout);
  const Groups groups = (*this)[node];
  layout.agents.resize(protocol_.agents());
  layout.members.resize(groups.size());
  for (std::size_t g = 0; g < apart_.size(); ++g) {
    layout.agents[apart_[g]] = state_of(groups[g]);
    layout.members[g][0] = apart_[g];
  }
  if (packed_) packed_->configuration(node, layout.agents);
  for (const std::vector<int>& members : crowds_) {
    auto next = members.begin();
    for (std::size_t g = apart_.size(); g < groups.size(); ++g) {
      const LocalId state = state_of(groups[g]);
      if (crowds_.size() > 1 && &crowd_of(state) != &members) continue;
      layout.members[g] = {next[0], next[size_of(groups[g]) > 1 ? 1 : 0]};
      const unsigned size = size_of(groups[g]);
      if (next[size - 1] - next[0] == static_cast<int>(size) - 1) {
        std::fill_n(&layout.agents[*next], size, state);
      } else {
        for (const int agent : std::span(next, size)) layout.agents[agent] = state;
      }
      next += size;
    }
    POPCHECK_ASSERT(next == members.end());
  }
  if (has_ghosts_ && !packed_) add_ghosts(node, layout.agents);
}

// Takes the step's agents out of their groups and into those of their new states, noted in `transfer`.
void Multisets::move_agents(std::vector<Group>& groups, const Outcome& outcome, Transfer& transfer) const {
  if (transfer.first >= apart_.size()) --groups[transfer.first];
  if (transfer.is_meeting() && transfer.second >= apart_.size()) --groups[transfer.second];
  std::erase_if(groups, [](Group left) { return size_of(left) == 0; });
  transfer.first_after = place(groups, transfer.first, outcome.first);
  if (!transfer.is_meeting()) return;
  const std::size_t before = groups.size();
  transfer.second_after = place(groups, transfer.second, outcome.second);
  if (groups.size() > before && transfer.second_after <= transfer.first_after) ++transfer.first_after;
}

void Multisets::add_edges(NodeId node, const Layout& layout, Transfer transfer,
                          std::span<const Outcome> outcomes, NewEdges& found) {
  thread_local Configuration after;
  thread_local std::vector<Group> groups;
  const Step step = layout.step(transfer);
  for (const Outcome& outcome : outcomes) {
    transfer.first_after = transfer.first;
    if (step.is_meeting()) transfer.second_after = transfer.second;
    const bool idle = layout.is_idle(step, outcome);
    if (idle || outcome.is_fault()) {
      found.edges.push_back({idle ? node : kFaultNode, transfer.label()});
      continue;
    }
    if (crowds_.empty()) {
      after = layout.agents;
      protocol_.stepper().apply(after, step, outcome);
      encode(after, groups);
    } else if (has_ghosts_) {
      Ghosts& ghosts = protocol_.stepper().ghosts();
      groups.assign(nodes_[node].begin(), nodes_[node].end() - 1);
      move_agents(groups, {ghosts.without(outcome.first), ghosts.without(outcome.second)}, transfer);
      groups.push_back(ghosts.of(outcome.first));
    } else {
      groups.assign(nodes_[node].begin(), nodes_[node].end());
      move_agents(groups, outcome, transfer);
    }
    found.unnumbered.push_back(found.edges.size());
    found.targets.add(groups);
    found.edges.push_back({node, transfer.label()});
    if (found.targets.length() > kMaxUnnumberedGroups) number_targets(found);
  }
}

void Multisets::number_targets(NewEdges& found) {
  nodes_.intern(found.targets);
  for (std::size_t i = 0; i < found.unnumbered.size(); ++i) {
    found.edges[found.unnumbered[i]].target = found.targets[i].id;
    if (found.targets[i].is_new) found.new_nodes.push_back(found.targets[i].id);
  }
  found.unnumbered.clear();
  found.targets.clear();
}

void Multisets::follow(const Step& step, const Edge& edge, Configuration& agents) const {
  if (whole_ != nullptr) return whole_->follow(step, {origins_[edge.target], edge.label}, agents);
  if (packed_) {
    const unsigned turn = Transfer::of(edge.label).turn();
    thread_local Configuration least;
    packed_->configuration(edge.target, turn == 0 ? agents : least);
    if (turn != 0)
      protocol_.stepper().renamer().permute(packed_->symmetry().turns()[turn - 1], least, agents);
    return;
  }
  const Groups groups = (*this)[edge.target];
  if (crowds_.empty()) {  // a renumbering of stamps may have changed any agent
    std::ranges::transform(groups, agents.begin(), state_of);
  } else {
    const Transfer transfer = Transfer::of(edge.label);
    agents[step.first] = state_of(groups[transfer.first_after]);
    if (step.is_meeting()) agents[step.second] = state_of(groups[transfer.second_after]);
  }
  if (has_ghosts_) add_ghosts(edge.target, agents);
}

}  // namespace popcheck
