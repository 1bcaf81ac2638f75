// Operators, conditionals, quantifiers and record values.
#include <fmt/format.h>

#include "model/checker.hpp"

namespace popcheck {
namespace {

using syntax::Expression;
using Kind = Type::Kind;

// With defs and procs written out. It also bounds the depth of the code, and so the evaluator's stack.
constexpr int kMaxDepth = 400;

}  // namespace

Override<int> Checker::deeper(const Location& at) {
  if (depth_ >= kMaxDepth) {
    throw ModelError(
        at, fmt::format("with its defs and procs written out, this is nested more than {} deep", kMaxDepth));
  }
  return {depth_, depth_ + 1};
}

const Node* Checker::scalar(const Expression& written, const Type* wanted) {
  return build_.convert(expression(written), wanted, written.at);
}

Operand Checker::expression(const Expression& written) {
  const Override depth = deeper(written.at);
  return model_.outline ? outlined(written) : of_kind(written);
}

Operand Checker::of_kind(const Expression& written) {
  switch (written.kind) {
    case Expression::Kind::Number:
      return computed(build_.integer(), build_.constant(written.number, written.at));
    case Expression::Kind::Name: return name(written);
    case Expression::Kind::Field: return member(written);
    case Expression::Kind::Call: return call(written);
    case Expression::Kind::Operator: return operation(written);
    case Expression::Kind::If: return conditional(written);
    case Expression::Kind::In: return membership(written);
    case Expression::Kind::Record: return record(written);
    case Expression::Kind::Index: {
      const Operand array = expression(written.operands[0]);
      if (array.type->kind != Kind::Array) {
        throw ModelError(written.operands[0].at,
                         fmt::format("expected an array, but this is {}", model_.show(*array.type)));
      }
      return build_.element(array, expression(written.operands[1]), written.operands[1].at);
    }
    case Expression::Kind::Quantifier: break;
  }
  const std::string& word = written.name.text;
  const Override scope(locals_, locals_);
  const int own_slots = model_.frame_size;
  const std::vector<Binding> bindings = bind(written.binders, true);
  if (phrase_ != nullptr) {
    phrase_->bindings = bindings;
    note_names(std::span(locals_).last(bindings.size()));
  }
  const bool over_agents = std::ranges::count(bindings, build_.agent(), &Binding::type) > 0;
  if (over_agents && (context_.kind == Context::Kind::Constant || context_.kind == Context::Kind::Initial)) {
    throw ModelError(written.at, "a constant or an initial value cannot depend on other agents");
  }
  const bool is_extreme = word == "min" || word == "max";
  const Node* body =
      scalar(written.operands[0], word == "sum" || is_extreme ? build_.integer() : build_.boolean());
  const Node* value = is_extreme ? extreme(word == "min" ? Op::Min : Op::Max, bindings, body, written.at)
                                 : quantify(word, bindings, body, written.at);
  Usage usage;
  usage.add(value);
  // In a condition nothing changes, so one that reads no outer name need not be repeated for each of their
  // values.
  if (context_.sees_real_population() && usage.lowest_slot >= own_slots) value = build_.memo(value);
  return computed(word == "all" || word == "some" ? build_.boolean() : build_.integer(), value);
}

// Every element is evaluated, so that a fault does not depend on the order of the agents.
const Node* Checker::quantify(std::string_view word, const std::vector<Binding>& bindings, const Node* body,
                              const Location& at) {
  if (bindings.empty()) return body;
  if (word == "all") body = body->op == Op::Not ? body->a : build_.operation(Op::Not, at, body);
  for (auto binding = bindings.rbegin(); binding != bindings.rend(); ++binding) {
    Node& sum = build_.node(Op::Sum, at);
    sum.bindings = {*binding};
    sum.value = word != "sum" && binding == bindings.rbegin() ? 1 : 0;
    sum.a = std::exchange(body, &sum);
  }
  if (word == "count" || word == "sum") return body;
  return build_.operation(word == "all" ? Op::Equal : Op::NotEqual, at, body, build_.constant(0, at));
}

Operand Checker::operation(const Expression& written) {
  static const std::map<std::string, Op> kArithmetic = {{"+", Op::Add},       {"-", Op::Subtract},
                                                        {"*", Op::Multiply},  {"/", Op::Divide},
                                                        {"%", Op::Remainder}, {"^", Op::Power}};
  const std::string& symbol = written.name.text;
  const std::vector<Expression>& operands = written.operands;
  if (const auto found = kArithmetic.find(symbol); found != kArithmetic.end()) {
    const Node* left =
        operands.size() == 1 ? build_.constant(0, written.at) : scalar(operands[0], build_.integer());
    return computed(build_.integer(), build_.operation(found->second, written.at, left,
                                                       scalar(operands.back(), build_.integer())));
  }
  if (symbol == "iff") {
    const Node* left = condition(operands[0]);
    return computed(build_.boolean(), build_.operation(Op::Equal, written.at, left, condition(operands[1])));
  }
  if (symbol != "not" && symbol != "and" && symbol != "or" && symbol != "implies") return comparison(written);
  const Node* value = condition(operands[0]);
  if (symbol == "not" || symbol == "implies") value = build_.operation(Op::Not, written.at, value);
  if (symbol != "not")
    value = build_.operation(symbol == "and" ? Op::And : Op::Or, written.at, value, condition(operands[1]));
  return computed(build_.boolean(), value);
}

Operand Checker::comparison(const Expression& written) {
  const std::string& symbol = written.name.text;
  const Operand left = expression(written.operands[0]);
  const Operand right = expression(written.operands[1]);
  if (symbol == "==" || symbol == "!=") {
    warn_if_never_equal(left, right, written.at);
    const Node* same = build_.equal(left, right, written.at);
    if (symbol == "==") return computed(build_.boolean(), same);
    return computed(build_.boolean(), same->op == Op::Equal
                                          ? build_.operation(Op::NotEqual, written.at, same->a, same->b)
                                          : build_.operation(Op::Not, written.at, same));
  }
  if (left.type->kind != Kind::Int && left.type->kind != Kind::Stamp) {
    throw ModelError(
        written.operands[0].at,
        fmt::format("only integers and stamps have an order, but this is {}", model_.show(*left.type)));
  }
  const Node* low = build_.read(left, written.at);
  const Node* high = build_.convert(right, build_.widened(left.type), written.operands[1].at);
  if (symbol[0] == '>') std::swap(low, high);
  return computed(build_.boolean(),
                  build_.operation(symbol.size() == 1 ? Op::Less : Op::LessEqual, written.at, low, high));
}

void Checker::warn_if_never_equal(const Operand& a, const Operand& b, const Location& at) {
  const auto is_enum = [](const Operand& side) {
    return side.type->kind == Kind::Enum && side.type->bounded;
  };
  // Two constants are compared on purpose, to choose between readings of a model.
  if (!is_enum(a) || !is_enum(b) || (a.value != nullptr && b.value != nullptr)) return;
  if (std::ranges::any_of(a.type->members, [&](Value member) { return b.type->contains(member); })) return;
  model_.warnings.push_back(
      {at, fmt::format("{} and {} have no value in common", model_.show(*a.type), model_.show(*b.type))});
}

Operand Checker::membership(const Expression& written) {
  Operand item = expression(written.operands[0]);
  const bool is_plain = item.value != nullptr ? item.value->op == Op::Constant
                                              : item.setup == nullptr && item.place.shift == nullptr;
  if (!is_plain) item = build_.copy(item, item.type, written.at);
  const Node* setup = std::exchange(item.setup, nullptr);
  if (written.name.text == "..") {
    const Node* value = build_.convert(item, build_.integer(), written.operands[0].at);
    const Node* above =
        build_.operation(Op::LessEqual, written.at, scalar(written.operands[1], build_.integer()), value);
    const Node* below =
        build_.operation(Op::LessEqual, written.at, value, scalar(written.operands[2], build_.integer()));
    return computed(build_.boolean(),
                    build_.then(setup, build_.operation(Op::And, written.at, above, below)));
  }
  std::vector<const Node*> tests;
  for (std::size_t i = 1; i < written.operands.size(); ++i) {
    const Operand member = expression(written.operands[i]);
    warn_if_never_equal(item, member, written.operands[i].at);
    tests.push_back(build_.equal(item, member, written.operands[i].at));
  }
  if (tests.empty()) tests.push_back(build_.constant(0, written.at));
  // Joined in rounds, so that a long set does not nest deeply.
  for (std::size_t gap = 1; gap < tests.size(); gap *= 2) {
    for (std::size_t i = 0; i + gap < tests.size(); i += 2 * gap) {
      tests[i] = build_.operation(Op::Or, written.at, tests[i], tests[i + gap]);
    }
  }
  return computed(build_.boolean(), build_.then(setup, tests[0]));
}

Operand Checker::conditional(const Expression& written) {
  const Location& at = written.at;
  const Node* test = condition(written.operands[0]);
  const Operand yes = expression(written.operands[1]);
  const Operand no = expression(written.operands[2]);
  const Type* both = build_.common(yes.type, no.type);
  if (both == nullptr) build_.mismatch(yes.type, no.type, written.operands[2].at);
  // One in a def is no branch of a step, since properties use defs too.
  const bool is_of_step = context_.kind == Context::Kind::Step && !context_.is_guard &&
                          test->op != Op::Constant &&
                          (open_.empty() || open_.back()->kind == syntax::Declaration::Kind::Proc);
  const auto side = [&](int which, const Node* code) {
    return is_of_step ? branch({written.operands[which].at,
                                which == 1 ? "the value after 'then'" : "the value after 'else'"},
                               code, both->is_scalar())
                      : code;
  };
  if (both->is_scalar())
    return computed(both, build_.operation(Op::If, at, test, side(1, build_.read(yes, at)),
                                           side(2, build_.read(no, at))));
  Operand result = build_.local(both, build_.allocate(both, at));
  result.setup = build_.operation(Op::If, at, test, side(1, build_.assign(result, yes, at)),
                                  side(2, build_.assign(result, no, at)));
  return result;
}

Operand Checker::record(const Expression& written) {
  Type made;
  made.kind = Kind::Record;
  std::vector<Operand> values;
  for (std::size_t i = 0; i < written.operands.size(); ++i) {
    const syntax::Name& field = written.binders[i].name;
    if (std::ranges::count(made.fields, field.text) > 0) {
      throw ModelError(field.at, fmt::format("'{}' is here twice", field.text));
    }
    made.fields.push_back(field.text);
    made.parts.push_back(values.emplace_back(expression(written.operands[i])).type);
  }
  const Type* type = build_.compound(std::move(made), written.at);
  Operand result = build_.local(type, build_.allocate(type, written.at));
  std::vector<const Node*> setup;
  for (std::size_t i = 0; i < values.size(); ++i) {
    setup.push_back(build_.assign(build_.field(result, i), values[i], written.operands[i].at));
  }
  result.setup = build_.block(setup, written.at);
  return result;
}

}  // namespace popcheck
