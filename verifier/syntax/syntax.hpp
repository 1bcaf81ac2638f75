// A model as it was written. Names and types mean nothing yet.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "syntax/source.hpp"

namespace popcheck {

enum class Form {
  Always,
  EveryStep,
  Reachable,
  LeadsTo,
  EventuallyAlways,
  AlwaysEventually,
  AtMost,
  Bounded,
  AtLeast,
  Until,
  NoErrors  // built in
};

/// How a rule treats the two ways of assigning a pair of mobile agents to its arguments.
enum class Roles { Unordered, BothWays, Ordered };

namespace syntax {

struct Name {
  std::string text;
  Location at;
};

struct Expression;

struct Type {
  enum class Kind { Agent, Named, Range, Enum, Array, Record };
  Kind kind = Kind::Agent;  // what a name without a type is
  Location at;
  std::vector<Name> names;         // Named: the name. Enum: the members. Record: the fields
  std::vector<Expression> bounds;  // Range
  std::vector<Type> parts;         // Array: index and element. Record: one for each field
};

struct Binder {
  Name name;
  Type type;
};

struct Expression {
  enum class Kind { Number, Name, Field, Index, Call, Operator, If, In, Quantifier, Record };
  Kind kind = Kind::Number;
  Location at;
  Name name;  // the name, field, function, operator or quantifier
  bool bracketed = false;
  std::int64_t number = 0;
  std::vector<Expression> operands;
  std::vector<Binder> binders;  // Quantifier: its variables. Record: the names of the fields
};

struct Statement {
  enum class Kind { Block, Assign, Let, If, For, While, Choose, Either, Return, Assert, Call };
  Kind kind = Kind::Block;
  Location at;
  Name name;  // the assignment operator, the local or the proc
  std::vector<Binder> binders;
  std::vector<Expression> operands;
  std::vector<Statement> body;
};

struct Variable {
  enum class Start { Value, Any, AnyOf };
  Binder binder;
  bool fixed = false;
  Start start = Start::Value;
  std::vector<Expression> values;
};

/// p, q -> r, s for binders where condition.
struct Transition {
  std::vector<Expression> states;
  std::vector<Binder> binders;
  std::optional<Expression> condition;
};

struct Declaration {
  enum class Kind {
    Import,
    Param,
    Const,
    Type,
    Def,
    Proc,
    Base,
    Agent,
    Init,
    Rule,
    Transitions,
    Action,
    Property,
    Allow,
    Graph,
    Pairs
  };
  Kind kind = Kind::Import;
  Location at;
  Name name;  // Import: the path. Transitions: the variable
  bool replaces = false;
  bool fair = false;
  Roles roles = Roles::Unordered;
  Form form = Form::Always;
  std::vector<Binder> binders;  // Allow: what may be idle
  std::optional<Type> type;
  std::vector<Expression> operands;  // the value, the guard, or a property's parts in the order of the text
  Statement body;
  std::vector<Variable> variables;
  std::vector<Transition> transitions;
};

struct File {
  std::vector<Declaration> declarations;
  std::vector<Name> enum_names;  // from every enum type, wherever it stands
  bool names_id = false;
};

}  // namespace syntax
}  // namespace popcheck
