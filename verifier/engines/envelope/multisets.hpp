// Configurations up to symmetry. A node is a list of groups: first each agent that is set apart, then each
// local state that the others have, with how many have it. The ghosts are kept apart, in one more word, so
// that a step leaves the groups of all other agents as they are.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engines/packed/levels.hpp"
#include "engines/space/graph.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck {

constexpr int kMaxMultisetAgents = 250;
/// Throws GaveUp for more than that.
void require_countable(int agents);

/// | local state: 24 bits | agents: 8 bits |
using Group = std::uint32_t;
using Groups = std::span<const Group>;

constexpr LocalId state_of(Group group) { return group >> 8U; }
constexpr unsigned size_of(Group group) { return group & 255U; }

/// An edge's label: the groups of the agents that take part, in the source and in the target.
struct Transfer {
  static constexpr std::uint8_t kAction = 255;
  std::uint8_t first;
  std::uint8_t second;  // kAction for an action
  std::uint8_t first_after;
  std::uint8_t second_after;  // the number of an action

  static Transfer of(std::uint32_t label) { return std::bit_cast<Transfer>(label); }
  std::uint32_t label() const { return std::bit_cast<std::uint32_t>(*this); }
  bool is_meeting() const { return second != kAction; }
  /// Among packed nodes each agent is a group and stays in it. That leaves room for what make_least()
  /// returns.
  unsigned turn() const { return first ^ first_after; }
  Transfer with_turn(unsigned turn) const {
    return {first, second, static_cast<std::uint8_t>(first ^ turn), second_after};
  }
};

/// Among packed nodes.
inline std::uint32_t label_of(const Step& step) {
  const auto first = static_cast<std::uint8_t>(step.first);
  const auto second = static_cast<std::uint8_t>(step.second);
  return (step.is_meeting()
              ? Transfer{first, second, first, second}
              : Transfer{first, Transfer::kAction, first, static_cast<std::uint8_t>(step.action)})
      .label();
}

class Multisets {
 public:
  Multisets(Protocol& protocol, const Symmetry& symmetry);

  /// Where every agent is set apart and there are no ages, the nodes may be packed keys instead. Nothing then
  /// asks of a node's groups but their sizes, so all nodes show the same ones.
  void adopt(std::unique_ptr<Levels> packed);

  /// Or they may stand for these nodes of another, as in a product. find() then gives that one's.
  void mirror(const Multisets& other, std::span<const NodeId> origins);

  NodeId size() const {
    return whole_ != nullptr ? origins_.size() : (packed_ ? packed_->size() : nodes_.size());
  }
  Groups operator[](NodeId node) const { return is_plain_ ? nodes_[node] : groups_of(node); }
  bool has_crowds() const { return !crowds_.empty(); }
  unsigned set_apart() const { return static_cast<unsigned>(apart_.size()); }

  const Levels* packed() const { return packed_.get(); }
  Protocol& protocol() const { return protocol_; }
  /// The class, of several agents, in which this state is had.
  const std::vector<int>& crowd_of(LocalId state) const;
  /// How many of the topology's pairs an agent of one group makes with one of another, or of the same.
  int pairs_of(Groups groups, unsigned a, unsigned b) const;

  NodeId intern(ConfigurationView configuration);
  std::optional<NodeId> find(ConfigurationView configuration) const;

  /// A configuration of the node, and the first two agents of each group in it.
  struct Layout {
    Configuration agents;
    std::vector<std::array<int, 2>> members;
    Step step(Transfer transfer) const {
      const int first = members[transfer.first][0];
      if (!transfer.is_meeting()) return Step::of_action(first, transfer.second_after);
      return {first, members[transfer.second][transfer.first == transfer.second ? 1 : 0]};
    }
    bool is_idle(const Step& step, const Outcome& outcome) const {
      return outcome.first == agents[step.first] && outcome.second == agents[step.second];
    }
  };
  void lay_out(NodeId node, Layout& layout) const;

  /// Edges whose targets are numbered many at once. They all are after number_targets().
  struct NewEdges {
    std::vector<Edge> edges;
    std::vector<std::size_t> unnumbered;  // places in `edges`
    Interner<Group>::Batch targets;       // of those
    std::vector<NodeId> new_nodes;        // the targets that had no number before

    void clear() {
      edges.clear();
      unnumbered.clear();
      targets.clear();
      new_nodes.clear();
    }
  };
  /// Appends an edge for each outcome of the step that transfer.first and transfer.second stand for.
  void add_edges(NodeId node, const Layout& layout, Transfer transfer, std::span<const Outcome> outcomes,
                 NewEdges& found);
  void number_targets(NewEdges& found);
  /// Turns layout.agents into the configuration after the edge.
  void follow(const Step& step, const Edge& edge, Configuration& agents) const;

 private:
  Groups groups_of(NodeId node) const;
  void add_ghosts(NodeId node, Configuration& agents) const;
  void encode(ConfigurationView configuration, std::vector<Group>& groups) const;
  std::uint8_t place(std::vector<Group>& groups, std::uint8_t origin, LocalId state) const;
  void move_agents(std::vector<Group>& groups, const Outcome& outcome, Transfer& transfer) const;

  Protocol& protocol_;
  std::vector<int> apart_;
  std::vector<std::vector<int>> crowds_;  // the classes with several agents
  Interner<Group> nodes_;
  std::unique_ptr<Levels> packed_;
  std::vector<Group> singles_;
  const Multisets* whole_ = nullptr;
  std::span<const NodeId> origins_;
  bool has_ghosts_ = protocol_.model().ghosts > 0;
  bool is_plain_ = !has_ghosts_;
};

}  // namespace popcheck
