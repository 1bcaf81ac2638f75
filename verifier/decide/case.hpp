// One check under way: what its stages share, and what they do with any engine's space.
#pragma once

#include <optional>

#include "decide/ledger.hpp"
#include "decide/options.hpp"

namespace popcheck {

struct Case {
  /// Throws InputError for a request that makes no sense.
  Case(std::shared_ptr<const Model> model, const CheckOptions& wanted);

  bool from_any() const { return options.start == Start::Any; }

  /// Sets `starts`. From any start that also settles no_errors, and there are none if it is violated.
  void find_starts();

  /// From the starts, which it narrows to the fair cycles if they are arbitrary.
  std::unique_ptr<Space> explored(std::unique_ptr<Space> space, const Space::Watcher& watcher);

  /// Of an exact exploration.
  void record(const Counts& counts);

  using Maker = FunctionRef<std::unique_ptr<Space>(const Symmetry&)>;
  /// Asks an explored space about the wanted tasks. A property's agents must be set apart, so `make` is asked
  /// for another space for each choice of them.
  void consult(std::unique_ptr<Space> space, Maker make, Wanted wanted);

  const CheckOptions options;
  Protocol protocol;
  Ledger ledger;
  std::optional<Starts> starts;
  bool saw_every_step = false;
  CheckResult result;  // but for the properties, which are in the ledger until the end
};

}  // namespace popcheck
