// Gives each name its meaning and each expression its type, in the syntax tree itself. It needs no
// population: `n`, the cover times and the params stay symbols.
#pragma once

#include <span>

#include "language/typed/program.hpp"

namespace popcheck {

using Declared = syntax::Declaration::Kind;

/// Where code stands, which decides what it may use.
enum class Where {
  Constant,
  Initial,   // a variable's initial value
  Step,      // a rule or an action
  OnState,   // a condition on one configuration
  OnStep,    // a condition on a step
  InNext,    // inside next()
  Anywhere,  // a def or a proc: each caller answers for what it uses
};

void resolve(Program& program, Findings& findings);

/// For text that is no part of a program, such as the value of an option. These throw InputError.
struct Given {
  const Program& program;
  Types& types;  // keeps those that the text needs
  std::vector<Warning>& warnings;

  /// Of any type if `wanted` is null. It may name these agents.
  syntax::Expression expression(const Source& source, Where where, const Type* wanted,
                                std::span<const syntax::Name> agents = {}) const;
  syntax::Declaration property(const Source& source) const;
};

/// The value of an integer expression in these names, if it has one. Throws InputError for a mistake.
std::optional<Value> integer_value(const Source& source, const std::map<std::string, Value>& names);

/// Throws ModelError if the declaration is among those that are being worked on.
void reject_recursion(const std::vector<const syntax::Declaration*>& open,
                      const syntax::Declaration& declared, const Location& use);

/// With defs and procs written out. It also bounds the depth of the code, and so the evaluator's stack.
void require_shallow(int depth, const Location& at);

}  // namespace popcheck
