// What a model's text suggests that lemmas may be made of.
#pragma once

#include "engines/induction/speller.hpp"
#include "kernel/proof/solver.hpp"

namespace popcheck::proof {

/// All is text, so that it serves with any monitors, and means to the checker what it means here.
struct Survey {
  struct Atom {
    std::string text;
    int cost;  // of a value of a finite variable: 100
  };
  struct Counter {
    std::string name;
    bool rises, falls;
    bool is_timer;                   // it has many values, and not just as many as there are agents
    std::vector<std::string> marks;  // what it is compared with or set to, in terms of the population
  };

  /// Each is about the base station, x, or both x and y. Those about x are there for y too.
  std::vector<Atom> atoms;
  std::vector<Atom> atoms_of_counts;
  std::vector<Counter> counters;  // of the base station, x and y
  /// The totals that the property and `init` have, or else the model's other properties.
  std::vector<std::string> totals;
  bool totals_are_borrowed = false;
  /// Conditions on the base station that may become true again and again, with the variable that each is
  /// about.
  std::vector<std::pair<std::string, std::string>> events;
};

/// The theory has no monitors.
Survey survey_model(Theory& theory, Session& session);

}  // namespace popcheck::proof
