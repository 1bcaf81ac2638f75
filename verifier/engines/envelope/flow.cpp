// Entries only ever go down, and lower entries allow more edges and carry lower entries along them. So the
// fixpoint exists, and is the same in whatever order the threads get to the nodes. A node is visited again
// whenever an entry of its own has fallen since its last visit began.
#include "engines/envelope/flow.hpp"

namespace popcheck {
namespace {

// A meeting that leaves both agents in their groups. All that it can lower is its own age.
bool is_idle(NodeId node, NodeId target, Transfer transfer) {
  return target == node && transfer.first_after == transfer.first &&
         transfer.second_after == transfer.second && transfer.is_meeting();
}

}  // namespace

// With the cell locked. Returns whether anything changed.
bool Flow::lower(Cell& cell, const LeastAge* entries, unsigned size) {
  if (!cell.reached) {
    if (size > 0) cell.entries.store(storage_->local().copy({entries, size}), std::memory_order_relaxed);
    return cell.reached = true;
  }
  LeastAge* least = cell.entries.load(std::memory_order_relaxed);
  unsigned lowered = 0;
  for (unsigned i = 0; i < size; ++i) lowered |= entries[i] < least[i] ? 1U : 0U;
  if (lowered == 0) return false;
  for (unsigned i = 0; i < size; ++i) least[i] = std::min(least[i], entries[i]);
  return true;
}

void Flow::offer(NodeId node, const LeastAge* entries, unsigned size) {
  Cell& cell = cells_[node];
  const std::scoped_lock lock(cell.lock);
  const bool is_new = settings_.expand && !cell.reached;
  if (!lower(cell, entries, size) || std::exchange(cell.waiting, true)) return;
  if (is_new) {
    worklist_.push_new(node);
  } else {
    worklist_.push(node);
  }
}

void Flow::offer(NodeId node, const LeastAge* entries) {
  offer(node, entries, settings_.format.size(nodes_[node].size()));
}

void Flow::set_deadlines(Visit& visit) const {
  visit.deadlines.emplace(nodes_, visit.groups, settings_.obeys_deadlines ? visit.entries.data() : nullptr);
}

// Lower ages allow no fewer meetings, so the same number means the same meetings.
bool Flow::needs_edges(const Visit& visit) {
  unsigned allowed = 1;
  for (unsigned b = 0; b < visit.groups.size(); ++b) {
    for (unsigned a = 0; a < b + (size_of(visit.groups[b]) > 1 ? 1 : 0); ++a)
      allowed += visit.deadlines->allow(a, b) ? 1 : 0;
  }
  return std::exchange(cells_[visit.node].expanded, allowed) != allowed;
}

// Takes the idle meetings. Returns whether they lowered an age, which may allow more.
bool Flow::meet_in_place(Visit& visit) const {
  if (visit.entries.empty()) return false;
  bool lowered = false;
  graph_.for_each(visit.node, Direction::Forward, settings_.along, [&](NodeId target, std::uint32_t label) {
    const Transfer transfer = Transfer::of(label);
    if (!is_idle(visit.node, target, transfer) || !visit.deadlines->allow(transfer)) return;
    lowered |= std::exchange(visit.entries[age_index(transfer.first, transfer.second)], 0) != 0;
  });
  visit.lowered |= lowered;
  return lowered;
}

void Flow::post(const Visit& visit, bool skip_idle, Worker& worker) const {
  graph_.for_each(visit.node, Direction::Forward, settings_.along, [&](NodeId target, std::uint32_t label) {
    const Transfer transfer = Transfer::of(label);
    if ((skip_idle && is_idle(visit.node, target, transfer)) || !visit.deadlines->allow(transfer)) return;
    if (settings_.within != nullptr && !(*settings_.within)[target]) return;
    __builtin_prefetch(&cells_[target]);
    worker.deliveries.push_back({&visit, {target, label}});
  });
}

// The targets lie all over memory, and perhaps in another core's cache, so each is fetched ahead of its turn.
void Flow::deliver(Worker& worker) {
  constexpr std::size_t kAhead = 4;
  const AgeFormat& format = settings_.format;
  for (std::size_t i = 0; i < worker.deliveries.size(); ++i) {
    const auto& [source, edge] = worker.deliveries[i];
    if (!format.has_ages) {
      offer(edge.target, nullptr, 0);
      continue;
    }
    if (i + kAhead < worker.deliveries.size()) {
      const NodeId later = worker.deliveries[i + kAhead].edge.target;
      __builtin_prefetch(cells_[later].entries.load(std::memory_order_relaxed));
      __builtin_prefetch(nodes_[later].data());
    }
    const Transfer transfer = Transfer::of(edge.label);
    const Groups to = nodes_[edge.target];
    const unsigned size = format.size(to.size());
    if (worker.carried.size() < size) worker.carried.resize(size);
    carry(format, nodes_.set_apart(), source->groups, to, transfer, source->entries.data(),
          worker.carried.data());
    if (format.marks > 0 && !transfer.is_meeting()) {
      if (const int mark = settings_.mark_of_action[transfer.second_after]; mark >= 0)
        worker.carried[age_count(to.size()) + transfer.first_after * format.marks + mark] = 0;
    }
    offer(edge.target, worker.carried.data(), size);
  }
  worker.deliveries.clear();
}

void Flow::pass_on(NodeId node, const LeastAge* entries) {
  Worker& worker = workers_.local();
  Visit& visit = worker.visits.empty() ? worker.visits.emplace_back() : worker.visits.front();
  visit.node = node;
  visit.groups = nodes_[node];
  visit.entries.assign(entries, entries + settings_.format.size(visit.groups.size()));
  set_deadlines(visit);
  post(visit, false, worker);
  deliver(worker);
}

// The nodes go through each stage together, so that their waits for memory overlap.
void Flow::visit(std::span<const NodeId> nodes) {
  Worker& worker = workers_.local();
  if (worker.visits.size() < nodes.size()) worker.visits.resize(nodes.size());
  const std::span<Visit> visits(worker.visits.data(), nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    Visit& visit = visits[i];
    visit.node = nodes[i];
    visit.groups = nodes_[visit.node];
    visit.lowered = false;
    Cell& cell = cells_[visit.node];
    const std::scoped_lock lock(cell.lock);
    const LeastAge* entries = cell.entries.load(std::memory_order_relaxed);
    visit.entries.assign(entries, entries + settings_.format.size(visit.groups.size()));
    cell.waiting = false;
    worker.unsettled.push_back(&visit);
  }
  while (!worker.unsettled.empty()) {
    worker.expansions.clear();
    for (Visit* visit : worker.unsettled) {
      set_deadlines(*visit);
      if (settings_.expand && needs_edges(*visit))
        worker.expansions.push_back({visit->node, &*visit->deadlines});
    }
    if (!worker.expansions.empty()) settings_.expand(worker.expansions);
    std::erase_if(worker.unsettled, [&](Visit* visit) { return !meet_in_place(*visit); });
  }
  for (const Visit& visit : visits) {
    post(visit, true, worker);
    if (!visit.lowered) continue;
    Cell& cell = cells_[visit.node];
    const std::scoped_lock lock(cell.lock);
    lower(cell, visit.entries.data(), static_cast<unsigned>(visit.entries.size()));
  }
  deliver(worker);
}

bool Flow::step() {
  return worklist_.step([&](std::span<const NodeId> nodes) { visit(nodes); });
}

Set Flow::result() {
  worklist_.take_all();
  Set set{.nodes = worklist_.touched(nodes_.size())};
  if (!settings_.format.has_ages) return set;
  auto ages = std::make_shared<AgeMap>(set.nodes);
  ages->storage = storage_;
  parallel_for_each(set.nodes, [&](NodeId node) { (*ages)[node] = cells_[node].entries; });
  set.contents = std::move(ages);
  return set;
}

}  // namespace popcheck
