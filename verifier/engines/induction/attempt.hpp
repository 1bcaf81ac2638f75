// Tries to complete one outline, with one choice of what to count.
#pragma once

#include "engines/induction/limit.hpp"
#include "engines/induction/obstacle.hpp"
#include "engines/induction/small_systems.hpp"

namespace popcheck::proof {

/// What the attempts at one theorem share. An argument that takes no lemmas and no monitors serves them all.
struct Ground {
  Theory& plain;
  Session& session;
  Obstacle& obstacle;
  const Survey& survey;
  SmallSystems& systems;
  double sampler_work;  // that is left

  Vocabulary words{plain, survey, {}};
  std::optional<Inquiry> any_step;
  std::optional<Limit> any_end;  // of any fair execution at all
  std::map<std::string, std::optional<std::vector<Deduction>>> recurring;
  std::map<std::string, int> failures;  // of arguments with lemmas, by their events
};

struct Attempted {
  std::optional<Certificate> certificate;
  /// It failed where views are whole configurations, so counting more would not help.
  bool is_hopeless = false;
};

Attempted attempt(Ground& ground, Certificate outline, const Counting& counting);

}  // namespace popcheck::proof
