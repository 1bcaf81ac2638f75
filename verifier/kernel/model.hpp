// A checked model, for one population and one choice of parameters.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "kernel/outline.hpp"
#include "kernel/question.hpp"
#include "kernel/temporal.hpp"
#include "language/typed/program.hpp"

namespace popcheck {

constexpr int kMaxRules = 128;
constexpr int kMaxActions = 128;

/// All that turns a program into a model.
struct Setup {
  int agents = 0;               // the base station included
  std::vector<int> cover;       // one for each agent, or none
  std::vector<int> design_for;  // the population that constants and rules assume, if it is not the real one
  std::vector<std::pair<std::string, std::string>> parameters;  // names, and values as expressions
  std::vector<std::string> inits;                               // further `init` conditions
  std::string legitimate;  // the condition of the built-in property `convergence`, if that is wanted

  std::string target;                             // a condition whose expected time is wanted
  std::string target_option = "--expected-time";  // what an error in it calls it
  std::string event;                              // one whose probability is wanted
  std::string graph;                              // in place of the model's own; see given_graph.hpp

  bool operator==(const Setup&) const = default;
};

/// One scalar of a local state, such as "queue[1].time".
struct Slot {
  std::string name;
  const Type* type;
  bool fixed;
};

/// The base station, or any mobile agent.
struct Role {
  std::vector<Slot> slots;
  const Node* initialize = nullptr;  // each way through it gives an initial local state
  double initial_states = 1;         // at most
  int width() const { return static_cast<int>(slots.size()); }
};

struct Rule {
  std::string name;
  Location at;
  bool with_base = false;
  Roles roles = Roles::Unordered;
  const Node* body = nullptr;
  bool may_be_idle = false;
  std::vector<std::string> mobiles{"x", "y"};  // what it calls its mobile agents
};

struct Parameter {
  std::string name;
  Binding binding;
};

struct Action {
  std::string name;
  Location at;
  bool of_base = false;
  bool fair = false;
  bool strongly = false;  // it is fair too
  bool is_fault = false;  // its guard and its body keep its count
  bool may_be_idle = false;
  std::string self;                   // what it calls its agent
  std::vector<Parameter> parameters;  // after the agent
  const Node* guard = nullptr;
  const Node* weight = nullptr;  // if it has one; where the guard is true it is positive
  const Node* body = nullptr;
};

/// The left side of an `implies` on which a property rests.
struct Premise {
  Location at;
  const Node* met = nullptr;  // whether it is true for some values of the names that it is under
  bool is_whole = false;      // the property claims nothing besides
};

/// What a condition names, whether or not folding has left the reads in.
struct VariablesRead {
  std::set<std::string> fixed, others;
};

struct Property {
  std::string name;
  Location at;
  Form form = Form::Always;
  std::vector<Parameter> parameters;
  const Node* state = nullptr;      // P
  const Node* goal = nullptr;       // Q
  const Node* meanwhile = nullptr;  // R
  const Node* step = nullptr;       // S
  const Node* limit = nullptr;      // K
  Location state_at, goal_at, step_at, meanwhile_at;
  std::optional<Temporal> formula;
  std::vector<Parameter> names;  // of a formula: the parameters, and then all that its quantifiers bind
  Question question;
  bool reads_silence = false;
  std::vector<Premise> premises;  // of S in `every step`, of Q in `leadsto`, and else of P

  /// What its conditions may be given values for.
  const std::vector<Parameter>& scope() const { return formula ? names : parameters; }
  /// Whether it holds of some executions if it holds of more.
  bool is_universal() const {
    using enum Question::Kind;
    return question.kind == Safety || question.kind == Liveness || question.kind == Formula;
  }
  bool is_invariant() const {
    return question.kind == Question::Kind::Safety && question.condition != nullptr;
  }
  bool is_built_in() const {
    return question.kind == Question::Kind::Safety && question.condition == nullptr;
  }
  bool needs_witness() const { return question.kind == Question::Kind::Reachability; }
  bool is_bound() const { return question.kind == Question::Kind::Bound; }
  bool waits_from_a_condition() const { return question.trigger != nullptr && !question.from_start; }
};

constexpr std::string_view kConvergence = "convergence";

/// What a tool wants, besides the model.
struct Extras {
  std::vector<Source> probes;  // declarations of properties that are not to be checked
  /// Expressions about one configuration. They may name its agents, as in a1.v, and have x for a mobile one.
  std::vector<Source> values;
  bool outline = false;
};

/// One of Extras::values.
struct Formula {
  const Type* type;
  const Node* code;
  bool has_agent;  // x, in kFirstSlot
};

struct Model {
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  std::shared_ptr<const Program> program;
  Setup setup;

