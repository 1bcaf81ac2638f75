// The configuration of a run, which changes one step at a time.
#pragma once

#include <map>

#include "system/protocol/protocol.hpp"

namespace popcheck {

/// Where agents are anonymous and steps are local, it takes a census, and a condition then costs as much as
/// there are local states in use, however many agents have them. For one thread.
class Population {
 public:
  struct Group {
    LocalId state;
    int agents;
  };

  Population(Protocol& protocol, Configuration start);

  const Configuration& agents() const { return agents_; }
  bool has_census() const { return has_census_; }
  /// Of the mobile agents, in an order that depends on the run alone.
  const std::vector<Group>& census() const { return census_; }

  /// The outcome is no fault. Returns whether anything changed.
  bool take(const Step& step, const Outcome& outcome) {
    return (outcome.first != agents_[step.first] || outcome.second != agents_[step.second]) &&
           change(step, outcome);
  }

  /// These conditions have no arguments. The second is of a step that has not been taken yet.
  bool holds(const Condition& condition);
  bool holds(const Condition& condition, const Step& step, const Outcome& outcome);
  /// With a census: of a meeting that leaves two such agents as they are. Agent 0 is any base station.
  bool holds_if_idle(const Condition& condition, const Step& meeting, const Outcome& states) {
    return test(condition, &meeting, states, states);
  }

 private:
  bool change(const Step& step, const Outcome& outcome);
  void count(LocalId state, int more);
  bool test(const Condition& condition, const Step* step, const Outcome& old, const Outcome& outcome);

  Protocol& protocol_;
  Stepper& stepper_;
  Configuration agents_, after_;
  bool has_census_;
  std::vector<Group> census_;
  std::vector<int> places_;            // by local state: one more than its place in the census, or 0
  std::map<const Node*, int> depths_;  // by condition: how deep its quantifiers over agents nest
  // A scene with the groups as runs. Only the entries that a quantifier can stop at are set.
  std::array<std::vector<const Value*>, 2> states_, samples_;  // before and after; samples are for silence
  std::vector<int> run_end_;
};

}  // namespace popcheck
