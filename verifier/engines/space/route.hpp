// A plan for a trace, in terms of an engine's sets, and the search that follows it on concrete agents.
#pragma once

#include <optional>
#include <vector>

#include "engines/space/path.hpp"

namespace popcheck {

/// The steps with no fault of which the condition has that value.
StepTest step_is(bool wanted, Condition condition);
SharedSteps select_steps(const Space& space, const Set& from, StepTest test);
/// All that leave these nodes.
SharedSteps steps_from(const Space& space, const Bits& nodes, StepTest test = nullptr);

/// From a state of `entry`, move inside `within`; then take one of `cross`, if given.
struct Leg {
  Set entry;
  Set within;
  SharedSteps along;  // null for any step
  SharedSteps cross;
};

/// From the start to the first leg's entry, along the legs, and into the goal.
struct Route {
  std::vector<Leg> legs;
  std::optional<Set> goal;         // not needed if the last leg crosses
  std::optional<Acceptance> loop;  // if given, the goal is a component, and the trace ends with a loop in it
  bool part_will_do = false;       // whether to settle for the legs that a search gets through
};

/// To one of these steps, and through it.
Route route_through(Space& space, const SharedSteps& steps);

/// An execution that follows the route: from a fair loop if the space has kept only its core, and else from
/// an initial state. Where the space is not Over, there always is one, and each leg is as short as can be.
/// Where it is, this is a best-first search of at most `budget` states, which may fail.
std::optional<Trace> follow(Space& space, const Route& route, std::size_t budget);

/// Extends a path along a shortest way to `to`, inside `within`. Not for an Over space.
void walk(Space& space, Path& path, const Set& to, const Set& within);

/// In loop.cpp. Extends a path that ends in `component` with a loop in it, back to the same concrete state.
void add_loop(Space& space, Path& path, const Set& component, const Acceptance& accepted);

/// In runs.cpp: counting steps along runs.
struct Runs {
  std::optional<Value> figure;
  /// One for each counted step, and then one more that does not cross. A leg may lack
  /// the states that lie on no run with the figure.
  std::vector<Leg> legs;
  std::size_t most_legs = 0;  // if there would be more, it keeps none

  void add(Leg leg) {
    legs.push_back(std::move(leg));
    if (legs.size() > most_legs) legs.resize(most_legs = 0);
  }
};

constexpr std::size_t kAllLegs = ~std::size_t{0};

/// The most counted steps in a run of steps that start in `region`; no figure if there is no most.
Runs longest_run(Space& space, const Set& region, const SharedSteps& counted, std::size_t most_legs);

/// The fewest in a run that enters `region` and leaves it, if there is one. Its last leg crosses out.
Runs shortest_complete_run(Space& space, const Set& region, const SharedSteps& counted,
                           std::size_t most_legs);

}  // namespace popcheck