  bool has_base = false;
  Role base, mobile;
  std::vector<const Node*> inits;
  std::vector<VariablesRead> added_inits;  // for each of setup.inits
  std::vector<Rule> rules;
  std::vector<Action> actions;
  std::vector<Property> properties;       // no_errors is the last
  const Property* convergence = nullptr;  // the one before, if the setup has legitimate configurations
  std::vector<Property> probes;
  std::vector<Formula> values;
  std::optional<Outline> outline;
  std::vector<std::pair<std::string, std::string>> parameters;  // every param, with its value
  std::vector<Warning> warnings;  // one for each place, those of the program included

  std::optional<Property> assumption;     // all that is assumed, as one formula
  std::optional<Property> target, event;  // the setup's, as `reachable`

  /// Set if it leaves out variables of another model. Its starts are then that one's, reduced.
  std::shared_ptr<const Model> whole;
  std::function<void(std::vector<std::vector<Value>>&)> reduce;

  bool has_ordered_pairs = false;  // two mobile agents are two edges, with either as the initiator
  std::optional<std::vector<std::pair<int, int>>> edges;  // in order, if some agents cannot meet
  bool is_connected = true;

  /// For each agent, the first that it can change places with: they have one cover time, the same neighbours
  /// and the same initial states. Empty if only cover times and the base station tell agents apart.
  std::vector<int> alike;
  /// Whether a local state says which of those its agent is like. Such agents then share an id, which does
  /// for `adjacent`; initial values get the real one.
  bool states_have_ids = false;
  std::vector<int> initial_kinds;  // equal for agents with the same initial states; empty if all have

  bool reads_silence = false;
  bool reads_ids = false;
  bool names_agents = false;  // it reads `id` elsewhere than in `adjacent`, the graph and initial values
  bool reads_others = false;  // some step reads an agent that takes no part in it
  bool has_oracle = false;    // the protocol does so, or reads a ghost; faults and history are no part of it
  bool reads_clock = false;
  int stamps = 0;  // slots of that type, in the whole population
  /// Every agent has a copy of the ghosts, and of the counts of faults, in so many slots before its own. A
  /// step writes those of its agents, and then all others are made to agree. So symmetry is kept.
  int ghosts = 0;

  std::vector<std::string> enum_names;
  int frame_size = kSecondSlot + 1;
  std::vector<bool> in_array = std::vector<bool>(frame_size);  // for each slot of the frame
  std::vector<std::pair<int, Value>> constants;  // slots of the frame that hold constant arrays and records
  std::deque<Node> nodes;
  Types types;
  std::deque<Source> sources;  // of what came from the command line

  int agents() const { return setup.agents; }
  int first_mobile() const { return has_base ? 1 : 0; }
  bool is_base(int agent) const { return has_base && agent == 0; }
  Value id_of(int agent) const {
    return is_base(agent) ? kBaseId : (states_have_ids ? alike[agent] - first_mobile() : 0);
  }
  const Role& role_of(int agent) const { return is_base(agent) ? base : mobile; }
  bool can_take(int agent, const Action& action) const { return action.of_base == is_base(agent); }
  /// Whether a step depends on its own agents alone, and changes no other.
  bool has_local_steps() const { return !reads_others && !changes_others(); }
  bool changes_others() const { return stamps > 0 || ghosts > 0; }
  int first_own_slot() const { return kFirstVariableSlot + ghosts; }
  bool is_ghost(int slot) const { return slot >= kFirstVariableSlot && slot < first_own_slot(); }
  /// As "a1.state" or "ghost.good".
  std::string variable_name(int agent, int slot) const;
  const Property* find_property(std::string_view name) const;

  /// As a model would write them; an agent as reports name it.
  std::string show(Value value, const Type& type) const;
  std::string show(const Type& type) const { return show_type(type, enum_names); }
  std::string agent_name(int agent) const;
};

/// No two agents can meet.
struct EmptyGraph : ModelError {
  using ModelError::ModelError;
};

/// Gives the program its population and params, or throws InputError. system/instance defines it.
std::shared_ptr<const Model> instantiate(std::shared_ptr<const Program> program, const Setup& setup,
                                         const Extras& extras = {});

/// Every choice of values for `parameters`.
std::vector<std::vector<Value>> all_arguments(const std::vector<Parameter>& parameters);

}  // namespace popcheck
