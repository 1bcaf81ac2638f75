// Why the conditions of a property are as a trace claims.
#pragma once

#include "analyses/explain/reasons.hpp"
#include "kernel/replay.hpp"

namespace popcheck {

/// One condition of the property, at one moment.
struct Blame {
  Location condition;
  std::size_t taken;  // steps; a condition on steps is of the last of them
  bool value;
  Reasons reasons;
  std::shared_ptr<const Model> owner;  // of the places
  bool is_sample = false;              // of the many moments of a loop at which it has that value
};

/// The same model, with an outline. Null if it is too large for one.
std::shared_ptr<const Model> with_outline(const Model& model);

/// For a condition of the trace's property, after so many steps. `outlined` is its model with an outline.
/// Nothing if explaining takes too long.
std::optional<Blame> blame(const std::shared_ptr<const Model>& outlined, const Trace& trace,
                           std::size_t taken, Location Property::*condition);

/// What a reader of the trace would ask about, in the order of time.
std::vector<Blame> blame(const Evidence& evidence);

}  // namespace popcheck
