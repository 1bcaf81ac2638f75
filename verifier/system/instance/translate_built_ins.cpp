// The built-in values and functions.
#include <bit>

#include "system/instance/alike.hpp"
#include "system/instance/translator.hpp"

namespace popcheck {

Operand Translator::built_in(const Expression& written) {
  using enum BuiltIn;
  const auto word = static_cast<BuiltIn>(written.name.symbol.value);
  const Location& at = written.name.at;
  switch (word) {
    case False:
    case True: return computed(types_.boolean, build_.constant(word == True ? 1 : 0, at));
    case Never: return computed(types_.stamp, build_.constant(0, at));
    case N:
    case Mobiles:
    case CvMin:
    case CvMax: return population(word, at);
    case Meeting:
    case Changed:
      return computed(types_.boolean, &build_.node(word == Meeting ? Op::Meeting : Op::Changed, at));
    case Min: return arithmetic(Op::Min, written);
    case Max: return arithmetic(Op::Max, written);
    case Abs: return arithmetic(Op::Abs, written);
    case Log2: return computed(types_.integer, log2(written));
    case Now: return computed(types_.stamp, &build_.node(Op::Now, written.at));
    case Next: return next(written);
    case Meets:
    case Took:
    case Initiates: return computed(types_.boolean, of_step(word, written));
    case Adjacent: return computed(types_.boolean, adjacent(written));
    case Enabled: return computed(types_.boolean, enabled(written));
    case Silent: break;
  }
  return computed(types_.boolean, build_.add({.op = Op::Silent, .value = where_ == Where::InNext, .at = at}));
}

Operand Translator::population(BuiltIn word, const Location& at) {
  const Setup& setup = model_.setup;
  const bool real = sees_real_population() || setup.design_for.empty();
  const std::vector<int>& cover = real ? setup.cover : setup.design_for;
  Value value =
      (real ? setup.agents : std::ssize(cover)) - (word == BuiltIn::Mobiles ? model_.first_mobile() : 0);
  if (word >= BuiltIn::CvMin && cover.empty()) throw NeedsCover(at);
  if (word >= BuiltIn::CvMin)
    value = word == BuiltIn::CvMin ? std::ranges::min(cover) : std::ranges::max(cover);
  return computed(types_.integer, build_.constant(value, at));
}

Operand Translator::arithmetic(Op op, const Expression& written) {
  const Type* type = written.type->kind == Type::Kind::Stamp ? types_.stamp : types_.integer;
  const Node* value = scalar(written.operands[0], type);
  if (op == Op::Abs) value = build_.operation(op, written.at, value, build_.constant(0, written.at));
  for (const Expression& other : std::span(written.operands).subspan(1))
    value = build_.operation(op, written.at, value, scalar(other, type));
  return computed(type, value);
}

const Node* Translator::of_step(BuiltIn word, const Expression& written) {
  const std::vector<Expression>& arguments = written.operands;
  const auto agent = [&](const Expression& one) {
    return one.name.symbol.kind == syntax::Symbol::Kind::Base ? build_.constant(0, one.at)
                                                              : scalar(one, types_.agent);
  };
  const auto node = [&](Op op, const Node* a, const Node* b = nullptr) {
    return build_.operation(op, written.at, a, b);
  };
  if (word == BuiltIn::Meets) {
    const Node* meets = node(Op::Meets, agent(arguments[0]));
    if (arguments.size() == 1) return meets;
    meets = node(Op::And, meets, node(Op::Meets, agent(arguments[1])));
    return node(Op::And, meets, node(Op::NotEqual, agent(arguments[0]), agent(arguments[1])));
  }
  const Node* taker = word == BuiltIn::Initiates || arguments.size() == 2 ? agent(arguments.back()) : nullptr;
  const Declaration* action = arguments[0].name.symbol.declaration;
  const Value number = word == BuiltIn::Initiates
                           ? -1
                           : std::ranges::count(model_.program->declarations.data(), action, Declared::Action,
                                                &Declaration::kind);
  return build_.add({.op = Op::Took, .value = number, .a = taker, .at = written.at});
}

Operand Translator::next(const Expression& written) {
  const Override context(where_, Where::InNext);
  Operand inner = expression(written.operands[0]);
  if (inner.type->is_scalar())
    return computed(inner.type, build_.operation(Op::Next, written.at, build_.read(inner, written.at)));
  inner = build_.copy(inner, inner.type, written.at);
  inner.setup = build_.operation(Op::Next, written.at, inner.setup);
  return inner;
}

// The guard, written out as the action would see it.
const Node* Translator::enabled(const Expression& written) {
  const Declaration& action = *written.operands[0].name.symbol.declaration;
  const Override scope(locals_, locals_);
  const Node* setup = nullptr;
  if (action.binders[0].name.text != "base") {
    Operand self = build_.copy(computed(types_.agent, scalar(written.operands[1], types_.agent)),
                               types_.agent, written.at);
    setup = std::exchange(self.setup, nullptr);
    declare(action.binders[0].name, self);
  }
  const Node* value = build_.constant(1, written.at);
  inside(action, written.at, [&] {
    const Override context(where_, Where::Step);
    const std::vector<Binding> bindings = bind(std::span(action.binders).subspan(1));
    if (!action.operands.empty()) value = condition(action.operands[0]);
    if (action.weight) weight(*action.weight, value);
    value = within_budget(action, quantify("some", bindings, value, written.at));
  });
  return build_.then(setup, value);
}

// On a graph it goes by the ids, so that it is a matter of the agents' local states as all else is. Twins may
// share an id, so an id is adjacent to itself if its twins can meet.
const Node* Translator::adjacent(const Expression& written) {
  const Location& at = written.at;
  const auto constant = [&](Value value) { return build_.constant(value, at); };
  const auto is_base = [](const Expression& one) {
    return one.name.symbol.kind == syntax::Symbol::Kind::Base;
  };
  const auto agent = [&](const Expression& one) {
    return is_base(one) ? constant(0) : scalar(one, types_.agent);
  };
  const Node* differ =
      build_.operation(Op::NotEqual, at, agent(written.operands[0]), agent(written.operands[1]));
  if (!model_.edges) return differ;
  const auto number = [&](const Expression& one) {
    if (is_base(one)) return constant(0);
    const Operand id = variable(expression(one), {.text = "id", .at = at});
    const Node* read = build_.add(
        {.op = Op::Variable, .agent = id.place.agent, .offset = kIdSlot, .value = kForAdjacency, .at = at});
    return build_.operation(Op::Add, at, build_.then(id.setup, read), constant(model_.first_mobile()));
  };
  const std::array ends{number(written.operands[0]), number(written.operands[1])};
  std::set<Value> both_ways;
  for (const auto& [a, b] : *model_.edges)
    both_ways.insert({Value{a} * model_.agents() + b, Value{b} * model_.agents() + a});
  const std::vector<int> twins = twins_in_graph(model_);
  for (const auto& [a, b] : *model_.edges) {
    if (twins[a] == twins[b])
      both_ways.insert({Value{a} * model_.agents() + a, Value{b} * model_.agents() + b});
  }
  const std::vector keys(both_ways.begin(), both_ways.end());
  const Node* sum = build_.operation(
      Op::Add, at, build_.operation(Op::Multiply, at, ends[0], constant(model_.agents())), ends[1]);
  Operand kept = build_.copy(computed(types_.integer, sum), types_.integer, at);
  const Node* setup = std::exchange(kept.setup, nullptr);
  const Node* key = build_.read(kept, at);
  const auto search = [&](const auto& self, std::span<const Value> part) -> const Node* {
    const std::size_t half = part.size() / 2;
    const Node* test = build_.operation(half == 0 ? Op::Equal : Op::Less, at, key, constant(part[half]));
    return half == 0 ? test
                     : build_.operation(Op::If, at, test, self(self, part.first(half)),
                                        self(self, part.subspan(half)));
  };
  return build_.operation(Op::And, at, differ, build_.then(setup, search(search, keys)));
}

// The powers of two that lie below it.
const Node* Translator::log2(const Expression& written) {
  const Location& at = written.at;
  const Type* positive = types_.add({.low = 1, .high = std::numeric_limits<Value>::max()});
  const Node* number = scalar(written.operands[0], positive);
  if (number->op == Op::Constant)
    return build_.constant(std::bit_width(static_cast<std::uint64_t>(number->value - 1)), at);
  Operand kept = build_.copy(computed(types_.integer, number), types_.integer, at);
  const Node* setup = std::exchange(kept.setup, nullptr);
  const Type* exponents = types_.add({.low = 0, .high = 62});
  const Binding binding{build_.allocate(exponents, at), exponents};
  const Node* power = build_.operation(Op::Power, at, build_.constant(2, at),
                                       build_.read(build_.local(exponents, binding.slot), at));
  const Node* is_below = build_.operation(Op::Less, at, power, build_.read(kept, at));
  return build_.then(setup, quantify("count", {binding}, is_below, at));
}

}  // namespace popcheck
