// Built-ins that are not reserved: a model's own declaration of the name comes first.
#include <fmt/format.h>

#include "model/checker.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

using Declared = syntax::Declaration::Kind;
using Where = Context::Kind;
using syntax::Expression;

}  // namespace

Operand Checker::silent(const syntax::Name& name) {
  if (!context_.sees_real_population() && context_.kind != Where::Uncalled)
    throw ModelError(name.at,
                     "'silent' is about all steps of all agents, so it belongs in a property or an 'init'");
  Node& node = build_.node(Op::Silent, name.at);
  node.value = context_.kind == Where::InNext ? 1 : 0;
  return computed(build_.boolean(), &node);
}

std::optional<Operand> Checker::later_function(const Expression& written) {
  const syntax::Name& name = written.name;
  if (name.text == "enabled") return enabled(written);
  if (name.text == "log2") return log2(written);
  if (name.text != "initiates") return std::nullopt;
  require_step(name);
  require_arguments(name, written.operands.size(), 1, 1);
  if (!model_.has_ordered_pairs)
    throw ModelError(name.at, "a meeting has an initiator only after 'pairs ordered'");
  const Node* agent = scalar(written.operands[0], build_.agent());
  Node& node = build_.node(Op::Took, written.at);
  node.value = -1;
  node.a = agent;
  return computed(build_.boolean(), &node);
}

// The guard, written out as the action would see it.
Operand Checker::enabled(const Expression& written) {
  const std::vector<Expression>& arguments = written.operands;
  require_arguments(written.name, arguments.size(), 2, 2);
  if (context_.kind == Where::Constant || context_.kind == Where::Initial)
    throw ModelError(written.at, "a constant or an initial value cannot ask what is enabled");
  const std::string wanted(arguments[0].at.text());
  const syntax::Declaration* action = globals_.find(Declared::Action, wanted);
  if (action == nullptr || action->binders.empty()) {
    throw ModelError(arguments[0].at, fmt::format("unknown action '{}'{}", wanted,
                                                  did_you_mean(wanted, globals_.names(Declared::Action))));
  }
  const bool of_base = action->binders[0].name.text == "base";
  if (of_base != is_base(arguments[1])) {
    throw ModelError(arguments[1].at, fmt::format("'{}' is an action of {}", wanted,
                                                  of_base ? "the base station" : "a mobile agent"));
  }
  std::vector<Local> locals;
  const Node* setup = nullptr;
  if (!of_base) {
    Operand self = build_.copy(computed(build_.agent(), scalar(arguments[1], build_.agent())), build_.agent(),
                               written.at);
    setup = std::exchange(self.setup, nullptr);
    locals.push_back({action->binders[0].name.text, self});
  }
  const Node* value = build_.constant(1, written.at);
  inside(*action, written.at, locals, [&] {
    const Override context(context_, Context{Where::Step});
    const std::vector<Binding> bindings = bind({action->binders.begin() + 1, action->binders.end()}, true);
    value = quantify("some", bindings, action->operands.empty() ? value : condition(action->operands[0]),
                     written.at);
  });
  return computed(build_.boolean(), build_.then(setup, value));
}

// The powers of two that lie below it.
Operand Checker::log2(const Expression& written) {
  const Location& at = written.at;
  require_arguments(written.name, written.operands.size(), 1, 1);
  const Type* positive = build_.type({.low = 1, .high = std::numeric_limits<Value>::max()});
  const Node* number = scalar(written.operands[0], positive);
  if (number->op == Op::Constant)
    return computed(build_.integer(),
                    build_.constant(std::bit_width(static_cast<std::uint64_t>(number->value - 1)), at));
  Operand kept = build_.copy(computed(build_.integer(), number), build_.integer(), at);
  const Node* setup = std::exchange(kept.setup, nullptr);
  const Type* exponents = build_.type({.low = 0, .high = 62});
  const Binding binding{build_.allocate(exponents, at), exponents};
  const Node* power = build_.operation(Op::Power, at, build_.constant(2, at),
                                       build_.read(build_.local(exponents, binding.slot), at));
  const Node* is_below = build_.operation(Op::Less, at, power, build_.read(kept, at));
  return computed(build_.integer(), build_.then(setup, quantify("count", {binding}, is_below, at)));
}

// A count of the elements, each of which leaves its mark in a local.
const Node* Checker::extreme(Op op, const std::vector<Binding>& bindings, const Node* body,
                             const Location& at) {
  using Limits = std::numeric_limits<Value>;
  const Operand best = build_.local(build_.integer(), build_.allocate(build_.integer(), at));
  const auto set = [&](const Node* value) {
    return build_.assign(best, computed(build_.integer(), value), at);
  };
  const Node* mark =
      build_.then(set(build_.operation(op, at, body, build_.read(best, at))), build_.constant(1, at));
  Node& some = build_.node(Op::Assert, at);
  some.value = 1;
  some.a = quantify("some", bindings, mark, at);
  return build_.then(
      build_.block({set(build_.constant(op == Op::Min ? Limits::max() : Limits::min(), at)), &some}, at),
      build_.read(best, at));
}

}  // namespace popcheck
