// How a model's code goes with its text. Only a model made for explaining or for coverage has one.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "kernel/code.hpp"

namespace popcheck {

/// An expression as it was written, with its code. A def has phrases of its own for each call.
struct Phrase {
  enum class Kind {
    Plain,  // a number, or an operator that evaluates all its parts
    Name,   // of a constant or a local
    Whole,  // its parts mean nothing on their own, as in a read of a variable
    Not,
    And,
    Or,
    Implies,
    If,
    Quantifier,  // its body is its last part
    Def          // likewise
  };
  struct Named {
    std::string name;
    const Type* type;
    const Node* value;
  };

  Kind kind = Kind::Plain;
  std::string word;  // the quantifier or the def
  Location at;
  const Type* type = nullptr;
  const Node* code = nullptr;  // null for an array or a record
  std::vector<const Phrase*> parts;
  std::vector<Binding> bindings;  // of a quantifier
  std::vector<Named> names;       // those that it binds, or a def's scalar arguments
  const Node* setup = nullptr;    // passes those arguments
};

/// Where a step can go one way or another, or a body that it may never run.
struct Branch {
  Location at;
  std::string what;
  bool is_off = false;  // the constants rule it out

  using Key = std::pair<Location, std::string>;
  Key key() const { return {at, what}; }
};

using Marks = std::set<Value>;  // places in Outline::marks

struct Outline {
  /// What an Op::Mark stands for: a condition that is about to be tested, or a branch that is taken.
  struct Mark {
    const Phrase* condition = nullptr;
    Branch branch;
  };

  std::deque<Phrase> phrases;
  std::map<Location, const Phrase*> roots;  // the first phrase at each place that is part of no other
  std::vector<Mark> marks;
};

}  // namespace popcheck
