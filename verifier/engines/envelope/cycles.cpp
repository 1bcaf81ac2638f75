// Fair cycles in the graph of multisets.
//
// On a fair cycle every pair meets, and every agent sometimes takes each fair action or cannot. So start with
// "never" everywhere, let those events write zeros, and let the zeros flow along the edges inside each
// component, which follow agents and pairs from group to group. An entry that stays at "never" belongs to a
// pair or an agent that the component neglects. With cover times the zeros grow as they flow, into the least
// ages that a state has on a cycle; meetings that are then too late go, and the components are found again.
// So they are after a node has gone at which an agent could take a strongly fair action that it never takes.

#include <map>

#include "engines/envelope/closure.hpp"
#include "engines/envelope/flow.hpp"
#include "engines/space/product.hpp"
#include "support/components.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

class CycleFinder {
 public:
  CycleFinder(const Space& space, const Multisets& nodes, Graph& graph, Set set, const Acceptance& accepted)
      : space_(space),
        nodes_(nodes),
        graph_(graph),
        accepted_(accepted),
        set_(std::move(set)),
        live_(graph.edge_count(), 1),
        mark_of_action_(protocol_.model().actions.size(), -1) {
    for (const int action : accepted.actions) mark_of_action_[action] = static_cast<int>(marks_++);
    marks_ += accepted.duties.size();
  }

  Components run() {
    const bool has_turns = !space_.symmetry().turns().empty();
    if (protocol_.has_ages()) drop_dead_edges();
    if (accepted_.is_closed && space_.product() == nullptr &&
        accepted_.actions.size() == mark_of_action_.size())
      set_.nodes = bottom_nodes(graph_, set_.nodes);
    while (!set_.empty()) {
      split();
      if (accepted_.is_closed &&
          (space_.product() != nullptr ? drop_strays(space_, accepted_, component_, set_.nodes)
                                       : drop_escapes()))
        continue;
      keep_promising_components();
      if (!accepted_.all_meet || set_.empty()) break;
      const bool all_flows = !accepted_.is_closed && (protocol_.has_ages() || nodes_.has_crowds());
      const bool has_strong = !accepted_.strong_actions.empty();
      if (!accepted_.is_closed && !all_flows) keep_dutiful_components();
      if (has_turns && !accepted_.duties.empty()) {
        if (set_.empty()) break;
        throw NeedsAgentsApart();
      }
      if (all_flows || has_strong || !accepted_.duties.empty()) raise(all_flows);
      if (!(protocol_.has_ages() || has_strong) || !drop_dead_edges()) break;
    }
    if (accepted_.is_closed && space_.product() != nullptr && space_.symmetry().order() > 1)
      keep_certain(space_, accepted_, component_, live_, set_.nodes);
    if (accepted_.all_meet && !set_.empty() && blurs_initiators(protocol_, nodes_)) throw NeedsAgentsApart();
    if (!protocol_.has_ages()) set_.contents = nullptr;
    return {std::move(set_), std::move(component_)};
  }

 private:
  // Those that leave the set or are too late. Returns whether the components may have changed.
  bool drop_dead_edges() {
    std::atomic<bool> dropped = false;
    parallel_for_each(set_.nodes, [&](NodeId node) {
      const Deadlines deadlines(nodes_, nodes_[node], protocol_.has_ages() ? ages_in(set_, node) : nullptr);
      graph_.for_each_numbered(node, [&](const Edge& edge, std::size_t number) {
        if (live_[number] == 0 || (set_.nodes[edge.target] && deadlines.allow(Transfer::of(edge.label))))
          return;
        live_[number] = 0;
        dropped.store(true, std::memory_order_relaxed);
      });
    });
    return dropped;
  }

  // Numbers the components, and drops the edges between them.
  void split() {
    component_ = {};
    component_ = lean_components(
        graph_.nodes(), [&](NodeId node) { return set_.nodes[node]; },
        [&](NodeId node, std::uint32_t& done) {
          const std::span<const Edge> edges = graph_.edges(node);
          const std::uint8_t* live = live_.data() + graph_.first_edge(node);
          for (; done < edges.size(); ++done) {
            if (live[done] != 0 && set_.nodes[edges[done].target]) return edges[done++].target;
          }
          return kNoVertex;
        });
    parallel_for_each(set_.nodes, [&](NodeId node) {
      graph_.for_each_numbered(node, [&](const Edge& edge, std::size_t number) {
        if (!set_.nodes[edge.target] || component_[edge.target] != component_[node]) live_[number] = 0;
      });
    });
  }

  bool is_forced(std::uint32_t label) const {
    const Transfer transfer = Transfer::of(label);
    return transfer.is_meeting() || mark_of_action_[transfer.second_after] >= 0;
  }

