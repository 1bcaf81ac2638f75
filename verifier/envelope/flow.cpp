#include "envelope/flow.hpp"

#include <mutex>

namespace popcheck {
namespace {

constexpr std::size_t kBatch = 2048;

// A meeting that leaves both agents in their groups. All that it can lower is its own age.
bool is_idle(NodeId node, NodeId target, Transfer transfer) {
  return target == node && transfer.first_after == transfer.first &&
         transfer.second_after == transfer.second && transfer.is_meeting();
}

}  // namespace

Flow::Flow(const Protocol& protocol, const Multisets& nodes, const Graph& graph, Settings settings)
    : protocol_(protocol),
      nodes_(nodes),
      graph_(graph),
      settings_(std::move(settings)),
      worklist_(Direction::Forward, kBatch) {}

Deadlines Flow::deadlines_of(Groups groups, const LeastAge* entries) const {
  return {protocol_, groups, settings_.obeys_deadlines ? entries : nullptr};
}

bool Flow::lower(NodeId node, const LeastAge* entries, unsigned size) {
  Cell& cell = cells_[node];
  const std::scoped_lock lock(cell.lock);
  if (!cell.reached) {
    if (size > 0) cell.entries = storage_->local().copy({entries, size});
    return cell.reached = true;
  }
  unsigned lowered = 0;
  for (unsigned i = 0; i < size; ++i) lowered |= entries[i] < cell.entries[i] ? 1U : 0U;
  if (lowered == 0) return false;
  for (unsigned i = 0; i < size; ++i) cell.entries[i] = std::min(cell.entries[i], entries[i]);
  return true;
}

void Flow::offer(NodeId node, const LeastAge* entries) {
  if (lower(node, entries, settings_.format.size(nodes_[node].size()))) worklist_.push(node);
}

void Flow::send(NodeId node, Groups groups, const LeastAge* entries, const Deadlines& deadlines,
                bool skip_idle) {
  thread_local std::vector<LeastAge> carried;
  const AgeFormat& format = settings_.format;
  graph_.for_each(node, Direction::Forward, settings_.along, [&](NodeId target, std::uint32_t label) {
    const Transfer transfer = Transfer::of(label);
    if ((skip_idle && is_idle(node, target, transfer)) || !deadlines.allow(transfer)) return;
    if (settings_.within != nullptr && !(*settings_.within)[target]) return;
    unsigned size = 0;
    if (format.has_ages) {
      const Groups to = nodes_[target];
      size = format.size(to.size());
      if (carried.size() < size) carried.resize(size);
      carry(format, nodes_.set_apart(), groups, to, transfer, entries, carried.data());
      if (format.marks > 0 && !transfer.is_meeting() &&
          settings_.mark_of_action[transfer.second_after] >= 0) {
        carried[age_count(to.size()) + transfer.first_after * format.marks +
                settings_.mark_of_action[transfer.second_after]] = 0;
      }
    }
    if (lower(target, carried.data(), size)) worklist_.push(target);
  });
}

void Flow::pass_on(NodeId node, const LeastAge* entries) {
  send(node, nodes_[node], entries, deadlines_of(nodes_[node], entries), false);
}

void Flow::visit(NodeId node) {
  thread_local std::vector<LeastAge> entries;
  const Groups groups = nodes_[node];
  Cell& cell = cells_[node];
  const unsigned size = settings_.format.size(groups.size());
  {
    const std::scoped_lock lock(cell.lock);
    entries.assign(cell.entries, cell.entries + size);
  }
  for (bool lowered = false;;) {
    const Deadlines deadlines = deadlines_of(groups, entries.data());
    if (settings_.expand) {
      unsigned allowed = 1;
      for (unsigned b = 0; b < groups.size(); ++b) {
        for (unsigned a = 0; a < b + (size_of(groups[b]) > 1 ? 1 : 0); ++a)
          allowed += deadlines.allow(a, b) ? 1 : 0;
      }
      if (std::exchange(cell.expanded, allowed) != allowed) settings_.expand(node, deadlines);
    }
    bool again = false;
    if (size > 0) {
      graph_.for_each(node, Direction::Forward, settings_.along, [&](NodeId target, std::uint32_t label) {
        const Transfer transfer = Transfer::of(label);
        if (!is_idle(node, target, transfer) || !deadlines.allow(transfer)) return;
        again |= std::exchange(entries[age_index(transfer.first, transfer.second)], 0) != 0;
      });
    }
    lowered |= again;
    if (again) continue;
    if (lowered) lower(node, entries.data(), size);
    return send(node, groups, entries.data(), deadlines, true);
  }
}

void Flow::run(FunctionRef<void()> between_batches) {
  worklist_.run([&](NodeId node) { visit(node); }, between_batches);
}

Set Flow::result() {
  worklist_.take_all();
  Set set{worklist_.touched(nodes_.size()), nullptr};
  if (!settings_.format.has_ages) return set;
  auto ages = std::make_shared<AgeMap>(set.nodes);
  ages->storage = storage_;
  parallel_for_each(set.nodes, [&](NodeId node) { (*ages)[node] = cells_[node].entries; });
  set.contents = std::move(ages);
  return set;
}

}  // namespace popcheck
