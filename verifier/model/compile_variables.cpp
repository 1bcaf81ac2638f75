// The variables of each role, and their initial values.
#include <fmt/format.h>

#include "model/compiler.hpp"

namespace popcheck {
namespace {

using syntax::Declaration;
using Declared = Declaration::Kind;
using Where = Context::Kind;

constexpr int kMaxSlots = 4096;

}  // namespace

std::vector<const syntax::Variable*> Compiler::variables(bool of_base) const {
  std::vector<const syntax::Variable*> found;
  for (const Declaration& declared : declarations()) {
    if (declared.kind != (of_base ? Declared::Base : Declared::Agent)) continue;
    for (const syntax::Variable& variable : declared.variables) found.push_back(&variable);
  }
  return found;
}

void Compiler::add_slots(Role& role, const std::string& name, const Type* type,
                         const syntax::Variable& variable) {
  const Location& at = variable.binder.type.at;
  if (type->kind == Type::Kind::Array) {
    const Type& indices = *type->parts[0];
    for (std::uint64_t i = 0; i < indices.size(); ++i) {
      add_slots(role, fmt::format("{}[{}]", name, model_.show(indices.at(i), indices)), type->parts[1],
                variable);
    }
  } else if (type->kind == Type::Kind::Record) {
    for (std::size_t i = 0; i < type->parts.size(); ++i) {
      add_slots(role, name + "." + type->fields[i], type->parts[i], variable);
    }
  } else {
    if (!type->bounded) throw ModelError(at, "a variable needs a finite type, such as 0..10, and not int");
    if (type->size() == 0) throw ModelError(at, fmt::format("the range {} is empty", model_.show(*type)));
    if (role.width() > kMaxSlots)
      throw ModelError(at, fmt::format("an agent can hold at most {} values", kMaxSlots));
    if (type->kind == Type::Kind::Stamp) {
      if (variable.fixed) throw ModelError(at, "a stamp cannot be fixed, since stamps are renumbered");
      model_.stamps += &role == &model_.base ? 1 : model_.agents() - model_.first_mobile();
    }
    role.slots.push_back({name, type, variable.fixed});
  }
}

void Compiler::lay_out(bool of_base) {
  Role& role = of_base ? model_.base : model_.mobile;
  role.slots = {{"cv", build_.integer(), true}, {"id", build_.integer(), true}};
  std::map<std::string, Location> seen;
  for (const syntax::Variable* variable : variables(of_base)) {
    const syntax::Name& name = variable->binder.name;
    if (name.text == "cv" || name.text == "id") {
      throw ModelError(name.at, fmt::format("'{}' is built in; choose another name", name.text));
    }
    if (const auto [first, is_new] = seen.emplace(name.text, name.at); !is_new) {
      throw ModelError(name.at, fmt::format("'{}' is already declared", name.text), first->second,
                       "the first declaration is here");
    }
    check_.enter({Where::Constant});
    const Type* type = check_.type(variable->binder.type);
    globals_.fields(of_base).push_back({name.text, type, role.width(), variable->fixed});
    add_slots(role, name.text, type, *variable);
  }
}

// Code that gives `target` any value of its type.
const Node* Compiler::any_value(const Operand& target, const Location& at) {
  Node& option = build_.node(Op::Option, at);
  option.bindings = {{build_.allocate(target.type, at), target.type}};
  option.b = build_.assign(target, build_.local(target.type, option.bindings[0].slot), at);
  Node& choice = build_.node(Op::Choice, at);
  choice.list = {&option};
  return &choice;
}

void Compiler::initial_values(bool of_base) {
  Role& role = of_base ? model_.base : model_.mobile;
  const Operand self = check_.agent_in(of_base ? kBaseSlot : kFirstSlot);
  std::vector<const Node*> code;
  check_.enter({Where::Initial, true});
  const auto make_readable = [&](const syntax::Name& name) {
    check_.declare(name, check_.variable(self, name));
  };
  make_readable({"cv", {}});
  if (!of_base) make_readable({"id", {}});
  for (const syntax::Variable* variable : variables(of_base)) {
    const syntax::Name& name = variable->binder.name;
    Operand target = check_.variable(self, name);
    if (variable->start == syntax::Variable::Start::Any) {
      for (int left = target.type->width; left > 0; --left, ++target.place.offset) {
        target.type = role.slots[target.place.offset].type;
        role.initial_states *= static_cast<double>(target.type->size());
        code.push_back(any_value(target, name.at));
      }
    } else {
      if (variable->values.empty()) throw ModelError(name.at, "'any of' needs at least one value");
      Node& choice = build_.node(Op::Choice, name.at);
      for (const syntax::Expression& value : variable->values) {
        const Node* store = build_.assign(target, check_.expression(value), value.at);
        choice.list.push_back(build_.operation(Op::Option, value.at, nullptr, store));
      }
      role.initial_states *= static_cast<double>(variable->values.size());
      code.push_back(&choice);
    }
    make_readable(name);
  }
  role.initialize = build_.block(code, {});
}

}  // namespace popcheck
