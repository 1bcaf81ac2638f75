// The conditions that a rule or an action tests in one step, with their values.
#pragma once

#include "analyses/explain/reasons.hpp"
#include "kernel/semantics.hpp"

namespace popcheck {

struct Why {
  struct Test {
    Location at;
    std::vector<Reason> conjuncts;
  };

  Snapshot before;                // what it sees: in a meeting, the earlier rules have had their turn
  std::size_t way = 0, ways = 1;  // which of their outcomes that is, and how many they have
  std::vector<Test> tests;        // in order, each once
  std::size_t more_tests = 0;
  std::vector<Location> rows;   // of a table, that match
  std::vector<Snapshot> after;  // each outcome, with its stamps not yet renumbered
  std::optional<Fault> fault;
};

/// The models have outlines. `x` is the rule's first mobile agent. One for each outcome of the earlier rules.
std::vector<Why> why_rule(const Model& model, const Snapshot& now, const Step& meeting, std::size_t rule,
                          int x);
/// With every choice of arguments, unless one is given.
Why why_action(const Model& model, const Snapshot& now, const Step& action,
               const std::vector<Value>* arguments);

}  // namespace popcheck
