// What is known so far about each property. Every verdict is made here, and none from a trace that replay has
// not accepted.
#pragma once

#include <vector>

#include "analysis/forms.hpp"
#include "check/check.hpp"

namespace popcheck {

/// A property with values for its arguments, standing for all that symmetry makes alike.
struct Task {
  const Property* property = nullptr;  // null for no_errors
  std::vector<Value> arguments;
  std::vector<int> agents;  // those among the arguments, sorted

  Verdict verdict = Verdict::Inconclusive;
  std::string engine = "none";
  std::string how;
  std::vector<std::string> attempts;  // that did not settle it
  std::optional<Value> proved;        // the end of its bound that no run passes
  std::optional<Value> attained;
  bool infinite = false;
  bool exact = false;  // nothing more can be learnt
  bool vacuous = false;
  std::vector<const Premise*> unmet;
  std::shared_ptr<const Evidence> evidence;

  bool is_loose_bound() const {
    return verdict == Verdict::Holds && property != nullptr && property->is_bound() && !infinite &&
           proved != attained;
  }
};

class Ledger {
 public:
  Ledger(Protocol& protocol, const std::vector<const Property*>& properties, bool attain_bounds);

  std::vector<Task>& tasks() { return tasks_; }
  Task& no_errors() { return tasks_.back(); }
  /// Whether the task's property still lacks a verdict that the task can give.
  bool is_open(const Task& task) const;
  bool any_open() const;
  /// Whether every property that was asked for, and there is one, is violated.
  bool all_violated() const;

  /// Takes up what the space says about the task. A limit only leaves a note in the task.
  void consult(Task& task, Space& space);
  /// Takes up a violation of an invariant that a random run has found, if it has.
  void adopt(const PropertyResult& found);
  /// Notes, in each open task, why something did not settle it.
  void note(const std::string& attempt);
  std::shared_ptr<const Evidence> accept(Trace trace) const;

  std::vector<PropertyResult> results(const std::string& advice) const;
  /// Of properties that hold and say nothing, and of doubtful traces.
  std::vector<Warning> warnings() const;

 private:
  void take_up(Task& task, Space& space);
  bool is_violated(const Property* property) const;

  Protocol& protocol_;
  bool attain_bounds_;
  std::vector<Task> tasks_;
};

}  // namespace popcheck
