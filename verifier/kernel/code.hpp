// Checked code, as trees over scalars. Defs and procs are inlined, constants are folded, and arrays and
// records are runs of slots. Nothing is recursive, so every local has a fixed slot in one frame.
#pragma once

#include <limits>
#include <vector>

#include "language/syntax/source.hpp"
#include "language/typed/operators.hpp"

namespace popcheck {

struct Node;

/// A name that runs over a type, or over a range whose ends are known only at run time.
struct Binding {
  int slot = 0;
  const Type* type = nullptr;
  const Node* low = nullptr;
  const Node* high = nullptr;
};

// Slots of the frame with a fixed use: the base station, and the agents of a rule or an action.
constexpr int kBaseSlot = 0;
constexpr int kFirstSlot = 1;
constexpr int kSecondSlot = 2;
constexpr int kFrame = -1;

// An agent's local state starts with two slots that no step writes. They make it describe its agent, so that
// agents with equal local states are interchangeable.
constexpr int kCoverSlot = 0;  // its cover time, or 0
constexpr int kIdSlot = 1;     // Model::id_of()
constexpr int kFirstVariableSlot = 2;
constexpr Value kBaseId = -1;
constexpr Value kForAdjacency = 1;  // the value of a node that reads an id only for that

struct Node {
  Op op = Op::Constant;
  int agent = kFrame;
  int offset = 0;
  Value value = 0;
  const Node* a = nullptr;
  const Node* b = nullptr;
  const Node* c = nullptr;
  const Type* type = nullptr;
  std::vector<const Node*> list;
  std::vector<Binding> bindings;
  Location at;
};

/// What some code depends on, beyond the variables of the agents that it is given.
struct Usage {
  bool variables = false;
  bool population = false;  // a quantifier over agents
  bool base = false;
  bool ids = false;
  bool adjacency = false;
  bool clock = false;  // now()
  bool silence = false;
  int lowest_slot = std::numeric_limits<int>::max();  // of the frame, but for the base station's
  const Node* cover_time = nullptr;                   // a read of some agent's cv

  void add(const Node* code);
};

}  // namespace popcheck
