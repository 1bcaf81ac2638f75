// What stopped the search, in the model's terms.
#pragma once

#include "engines/induction/lemmas.hpp"
#include "engines/induction/search.hpp"

namespace popcheck::proof {

/// Of the obstacles that attempts meet, it keeps that of the first to get furthest.
class Obstacle {
 public:
  /// How far an attempt has got. Below these, it is the number of the population whose samples stopped it.
  enum Stage { kAtInduction = 20, kAtEnding, kAtArgument };

  explicit Obstacle(bool reads_cover) : reads_cover_(reads_cover) {}

  void note(int stage, FunctionRef<std::string()> words);
  /// The inquiry's solver has a case of the conditions, which lemmas of up to `longest` literals do not rule
  /// out.
  void note_case(int stage, std::string_view what, Theory& theory, Inquiry& inquiry,
                 const std::vector<Term>& conditions, std::size_t longest);

  std::string describe(const Sizes& sizes) const;
  /// The solver's case: its agents, and its step if it has one.
  std::string describe(Theory& theory, Inquiry& inquiry) const;

  Searched result;

 private:
  bool reads_cover_;
  int furthest_ = -1;
};

}  // namespace popcheck::proof
