#include "language/typed/operators.hpp"

#include <map>

namespace popcheck {
namespace {

std::optional<Value> power(Value base, Value exponent) {
  if (exponent < 0) return std::nullopt;
  if (exponent > 64) exponent = 64 + exponent % 2;  // only 0, 1 and -1 get this far, and they repeat
  Value result = 1;
  for (; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(result, base, &result)) return std::nullopt;
  }
  return result;
}

// Euclidean: the remainder is never negative.
std::optional<Value> divide(Op op, Value a, Value b) {
  if (b == 0) return std::nullopt;
  if (b == -1) return op == Op::Remainder ? 0 : apply(Op::Subtract, 0, a);
  const Value remainder = a % b;
  if (remainder >= 0) return op == Op::Remainder ? remainder : a / b;
  if (op == Op::Remainder) return b > 0 ? remainder + b : remainder - b;
  return b > 0 ? a / b - 1 : a / b + 1;
}

}  // namespace

std::optional<Value> apply(Op op, Value a, Value b) {
  Value result = 0;
  switch (op) {
    case Op::Equal: return a == b;
    case Op::NotEqual: return a != b;
    case Op::Less: return a < b;
    case Op::LessEqual: return a <= b;
    case Op::Add: return __builtin_add_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Op::Subtract: return __builtin_sub_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Op::Multiply: return __builtin_mul_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Op::Divide:
    case Op::Remainder: return divide(op, a, b);
    case Op::Power: return power(a, b);
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::Abs: return a < 0 ? apply(Op::Subtract, 0, a) : a;
    default: return std::nullopt;
  }
}

Op operator_of(std::string_view symbol) {
  static const std::map<std::string_view, Op> kOperators = {
      {"+", Op::Add},       {"-", Op::Subtract}, {"*", Op::Multiply}, {"/", Op::Divide},
      {"%", Op::Remainder}, {"^", Op::Power},    {"==", Op::Equal},   {"iff", Op::Equal},
      {"!=", Op::NotEqual}, {"<", Op::Less},     {">", Op::Less},     {"<=", Op::LessEqual},
      {">=", Op::LessEqual}};
  return kOperators.at(symbol);
}

}  // namespace popcheck
