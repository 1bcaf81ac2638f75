// How long a property can stay false after an arbitrary start.
#pragma once

#include "analysis/forms.hpp"

namespace popcheck {

struct Stabilization {
  Finding counted;             // meetings while no fair action is enabled
  std::optional<Value> total;  // all meetings
};

/// For a space that starts from every configuration.
Stabilization stabilization_time(Space& space, const std::vector<const Property*>& properties);

/// Whether stabilization time is about this property.
inline bool stabilizes(const Property& property) {
  return property.is_invariant() || property.form == Form::EventuallyAlways;
}

}  // namespace popcheck
