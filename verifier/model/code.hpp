// Checked code, as trees over scalars. Defs and procs are inlined, constants are folded, and arrays and
// records are runs of slots. Nothing is recursive, so every local has a fixed slot in one frame.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "model/type.hpp"
#include "syntax/source.hpp"

namespace popcheck {

// clang-format off
enum class Op : std::uint8_t {
  Constant,   // value
  Local,      // frame[offset]
  Variable,   // slot `offset` of the agent in frame[agent]
  Element,    // like either of those, b slots further on; a local if agent is kFrame
  Store,      // writes a to such a place; b may be null
  Check,      // a, which must lie in `type`
  Offset,     // the position of a in `type`, times value
  Not, And, Or, If,
  Equal, NotEqual, Less, LessEqual,
  Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Abs,
  Then,       // runs a, and yields b
  Sum,        // of a over bindings[0]; `count`, `all` and `some` are built on it. value is 1 if a is a condition
  Memo,       // a, computed once in a test; frame[offset] says in which, and the next slot has the value
  Now, Next, Meeting, Changed,
  Silent,     // whether no step can change the configuration; value is 1 for the one after the step
  Meets,      // whether the agent a takes part in a meeting
  Took,       // whether the step's action is `value`, which is -1 for a meeting, and its first agent a if that is given
  // A statement yields whether it has returned.
  Block, For, While, Assert, Return,
  Mark,       // tells whoever watches the plain evaluator that it has come to the outline's mark `value`
Call,       // runs a, and stops its `return`
  Choice,     // one of the Options in `list`, if any is open
  Option,     // b, for values of the bindings that satisfy a; a may be null
};
// clang-format on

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
constexpr int kIdSlot = 1;     // kBaseId; for a mobile agent its id if the model reads ids, and else 0
constexpr int kFirstVariableSlot = 2;
constexpr Value kBaseId = -1;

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

/// The result of an operator from Equal to Abs, or nothing if it has none in 64 bits.
std::optional<Value> apply(Op op, Value a, Value b);

/// What some code depends on or does, beyond the variables of the agents that it is given.
struct Usage {
  bool variables = false;
  bool population = false;  // a quantifier over agents
  bool base = false;
  bool ids = false;
  bool clock = false;  // now()
  bool silence = false;
  bool writes = false;
  int lowest_slot = std::numeric_limits<int>::max();  // of the frame, but for the base station's
  const Node* cover_time = nullptr;                   // a read of some agent's cv

  void add(const Node* code);
};

}  // namespace popcheck
