// What names mean: the top-level declarations, and the locals of the code being checked.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/builder.hpp"
#include "support/override.hpp"
#include "syntax/syntax.hpp"

namespace popcheck {

bool is_built_in_value(const std::string& name);

/// A declared variable of the base station or of the mobile agents.
struct Field {
  std::string name;
  const Type* type;
  int offset;
  bool fixed;
};

class Globals {
 public:
  /// Numbers the enum names in `model`, and rejects clashes.
  explicit Globals(Model& model);

  /// Params, consts and defs are all found as Def.
  const syntax::Declaration* find(syntax::Declaration::Kind kind, const std::string& name) const;
  std::vector<std::string> names(syntax::Declaration::Kind kind) const;
  std::optional<Value> enum_value(const std::string& name) const;
  std::optional<int> action_number(const std::string& name) const;

  std::vector<Field>& fields(bool of_base) { return of_base ? base_fields_ : mobile_fields_; }

 private:
  std::map<std::pair<syntax::Declaration::Kind, std::string>, const syntax::Declaration*> declarations_;
  std::map<std::string, Value> enum_values_;
  std::map<std::string, int> action_numbers_;
  std::vector<Field> base_fields_, mobile_fields_;
};

/// Where the code being checked stands. A def is checked anew in the context of each caller.
struct Context {
  enum class Kind {
    Constant,
    Initial,   // a variable's initial value
    Step,      // a rule or an action
    OnState,   // a condition on one configuration
    OnStep,    // a condition on a step
    InNext,    // inside next()
    Uncalled,  // a def or a proc on its own, where whatever some caller allows is allowed
  };
  Kind kind = Kind::Constant;
  bool may_write_base = false;
  bool is_guard = false;  // of an action, which is evaluated even where there is no step

  /// Properties and `init` see the real population; the rest sees the one that the model was designed for.
  bool sees_real_population() const {
    return kind == Kind::OnState || kind == Kind::OnStep || kind == Kind::InNext;
  }
};

struct Local {
  std::string name;
  Operand operand;
  bool made_in_next = false;
};

}  // namespace popcheck
