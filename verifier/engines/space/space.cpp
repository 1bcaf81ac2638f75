#include "engines/space/space.hpp"

#include "support/limits.hpp"

namespace popcheck {

void Space::set_explored(Set initial, Set reached) {
  POPCHECK_ASSERT(reached_.empty() && (initial.nodes - reached.nodes).none());
  initial_ = std::move(initial);
  reached_ = std::move(reached);
}

void Space::keep_core() {
  limits::begin_phase("finding the core");
  cyclic_ = recurrent(reached_, Acceptance::fair(protocol_));
  reached_ = reach(*cyclic_, reached_, nullptr);
  POPCHECK_ASSERT((cyclic_->nodes - reached_.nodes).none());
}

Bits Space::where(const Set& set, const Condition& condition) const {
  return nodes_where(set.nodes, [&](NodeId node) {
    thread_local Configuration agents;
    configuration(node, agents);
    return protocol_.stepper().holds(condition, agents);
  });
}

EdgeMask Space::steps_where(const Set& set, const StepTest& test) const {
  EdgeMask result(graph_.edge_count());
  parallel_for_each(set.nodes, [&](NodeId node) {
    Stepper& stepper = protocol_.stepper();
    for_each_step(set, node,
                  [&](std::size_t edge, ConfigurationView before, const Step& step, ConfigurationView after) {
                    result[edge] = test(stepper, before, step, after) ? 1 : 0;
                  });
  });
  return result;
}

bool Space::ever(const Set& set, const Condition& condition, bool on_steps) const {
  std::atomic<bool> found = false;
  parallel_for_each(set.nodes, [&](NodeId node) {
    if (found) return;
    Stepper& stepper = protocol_.stepper();
    if (on_steps) {
      return for_each_step(
          set, node, [&](std::size_t, ConfigurationView before, const Step& step, ConfigurationView after) {
            if (!after.empty() && stepper.holds(condition, before, step, after)) found = true;
          });
    }
    thread_local Configuration agents;
    configuration(node, agents);
    if (stepper.holds(condition, agents)) found = true;
  });
  return found;
}

void Space::add_orbits(const Set& set, Interner<LocalId>& orbits) const {
  parallel_for_each(set.nodes, [&](NodeId node) {
    thread_local Configuration agents;
    configuration(node, agents);
    sort_classes(protocol_.symmetry(), agents);
    orbits.intern(agents);
  });
}

Starts Space::configurations(const Set& set) const {
  Interner<LocalId> orbits;
  add_orbits(set, orbits);
  Starts result(protocol_.agents());
  for (std::uint32_t i = 0; i < orbits.size(); ++i) result.add(orbits[i]);
  return result;
}

Starts Space::among(const Set& set, const Starts& starts) const {
  Interner<LocalId> orbits;
  add_orbits(set, orbits);
  Starts result(protocol_.agents());
  for (std::size_t i = 0; i < starts.size(); ++i) {
    limits::check();
    Configuration sorted = starts[i];
    sort_classes(protocol_.symmetry(), sorted);
    if (orbits.find(sorted)) result.add(starts[i]);
  }
  return result;
}

std::pair<NodeId, Configuration> Space::least_node(const Set& set, bool sort) const {
  POPCHECK_ASSERT(!set.empty());
  const auto precedes = protocol_.by_value();
  std::pair<NodeId, Configuration> least;
  Configuration agents;
  set.nodes.for_each([&](NodeId node) {
    limits::check();
    configuration(node, agents);
    if (sort) sort_classes(symmetry_, agents, precedes);
    if (least.second.empty() || std::ranges::lexicographical_compare(agents, least.second, precedes))
      least = {node, agents};
  });
  return least;
}

}  // namespace popcheck
