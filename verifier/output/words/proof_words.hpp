// A proof, for people.
#pragma once

#include "kernel/proof/checker.hpp"

namespace popcheck {

/// A sentence or two, and the formulas that it speaks of.
struct Passage {
  std::string text;
  std::vector<std::string> formulas;
};

std::vector<Passage> describe_proof(const proof::Proof& proved);

}  // namespace popcheck
