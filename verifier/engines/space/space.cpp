#include "engines/space/space.hpp"

#include "engines/space/product.hpp"
#include "support/limits.hpp"

namespace popcheck {

bool Duty::is_done(Stepper& stepper, ConfigurationView agents, std::uint32_t phase, int agent) const {
  if (!is_owed[phase % is_owed.size()]) return true;
  Condition own = condition;
  own.arguments[place] = agent;
  return stepper.holds(own, agents) == value;
}

Space::Space(Protocol& protocol, Symmetry symmetry, Precision precision)
    : protocol_(protocol), symmetry_(std::move(symmetry)), precision_(precision) {}

Space::Space(std::unique_ptr<Product> product)
    : Space(product->inner().protocol(), product->inner().symmetry(), product->inner().precision()) {
  product_ = std::move(product);
  origins_ = product_->origins();
}

Space::~Space() = default;

std::uint32_t Space::phase(NodeId node) const { return product_ ? product_->phase(node) : 0; }

std::optional<NodeId> Space::node_of(std::optional<NodeId> origin, std::uint32_t phase) const {
  return product_ && origin ? product_->find(*origin, phase) : origin;
}

Acceptance Acceptance::fair(const Protocol& protocol) {
  Acceptance made{.all_meet = true, .is_closed = protocol.fairness() == Fairness::Global};
  for (int number = 0; const Action& action : protocol.model().actions) {
    if (action.fair) made.actions.push_back(number);
    if (action.strongly) made.strong_actions.push_back(number);
    ++number;
  }
  return made;
}

Acceptance Space::fair(SharedSteps through) const {
  Acceptance made = !product_
                        ? Acceptance::fair(protocol_)
                        : (product_->is_of_assumptions() ? product_->accepted() : product_->inner().fair());
  made.through = std::move(through);
  return made;
}

std::unique_ptr<Space> Space::watched(const Property& property, const std::vector<Value>& arguments,
                                      bool anywhere) {
  const Monitor& monitor = *property.question.monitor;
  const bool is_assumed = property.question.kind == Question::Kind::Assumption;
  const std::uint32_t first = anywhere && !is_assumed ? 0 : monitor.start;
  const Set& from = anywhere ? reached_ : initial_;
  std::unique_ptr<Space> space =
      twin(std::make_unique<Product>(*this, property, arguments, from.nodes, first));
  Product& product = *space->product_;
  product.link(space->graph_);
  Set initial = product.lift(from, first);
  const Set seeds = monitor.states[first].waits ? product.lift(reached_, first) : initial;
  Set reached = space->reach(seeds, product.lift(reached_, std::nullopt), nullptr);
  space->set_explored(std::move(initial), std::move(reached));
  if (cyclic_ && !is_assumed) space->cyclic_ = product.lift(*cyclic_, first);
  return space;
}

// From any start the assumptions are true of every suffix too, so they may begin anywhere in the core.
Space& Space::assumed() {
  const std::optional<Property>& assumption = protocol_.model().assumption;
  if (!assumption || assumed_) return assumed_ ? *assumed_ : *this;
  std::unique_ptr<Space> made = watched(*assumption, {}, cyclic_.has_value());
  if (cyclic_) made->keep_core();
  made->reached_ = made->viable(made->reached_, made->fair());
  made->initial_ = made->common(made->initial_, made->reached_);
  if (cyclic_) made->cyclic_ = made->common(*made->cyclic_, made->reached_);
  made->is_narrowed_ = true;
  return *(assumed_ = std::move(made));
}

void Space::set_explored(Set initial, Set reached) {
  POPCHECK_ASSERT(reached_.empty() && (initial.nodes - reached.nodes).none());
  initial_ = std::move(initial);
  reached_ = std::move(reached);
}

void Space::keep_core() {
  limits::begin_phase("finding the core");
  cyclic_ = recurrent(reached_, fair());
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
    thread_local Configuration turned;
    configuration(node, agents);
    for (const Permutation& turn : symmetry_.turns()) {
      protocol_.stepper().renamer().permute(turn, agents, turned);
      sort_classes(protocol_.symmetry(), turned);
      orbits.intern(turned);
    }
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
  std::vector<std::uint8_t> is_kept(starts.size());
  parallel_for(starts.size(), 4096, [&](std::size_t i) {
    Configuration sorted = starts[i];
    sort_classes(protocol_.symmetry(), sorted);
    is_kept[i] = orbits.find(sorted) ? 1 : 0;
  });
  Starts result(protocol_.agents());
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (is_kept[i] != 0) result.add(starts[i]);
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
    if (sort) protocol_.stepper().renamer().make_least(symmetry_, agents, true);
    if (least.second.empty() || std::ranges::lexicographical_compare(agents, least.second, precedes))
      least = {node, agents};
  });
  return least;
}

}  // namespace popcheck
