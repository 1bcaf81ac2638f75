// One check under way: what its stages share, and what they do with any engine's space.
#pragma once

#include <optional>

#include "check/ledger.hpp"
#include "check/options.hpp"
#include "system/protocol/universe.hpp"

namespace popcheck {

struct Case {
  /// The last property is no_errors. With legitimate configurations, a clean start is from those.
  Case(const std::shared_ptr<const Model>& model, CheckOptions wanted,
       const std::vector<const Property*>& properties);

  bool from_any() const { return options.start == Start::Any; }
  bool from_legitimate() const { return !from_any() && protocol.model().convergence != nullptr; }

  /// What its spaces are offered. Coverage reads a space's steps as those of concrete agents.
  const Symmetry& symmetry() const {
    return options.coverage ? protocol.symmetry() : protocol.whole_symmetry();
  }

  /// For a start that is not arbitrary. It is an InputError if there is none.
  Starts first_configurations();
  /// For one that is: settles no_errors, and returns whether it holds.
  bool survey(Universe& universe);

  /// For a space that has been explored from the starts. If those are seeds, it keeps just the core, and the
  /// seeds that may be on a fair cycle.
  void take_explored(Space& space);

  /// Of an exact exploration.
  void record(const Counts& counts);

  /// Gives an explored space, or null if that was not worth finishing.
  using Maker = FunctionRef<std::unique_ptr<Space>(const Symmetry&)>;
  /// Asks about the wanted tasks. A property's agents must be set apart, so each choice of them has a space.
  void ask(Maker make, FunctionRef<bool(const Task&)> is_wanted, FunctionRef<void(Task&, Space&)> take_up);
  /// The same, for Ledger::consult.
  void consult(Maker make, Wanted wanted);

  const CheckOptions options;
  Protocol protocol;
  Ledger ledger;
  /// From any start these are *seeds*: every fair cycle passes one.
  std::optional<Starts> starts;
  bool saw_every_step = false;
  std::shared_ptr<Space> kept_for_coverage;  // the most exact that has been explored
  CheckResult result;                        // but for the properties, which the ledger has until the end
};

/// A space that has every execution and no other, not yet explored: the exact engine under cover times, and
/// else the graph of configurations. Throws GaveUp if the age automaton has more than `max_rows`.
std::unique_ptr<Space> exact_space(Protocol& protocol, double max_rows);

/// In before_stabilizing.cpp. Marks each bound as being about the core. Where that has nothing to count, it
/// adds the figure from arbitrary starts, if those are few enough.
void qualify_bounds(const std::shared_ptr<const Model>& model, const CheckOptions& options,
                    CheckResult& result);

/// In coverage.cpp. Of a case whose plan has been followed.
Coverage measure_coverage(Case& one);

}  // namespace popcheck
