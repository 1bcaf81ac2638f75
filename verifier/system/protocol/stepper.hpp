// Steps and conditions on numbered local states, where each step is evaluated once and then remembered.
#pragma once

#include <span>
#include <vector>

#include "system/protocol/compiled_semantics.hpp"
#include "system/protocol/ghosts.hpp"
#include "system/protocol/renamer.hpp"
#include "system/protocol/step_memo.hpp"

namespace popcheck {

/// The numbers depend on the threads' timing. Nothing that a user sees may depend on their order.
using LocalId = std::uint32_t;
using Configuration = std::vector<LocalId>;
using ConfigurationView = std::span<const LocalId>;

constexpr unsigned kLocalIdBits = 24;

class Protocol;

/// The new local states of a step's agents.
struct Outcome {
  static constexpr LocalId kFault = ~LocalId{0};

  LocalId first;
  LocalId second;

  bool is_fault() const { return first == kFault; }
};

/// A condition of a property, with values for the property's arguments. No values if it binds them itself.
struct Condition {
  const Property* property;
  const Node* code;
  std::vector<Value> arguments;
};

/// A condition has a run-time error in some configuration.
struct ConditionError : ModelError {
  using ModelError::ModelError;
};

/// Takes steps and tests conditions. Each thread has its own.
class Stepper {
 public:
  explicit Stepper(Protocol& protocol);

  /// Each outcome, in the order of the evaluator, then one for all faults. Empty for an action that is not
  /// enabled. The result lasts until the next call.
  std::span<const Outcome> outcomes(ConfigurationView before, const Step& step) {
    const std::uint64_t key = key_of(before, step);
    const Outcome* known = cache_.find(key);
    return known != nullptr && known->first != kReadsOthers ? unpack(*known)
                                                            : look_further(before, step, key);
  }

  /// Of what outcomes() has just returned, if that is several and none is a fault: the chance of each.
  std::span<const Chance> chances(std::span<const Outcome> several) const {
    return std::span(chances_).subspan(several.data() - outcomes_.data(), several.size());
  }

  /// Of an action, against 1 for each edge. It is 0 if the action has none, or is not enabled.
  Value weight(ConfigurationView before, const Step& action);

  /// Announces calls of outcomes(), so that their waits for memory overlap.
  void fetch_ahead(ConfigurationView before, std::span<const Step> steps) const {
    if (cache_.size() <= kFewEntries) return;
    for (const Step& step : steps) cache_.prefetch(key_of(before, step));
  }

  /// A fault leaves no agents.
  void apply(Configuration& configuration, const Step& step, const Outcome& outcome);
  /// Gives every agent that one's copy of the ghosts.
  void share_ghosts(Configuration& configuration, int agent);
  Ghosts& ghosts() { return ghosts_; }
  Renamer& renamer() { return renamer_; }
  const std::vector<Step>& fair_actions() const { return fair_actions_; }
  bool fair_action_enabled(ConfigurationView configuration);

  Value evaluate(const Condition& condition, ConfigurationView configuration);
  bool holds(const Condition& condition, ConfigurationView configuration) {
    return evaluate(condition, configuration) != 0;
  }
  bool holds(const Condition& condition, ConfigurationView before, const Step& step, ConfigurationView after);
  /// In a scene that says whether it is silent, if the condition asks.
  Value evaluate_in(const Condition& condition, const Scene& scene);
  bool satisfies_inits(ConfigurationView configuration);

  CompiledSemantics& compiled() { return compiled_; }
  /// For writing out a trace, and for initial states.
  Semantics& semantics() { return semantics_; }

 private:
  // Most steps have one outcome, which is kept in place to spare a second wait for memory. Otherwise `first`
  // is kList plus how many there are, and `second` is where in outcomes_ they begin.
  static constexpr LocalId kList = LocalId{1} << 30U;
  static constexpr LocalId kReadsOthers = kList - 1;
  static constexpr std::size_t kFewEntries = 1U << 15U;  // they stay in the processor's cache

  // A step that reads other agents depends on them only through their faces: the slots that such steps read.
  struct CachedWithOthers {
    std::uint64_t key = ~std::uint64_t{0};
    std::uint64_t faces = 0;
    Outcome outcome{};
  };

  static std::uint64_t key_of(ConfigurationView before, const Step& step) {
    return static_cast<std::uint64_t>(step.action + 1) << (2 * kLocalIdBits) |
           std::uint64_t{before[step.first]} << kLocalIdBits | before[step.second];
  }

  std::span<const Outcome> unpack(const Outcome& outcome) const {
    return outcome.first < kList ? std::span(&outcome, 1)
                                 : std::span(outcomes_.data() + outcome.second, outcome.first - kList);
  }

  std::span<const Outcome> look_further(ConfigurationView before, const Step& step, std::uint64_t key);
  std::optional<std::uint64_t> faces_of(ConfigurationView before, const Step& step);
  void make_room();
  Outcome compute(ConfigurationView before, const Step& step);
  void look_at(ConfigurationView configuration);
  void look_at(ConfigurationView configuration, const Step& step);
  const Value* values_of(LocalId id) {
    return id < values_.size() && values_[id] != nullptr ? values_[id] : fetch(id);
  }
  const Value* fetch(LocalId id);
  Scene scene(const Condition* condition, ConfigurationView before, const Step* step,
              ConfigurationView after);
  Scene with_silence(Scene scene);
  Value evaluate(const Condition& condition, Scene scene);
  void renumber(Configuration& configuration);

  Protocol& protocol_;
  Semantics semantics_;
  CompiledSemantics compiled_;
  std::vector<Step> fair_actions_;

  WordMap<Outcome> cache_;  // by the local states of the step's agents
  Memo<CachedWithOthers> with_others_;
  std::vector<Outcome> outcomes_;
  std::vector<Chance> chances_;  // of each of those
  Outcome uncached_{};
  Faces faces_;
  StepMemo memo_;
  Ghosts ghosts_{protocol_};
  Renamer renamer_{protocol_};

  std::vector<const Value*> values_;  // by local state: a nearer copy of where the protocol has it
  // The configuration that was last looked at. Conditions on steps see one many times in a row.
  Configuration seen_;
  std::vector<const Value*> before_, after_;
  std::vector<int> runs_;                        // for each agent, the end of its run of equal neighbours
  std::vector<int> run_end_;                     // the same, with some agents singled out
  std::array<std::vector<int>, 2> stamp_slots_;  // of a mobile agent and of the base station
  // By local state: a bit for each stamp that it has, or 0 if not known yet.
  std::vector<std::uint64_t> stamp_sets_;
  std::vector<Value> ranks_;
  LocalState scratch_;
};

}  // namespace popcheck