  // Where cycles must be closed, a node goes if a meeting or a fair action can take it out of its component,
  // or to a node that goes. Returns whether a component was left in pieces.
  bool drop_escapes() {
    Bits escaping(graph_.nodes());
    parallel_for_each(set_.nodes, [&](NodeId node) {
      graph_.for_each_numbered(node, [&](const Edge& edge, std::size_t number) {
        if (live_[number] == 0 && edge.target != kFaultNode && is_forced(edge.label)) escaping.set(node);
      });
    });
    std::vector<bool> damaged(set_.nodes.count());
    escaping.for_each([&](NodeId node) { damaged[component_[node]] = true; });
    set_ = set_.without(escaping);
    // A component that forced steps alone hold together goes whole.
    if (accepted_.actions.size() == mark_of_action_.size()) {
      keep([&](NodeId node) { return !damaged[component_[node]]; });
      return false;
    }
    graph_.index_backward(false);
    std::vector<NodeId> gone;
    escaping.for_each([&](NodeId node) { gone.push_back(node); });
    for (std::size_t next = 0; next < gone.size(); ++next) {
      limits::check();
      graph_.for_each(gone[next], Direction::Backward, nullptr, [&](NodeId source, std::uint32_t label) {
        if (set_.nodes[source] && is_forced(label)) set_.nodes.reset(gone.emplace_back(source));
      });
    }
    return !gone.empty();
  }

  template <class Test>
  void keep(const Test& test) {
    set_.nodes = nodes_where(set_.nodes, test);
  }

  // Those with the edges that a cycle must have.
  void keep_promising_components() {
    constexpr std::uint64_t kTurns = std::uint64_t{1} << 32U;  // beside the marks
    constexpr std::uint64_t kThrough = 2 * kTurns;
    const auto has_all = [&](auto& has, unsigned shift) {
      parallel_for_each(set_.nodes, [&](NodeId node) {
        std::uint64_t found = 0;
        graph_.for_each_numbered(node, [&](const Edge& edge, std::size_t number) {
          if (live_[number] == 0) return;
          if (!accepted_.all_meet || Transfer::of(edge.label).is_meeting()) found |= kTurns;
          if (!accepted_.through || accepted_.through->mask[number] != 0) found |= kThrough;
          if (accepted_.marks != 0) found |= space_.product()->marks(number) & accepted_.marks;
        });
        if ((found >> shift & ~std::uint64_t{has[component_[node]].load(std::memory_order_relaxed)}) != 0)
          has[component_[node]] |= found >> shift;
      });
      keep([&](NodeId node) {
        return has[component_[node]] == (kTurns | kThrough | accepted_.marks) >> shift;
      });
    };
    std::vector<std::atomic<std::uint8_t>> narrow(accepted_.marks == 0 ? graph_.nodes() : 0);
    std::vector<std::atomic<std::uint64_t>> wide(accepted_.marks == 0 ? 0 : graph_.nodes());
    accepted_.marks == 0 ? has_all(narrow, 32) : has_all(wide, 0);
  }

  // The meetings and fair actions that can be taken at the node, but only out of its component.
  void neglected_at(NodeId node, std::vector<std::uint32_t>& labels) const {
    labels.clear();
    std::uint32_t done = kNoVertex;
    // A step's edges stand together.
    graph_.for_each_numbered(node, [&](const Edge& edge, std::size_t number) {
      const std::uint32_t step = Transfer::of(edge.label).with_turn(0).label();
      const bool is_listed = !labels.empty() && labels.back() == step;
      if (live_[number] != 0) done = step;
      if (done == step && is_listed) labels.pop_back();
      if (done != step && !is_listed && is_forced(step)) labels.push_back(step);
    });
    std::ranges::sort(labels);
  }

  // What a step of an edge's source is called in its target.
  std::uint32_t across(const Edge& edge, std::uint32_t label) const {
    const unsigned number = Transfer::of(edge.label).turn();
    if (number == 0) return label;
    const Permutation& back = space_.symmetry().turns()[number - 1];
    const auto place = [&](int agent) {
      return static_cast<int>(std::ranges::find(back, agent) - back.begin());
    };
    const Transfer step = Transfer::of(label);
    return label_of(step.is_meeting() ? meeting_of(protocol_.model(), place(step.first), place(step.second))
                                      : Step::of_action(place(step.first), step.second_after));
  }

  // With turns a step changes its name from node to node, so each that the first node neglects is followed.
  // What one reaches also reaches it, so a search that meets an earlier one ends as that did.
  bool serves_all_as_it_turns(NodeId first) const {
    std::vector<std::uint32_t> owed;
    std::vector<std::uint32_t> here;
    neglected_at(first, owed);
    std::map<std::pair<NodeId, std::uint32_t>, std::uint32_t> found_from;
    return std::ranges::all_of(owed, [&](std::uint32_t start) {
      std::vector open{std::pair(first, start)};
      bool is_served = !found_from.emplace(open[0], start).second;
      for (std::size_t next = 0; next < open.size() && !is_served; ++next) {
        limits::check();
        const auto [node, label] = open[next];
        neglected_at(node, here);
        is_served = !std::ranges::binary_search(here, label);
        graph_.for_each(node, Direction::Forward, &live_,
                        [&, label = label](NodeId target, std::uint32_t own) {
                          const auto [entry, is_new] =
                              found_from.emplace(std::pair(target, across({target, own}, label)), start);
                          if (is_new) open.push_back(entry->first);
                          is_served |= entry->second != start;
                        });
      }
      return is_served;
    });
  }

