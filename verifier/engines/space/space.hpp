// What an engine offers. The forms of properties and the making of traces are written once, against this.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "engines/space/exploration.hpp"
#include "engines/space/graph.hpp"
#include "engines/space/set.hpp"
#include "system/instance/monitor.hpp"
#include "system/protocol/protocol.hpp"
#include "system/protocol/starts.hpp"

namespace popcheck {

/// A state on concrete agents. It has no ages under weak and global fairness.
struct State {
  Configuration agents;
  Ages ages;
  std::uint32_t phase = 0;  // in a product, the states of its monitors
  bool operator==(const State&) const = default;
};

/// How the paths of a space stand to the executions of the system.
enum class Precision {
  Exact,
  Over,   // every execution is a path, so what no path does is proved impossible
  Under,  // every path is an execution
};

/// What settled a property, in the words of a report.
struct Method {
  std::string_view engine;
  std::string_view how;
};

/// The words for a space's results.
struct Credit {
  std::string_view name;
  Method proof;      // for what none of its paths does
  Method execution;  // for what a trace shows
};

constexpr Method kExactly{.engine = "exact", .how = "by the exact engine"};
constexpr Credit kExactCredit{.name = "the exact engine", .proof = kExactly, .execution = kExactly};
constexpr Credit kSampleCredit{.name = "a search",
                               .execution = {.engine = "search", .how = "by a search of some executions"}};

/// `after` is empty for a step with a fault.
using StepTest =
    std::function<bool(Stepper&, ConfigurationView before, const Step&, ConfigurationView after)>;

/// Some steps, both as a test and as the edges that pass it. Only a trace needs the test.
struct Steps {
  StepTest test;
  EdgeMask mask;

  bool any() const { return std::ranges::find(mask, 1) != mask.end(); }
};
using SharedSteps = std::shared_ptr<const Steps>;

/// Each mobile agent gives a condition this value again and again, in the phases that owe it.
struct Duty {
  Condition condition;
  std::size_t place;  // of the agent among its arguments
  bool value;
  std::vector<bool> is_owed;  // by phase, modulo their number

  bool is_done(Stepper& stepper, ConfigurationView agents, std::uint32_t phase, int agent) const;
};

/// Whether a cycle is fair cannot be told while symmetry hides which agent is which.
struct NeedsAgentsApart : std::exception {};

/// A cycle counts if it does all of this. Fairness is read here, once, and every cycle finder takes the
/// result as data: a further kind of duty is a further field.
struct Acceptance {
  /// Every pair meets.
  bool all_meet = false;
  /// Each agent that has one of these actions takes it, or is somewhere unable to. They are in order.
  std::vector<int> actions;
  /// Some of those. Each agent that is somewhere able to takes it.
  std::vector<int> strong_actions;
  /// More: the cycle has the configuration after every outcome of those meetings and actions, from each
  /// state.
  bool is_closed = false;
  /// If given, it takes one of these steps.
  SharedSteps through;
  /// In a product: it takes a step with each of these marks, and does these duties.
  MarkBits marks = 0;
  std::vector<const Duty*> duties;
  /// Whoever asks needs only some such cycle, if there is one, and not all.
  bool one_will_do = false;

  static Acceptance fair(const Protocol& protocol);

  bool owes(const Step& step) const {
    return step.is_meeting() ? all_meet : std::ranges::binary_search(actions, step.action);
  }
  bool operator==(const Acceptance&) const = default;
};

/// Distances to a target.
class Guide {
 public:
  virtual ~Guide() = default;
  virtual std::optional<std::uint32_t> distance(const State& state) const = 0;
};

struct Directions {
  std::unique_ptr<Guide> guide;
  Set starts;  // those of the given starts that the guide leads from
};

struct Counts {
  Count configurations;  // with symmetry undone
  Count states;          // likewise
  std::uint64_t stored = 0;
};

class Product;

class Space {
 public:
  Space(Protocol& protocol, Symmetry symmetry, Precision precision);
  virtual ~Space();

  Protocol& protocol() const { return protocol_; }
  const Symmetry& symmetry() const { return symmetry_; }
  Precision precision() const { return precision_; }
  const Graph& graph() const { return graph_; }
  virtual Credit credit() const { return precision_ == Precision::Exact ? kExactCredit : kSampleCredit; }

  /// Builds the graph of all that is reached from these configurations with zero ages. Comes first, and once.
  virtual Exploration explore(const Starts& starts) = 0;
  /// Narrows reached() to the core: what a fair cycle reaches.
  void keep_core();

  /// What makes a cycle an execution that counts.
  Acceptance fair(SharedSteps through = nullptr) const;

