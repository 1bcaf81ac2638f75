// The values of terms, for many values of their variables.
#pragma once

#include <span>

#include "kernel/proof/term.hpp"

namespace popcheck::proof {

/// Only guesses rest on it, so arithmetic with no result gives 0, as does a variable that is no input.
class Tape {
 public:
  /// An input that is not set is passed over.
  Tape(const std::vector<Term>& inputs, const std::vector<Term>& outputs);

  void run(std::span<const Value> inputs);
  Value operator[](std::size_t output) const { return values_[outputs_[output]]; }
  std::size_t size() const { return outputs_.size(); }

 private:
  struct Instruction {
    Term::Kind kind;
    int to, a, b, c;
  };

  std::vector<Instruction> code_;
  std::vector<Value> values_;  // the inputs first
  std::vector<int> outputs_;
};

}  // namespace popcheck::proof
