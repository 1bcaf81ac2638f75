// The proof of Theorem 2 of Beauquier and Burman (OPODIS 2011, section 6), on a given protocol.
#pragma once

#include "check/check.hpp"

namespace popcheck {

struct ImpossibilityRequest {
  std::shared_ptr<const Program> program;
  Setup small;           // S1
  int large_agents = 0;  // of S2; 0 for one more than S1
  std::string critical = "critical";
  std::string token;  // empty for "tokens", if the model has it
  std::string property = "safety";
  bool quick = false;  // only the construction, without the figures beside it
};

struct Construction {
  enum class Outcome { Constructed, PremiseFails, Undecided };
  Outcome outcome = Outcome::Undecided;
  std::string obstacle;  // why it is undecided
  std::string property;
  CheckResult premise;  // that S1 self-stabilizes

  // The rest is set once it is constructed.

  /// The execution e of S1, from C.
  std::shared_ptr<const Evidence> small;
  /// In S2: a run from the clean start, a fair loop through C', and then e, lifted.
  std::shared_ptr<const Evidence> large;
  /// The steps of `large` before e begins. Step i of `small` is step lift_begin + i of `large`.
  std::size_t lift_begin = 0;
  int critical_agent = 0;  // x, in S2; the agents before it play the parts of those of S1
  /// The step of e, from 0, that creates a token, if the model counts tokens.
  std::optional<std::size_t> creation;

  /// Of S1's configurations, those without a token, and of these the ones from which one can be created.
  std::optional<Count> token_free, token_creating;
  /// The least cover time found, the same for all agents, at which S2 does not self-stabilize.
  std::optional<int> failing_cover;
  bool is_least = false;   // whether S2 was shown to self-stabilize at every lower one
  std::set<Cause> limits;  // those that were hit

  struct Lengths {
    std::size_t stem, loop, lifted;  // in meetings
  };
  Lengths lengths() const;
};

/// Throws InputError for a request that makes no sense.
Construction construct_impossibility(const ImpossibilityRequest& request, Budget& budget);

}  // namespace popcheck