  /// The product with a formula's monitor, in a space of the same engine, which this one must outlive. The
  /// monitor starts at the initial states, or else at any.
  std::unique_ptr<Space> watched(const Property& property, const std::vector<Value>& arguments,
                                 bool anywhere);
  /// The part of the product with the assumptions that lies on executions which satisfy them. With none,
  /// itself.
  Space& assumed();
  /// Whether it is such a part, so that some steps lead out of reached().
  bool is_narrowed() const { return is_narrowed_; }
  /// Null unless it is one.
  const Product* product() const { return product_.get(); }
  std::uint32_t phase(NodeId node) const;

  const Set& initial() const { return initial_; }
  const Set& reached() const { return reached_; }
  /// After keep_core(): states of the core, among them all that are on a fair cycle.
  const std::optional<Set>& cyclic() const { return cyclic_; }

  /// The nodes of the set in which the condition holds.
  Bits where(const Set& set, const Condition& condition) const;
  /// The edges that some state of the set can take, and that pass the test.
  EdgeMask steps_where(const Set& set, const StepTest& test) const;
  /// Whether the condition is true in some node of the set, or of some step from one.
  bool ever(const Set& set, const Condition& condition, bool on_steps) const;
  /// The set's configurations, up to the protocol's classes.
  Starts configurations(const Set& set) const;
  /// Those of the starts that are among them.
  Starts among(const Set& set, const Starts& starts) const;
  virtual Counts count(const Set& set) const = 0;

  // Results lie in `within`. A null mask allows every edge.

  virtual Set reach(const Set& from, const Set& within, const EdgeMask* along) = 0;
  virtual Set coreach(const Set& to, const Set& within) = 0;
  virtual Set image(const Set& from, const Set& within, const EdgeMask* along) = 0;
  /// With no `to`, the states that can take one of the edges at all.
  virtual Set preimage(const Set* to, const Set& within, const EdgeMask& along) = 0;
  /// The states that can take one of the edges in an execution that counts.
  Set sources(const Set& within, const EdgeMask& along) {
    return preimage(is_narrowed_ ? &reached_ : nullptr, within, along);
  }
  virtual Set common(const Set& a, const Set& b) const = 0;
  /// An Over space keeps only the nodes that `b` lacks.
  virtual Set minus(const Set& a, const Set& b) const = 0;
  /// The nodes in which they have not the same states.
  virtual Bits differing(const Set& a, const Set& b) const = 0;
  bool same(const Set& a, const Set& b) const { return a.nodes == b.nodes && differing(a, b).none(); }
  /// Each of the nodes with the states that it has in its own source, which must have it.
  virtual Set gathered(const Bits& nodes, FunctionRef<const Set&(NodeId)> source) const = 0;

  /// Every state on an accepted cycle inside the set, and perhaps some that such cycles reach.
  virtual Set recurrent(const Set& set, const Acceptance& accepted) = 0;
  /// The states of the set from which such a cycle is reached inside it.
  virtual Set viable(const Set& set, const Acceptance& accepted) = 0;
  /// A strongly connected part of the set that has such a cycle, or nothing. Not for an Over space.
  virtual Set component(const Set& set, const Acceptance& accepted) = 0;

  /// The guide may end once it has met `from`.
  virtual Directions directions(const Set& from, const Set& to, const Set& within, const EdgeMask* along) = 0;
  /// One state, whatever the numbering of the nodes.
  virtual State pick(const Set& set) const = 0;
  virtual Set singleton(const State& state) const = 0;
  virtual bool contains(const Set& set, const State& state) const = 0;
  virtual void configuration(NodeId node, Configuration& result) const = 0;

 protected:
  /// For twin().
  explicit Space(std::unique_ptr<Product> product);
  /// A space of the same engine on the product's nodes, which has no edges yet.
  virtual std::unique_ptr<Space> twin(std::unique_ptr<Product> product) const = 0;
  /// The node of the explored space that this one stands for.
  NodeId origin(NodeId node) const { return origins_.empty() ? node : origins_[node]; }
  std::optional<NodeId> node_of(std::optional<NodeId> origin, std::uint32_t phase) const;

  using StepVisitor =
      FunctionRef<void(std::size_t edge, ConfigurationView before, const Step&, ConfigurationView after)>;
  virtual void for_each_step(const Set& set, NodeId node, StepVisitor visit) const = 0;
  /// The node of the set whose configuration comes first by its values, as the least of its orbit if asked.
  std::pair<NodeId, Configuration> least_node(const Set& set, bool sort) const;

  void add_orbits(const Set& set, Interner<LocalId>& orbits) const;

  Graph& growing_graph() { return graph_; }
  void set_explored(Set initial, Set reached);

 private:
  friend class Product;

  Protocol& protocol_;
  Symmetry symmetry_;
  Precision precision_;
  Graph graph_;
  Set initial_, reached_;
  std::optional<Set> cyclic_;
  std::unique_ptr<Product> product_;
  std::span<const NodeId> origins_;
  std::unique_ptr<Space> assumed_;
  bool is_narrowed_ = false;
};

}  // namespace popcheck