  // Where agents keep their places nothing flows: a component is fair unless all its nodes neglect one thing.
  void keep_dutiful_components() {
    const Digraph members = members_of(set_.nodes, component_);
    std::vector<std::uint8_t> is_fair(members.size());
    parallel_ranges(members.size(), 1024, [&](std::size_t begin, std::size_t end) {
      std::vector<std::uint32_t> always;
      std::vector<std::uint32_t> here;
      for (std::size_t number = begin; number < end; ++number) {
        if (!space_.symmetry().turns().empty() && !members.from(number).empty()) {
          is_fair[number] = serves_all_as_it_turns(members.from(number).front()) ? 1 : 0;
          continue;
        }
        for (const NodeId node : members.from(number)) {
          neglected_at(node, here);
          if (node == members.from(number).front()) always = here;
          std::erase_if(always,
                        [&](std::uint32_t label) { return !std::ranges::binary_search(here, label); });
          is_fair[number] = always.empty() ? 1 : 0;
          if (always.empty()) break;
        }
      }
    });
    keep([&](NodeId node) { return is_fair[component_[node]] != 0; });
  }

  // What the node alone does for each pair and each agent. Unless `all_flows`, pairs and weak fairness are
  // done.
  void own_entries(NodeId node, bool all_flows, std::vector<LeastAge>& entries) const {
    const Groups groups = nodes_[node];
    const unsigned ages = age_count(groups.size());
    entries.assign(ages, kNeverMet);
    if (!protocol_.has_ages())
      zero_ages(nodes_, groups, entries.data());  // a meeting with no edge changes nothing
    entries.resize(ages + marks_ * groups.size(), 0);
    for (const Edge& edge : all_flows ? graph_.edges(node) : std::span<const Edge>()) {
      const Transfer transfer = Transfer::of(edge.label);  // an action is enabled where it has an edge
      if (transfer.is_meeting()) entries[age_index(transfer.first, transfer.second)] = kNeverMet;
      if (!transfer.is_meeting() && is_forced(edge.label))
        entries[ages + transfer.first * marks_ + mark_of_action_[transfer.second_after]] = kNeverMet;
    }
    thread_local Multisets::Layout layout;
    if (!accepted_.duties.empty()) nodes_.lay_out(node, layout);
    for (unsigned group = 0; group < groups.size(); ++group) {
      LeastAge* own = entries.data() + ages + std::size_t{group} * marks_;
      for (const int action : accepted_.strong_actions) own[mark_of_action_[action]] = kNeverMet;
      for (std::size_t mark = accepted_.actions.size(); const Duty* duty : accepted_.duties) {
        const int agent = layout.members[group][0];
        const bool is_done = protocol_.model().is_base(agent) ||
                             duty->is_done(protocol_.stepper(), layout.agents, space_.phase(node), agent);
        own[mark++] = is_done ? 0 : kNeverMet;
      }
    }
  }

  // A strongly fair action that an agent never takes matters only where it could.
  bool neglects_nothing(NodeId node) const {
    const Groups groups = nodes_[node];
    const LeastAge* entries = ages_in(set_, node);
    const LeastAge* marks = entries + age_count(groups.size());
    auto neglected =
        std::count(entries, marks + marks_ * groups.size(), kNeverMet) - count_void(nodes_, groups);
    for (const int action : accepted_.strong_actions) {
      for (unsigned group = 0; group < groups.size(); ++group) {
        const auto is_taking = [&](const Edge& edge) {
          const Transfer transfer = Transfer::of(edge.label);
          return !transfer.is_meeting() && transfer.first == group && transfer.second_after == action;
        };
        if (marks[group * marks_ + mark_of_action_[action]] == kNeverMet &&
            std::ranges::none_of(graph_.edges(node), is_taking))
          --neglected;
      }
    }
    return neglected == 0 && Deadlines(nodes_, groups, entries).feasible();
  }

  void raise(bool all_flows) {
    const AgeFormat format{.has_ages = true, .ticks = protocol_.has_ages(), .marks = marks_};
    Flow flow(
        nodes_, graph_,
        {.format = format, .along = &live_, .obeys_deadlines = false, .mark_of_action = mark_of_action_});
    parallel_for_each(set_.nodes, [&](NodeId node) {
      thread_local std::vector<LeastAge> entries;
      own_entries(node, all_flows, entries);
      flow.offer(node, entries.data());
    });
    flow.run();
    set_ = flow.result();
    keep([&](NodeId node) { return neglects_nothing(node); });
  }

  const Space& space_;
  Protocol& protocol_ = space_.protocol();
  const Multisets& nodes_;
  Graph& graph_;
  const Acceptance& accepted_;
  Set set_;
  EdgeMask live_;
  std::vector<std::uint32_t> component_;
  std::vector<int> mark_of_action_;
  unsigned marks_ = 0;
};

}  // namespace

Components find_components(const Space& space, const Multisets& nodes, Graph& graph, const Set& set,
                           const Acceptance& accepted) {
  return CycleFinder(space, nodes, graph, set, accepted).run();
}

}  // namespace popcheck
