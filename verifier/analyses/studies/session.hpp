// An execution that the user makes by hand, one step at a time.
#pragma once

#include <set>

#include "analyses/explain/blame.hpp"
#include "check/options.hpp"
#include "support/function_ref.hpp"
#include "system/protocol/protocol.hpp"

namespace popcheck {

/// A mistake is an InputError, and leaves it as it was.
class Session {
 public:
  using Changes = std::vector<std::pair<int, LocalState>>;  // by agent, in order
  /// One outcome of a step.
  struct Way {
    TraceStep step;  // with no configuration, which would cost as much as there are agents
    Changes changes;
    RuleSet rules;
    std::optional<Fault> fault;
  };
  /// An invariant that is false.
  struct Breach {
    const Property* property;
    std::vector<Value> arguments;
  };

  /// At the first of the initial configurations.
  Session(const std::shared_ptr<const Model>& model, const CheckOptions& options);
  /// At the end of the trace.
  Session(const Evidence& from, const std::vector<std::string>& properties);

  const Model& model() const { return protocol_.model(); }
  /// The same with an outline.
  const std::shared_ptr<const Model>& outlined();
  const Trace& trace() const { return trace_; }
  const Snapshot& now() const { return trace_.at(trace_.steps.size()); }
  bool has_other_starts() const { return has_other_starts_; }
  /// Throws if the last step had an error, and so left no configuration.
  void require_configuration() const {
    if (now().empty()) throw InputError("the last step had an error, and left no configuration; go 'back'");
  }

  /// Why the cover times rule out this step now, if they do.
  std::optional<std::string> objection(const Step& step) const;
  /// With every choice of arguments, unless one is given.
  std::vector<Way> ways(const Step& step, const std::vector<Value>* arguments = nullptr);
  /// Of every step that is possible now. Returns the objections to the other meetings.
  std::set<std::string> for_each_way(FunctionRef<void(const Way&)> visit);
  /// Empty if it has an error.
  Snapshot after(const Way& way) const;

  /// Throws if it is at a start that the model does not allow.
  void require_start() {
    if (trace_.steps.empty()) replayed(nullptr);
  }
  void take(Way way);
  void go_back(std::size_t steps);
  /// Only before the first step, which then checks that it is a start.
  void set(int agent, int slot, Value value);

  /// Those that are false now, or of the last step; `only_new` leaves out what was false before it too.
  std::vector<Breach> breaches(bool only_new);
  /// For any invariant, watched or not.
  std::optional<Breach> breach_of(const Property& property) {
    return breach_of(property, trace_.steps.size());
  }
  std::optional<Blame> explain(const Breach& breach);

  /// As a counterexample, if it is one.
  std::shared_ptr<const Evidence> evidence();

 private:
  std::vector<Way> ways(View agents, const Step& step, const std::vector<Value>* arguments);
  Changes changes_of(const Step& step, const Outcomes& outcomes, std::size_t i);
  std::optional<Breach> breach_of(const Property& property, std::size_t taken);
  void watch(const std::vector<std::string>& properties);
  std::shared_ptr<const Evidence> replayed(const Property* violated);

  Protocol protocol_;
  std::shared_ptr<const Model> outlined_;
  std::vector<const Property*> invariants_;
  Trace trace_;          // with no claim
  Snapshot renumbered_;  // kept for its memory
  bool has_other_starts_ = false;
};

}  // namespace popcheck
