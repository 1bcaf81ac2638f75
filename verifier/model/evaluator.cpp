#include "model/evaluator.hpp"

#include <limits>

#include <fmt/format.h>

#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr int kMaxWhileRounds = 100'000;
constexpr std::uint32_t kMaxTicks = 1U << 24U;  // rounds of loops and ways through choices, in one step

[[noreturn]] void arithmetic_fault(const Node& node, Value right) {
  if ((node.op == Op::Divide || node.op == Op::Remainder) && right == 0)
    throw Fault{node.at, "division by zero"};
  if (node.op == Op::Power && right < 0) throw Fault{node.at, "a negative exponent"};
  throw Fault{node.at, "the result does not fit in 64 bits"};
}

}  // namespace

Evaluator::Evaluator(const Model& model) : model_(model), frame_(model.frame_size), held_(model.agents()) {
  for (const auto& [slot, value] : model.constants) frame_[slot] = value;
}

void Evaluator::begin(const Scene& scene) {
  scene_ = scene;
  forks_.clear();
  next_fork_ = 0;
  clock_ = model_.stamps;  // no rank is higher
  ticks_ = 0;
  ++epoch_;
  if (std::exchange(holding_, false)) std::ranges::fill(held_, 0);  // a fault may have left some behind
}

void Evaluator::set(const std::vector<Parameter>& parameters, std::span<const Value> arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) frame_[parameters[i].binding.slot] = arguments[i];
}

bool Evaluator::another_way() {
  next_fork_ = 0;
  while (!forks_.empty() && ++forks_.back().taken == forks_.back().ways) forks_.pop_back();
  if (forks_.empty()) return false;
  tick(nullptr);
  return true;
}

std::uint64_t Evaluator::fork(std::uint64_t ways) {
  if (ways == 1) return 0;
  if (next_fork_ == forks_.size()) forks_.push_back({0, ways});
  return forks_[next_fork_++].taken;
}

void Evaluator::tick(const Node* place) {
  if (++ticks_ % 4096 != 0) return;
  limits::check();
  if (ticks_ < kMaxTicks) return;
  throw GaveUp(Cause::TooLarge,
               fmt::format("{}one step takes more than {} rounds of loops and choices; use smaller ranges",
                           place != nullptr ? place->at.place() + ": " : "", with_commas(kMaxTicks)));
}

// Most operands are leaves, which need no call.
[[gnu::always_inline]] inline Value Evaluator::get(const Node& node) {
  if (node.op == Op::Constant) return node.value;
  if (node.op == Op::Variable) return scene_.agents[frame_[node.agent]][node.offset];
  if (node.op == Op::Local) return frame_[node.offset];
  return run(node);
}

// Nor do most conditions: a comparison of leaves, perhaps negated.
[[gnu::always_inline]] inline bool Evaluator::test(const Node& condition) {
  const bool negated = condition.op == Op::Not;
  const Node& node = negated ? *condition.a : condition;
  if (node.op != Op::Equal && node.op != Op::NotEqual) return (get(node) != 0) != negated;
  const Value left = get(*node.a);
  return ((left == get(*node.b)) == (node.op == Op::Equal)) != negated;
}

Value Evaluator::run(const Node& code) {
  const auto compare = [&](auto test) -> Value {
    const Value left = get(*code.a);
    return test(left, get(*code.b));
  };
  switch (code.op) {
    case Op::Constant: return code.value;
    case Op::Local: return frame_[code.offset];
    case Op::Variable: return scene_.agents[frame_[code.agent]][code.offset];
    case Op::Element: {
      const Value at = code.offset + get(*code.b);
      return code.agent == kFrame ? frame_[at] : scene_.agents[frame_[code.agent]][at];
    }
    case Op::Store: return store(code);
    case Op::Check: return checked(code);
    case Op::Offset: return static_cast<Value>(code.type->index_of(checked(code))) * code.value;
    case Op::Not: return !test(*code.a);
    case Op::And: return test(*code.a) && test(*code.b);
    case Op::Or: return test(*code.a) || test(*code.b);
    case Op::If: return test(*code.a) ? get(*code.b) : get(*code.c);
    case Op::Equal: return compare(std::equal_to());
    case Op::NotEqual: return compare(std::not_equal_to());
    case Op::Less: return compare(std::less());
    case Op::LessEqual: return compare(std::less_equal());
    case Op::Min: return compare([](Value a, Value b) { return std::min(a, b); });
    case Op::Max: return compare([](Value a, Value b) { return std::max(a, b); });
    case Op::Then: run(*code.a); return get(*code.b);
    case Op::Sum: return sum(code);
    case Op::Memo:
      if (frame_[code.offset] != epoch_) frame_[code.offset + 1] = run(*code.a);
      frame_[code.offset] = epoch_;
      return frame_[code.offset + 1];
    case Op::Block:
      for (const Node* statement : code.list) {
        if (run(*statement)) return true;
      }
      return false;
    case Op::Call: run(*code.a); return false;
    case Op::Return: return true;
    case Op::Meeting: return scene_.step.is_meeting();
    case Op::Changed: return scene_.changed;
    case Op::Meets: return scene_.step.is_meeting() && scene_.step.involves(static_cast<int>(get(*code.a)));
    default: return rare(code);
  }
}

// Kept apart so that run() has a small stack frame.
[[gnu::noinline]] Value Evaluator::rare(const Node& node) {
  switch (node.op) {
    case Op::Now: return ++clock_;
    case Op::Next: {
      const Value* const* before = std::exchange(scene_.agents, scene_.next);
      const Value value = get(*node.a);
      scene_.agents = before;
      return value;
    }
    case Op::Took: return scene_.step.action == node.value && (!node.a || scene_.step.first == get(*node.a));
    case Op::For:
      return for_each(node.bindings, [&] {
        tick(&node);
        return run(*node.a);
      });
    case Op::While:
      for (int round = 0; get(*node.a); ++round) {
        if (round == kMaxWhileRounds) {
          throw Fault{node.at, fmt::format("this loop is still running after {} rounds", with_commas(round))};
        }
        tick(&node);
        if (run(*node.b)) return true;
      }
      return false;
    case Op::Assert:
      if (!get(*node.a)) throw Fault{node.at, "the assertion fails"};
      return false;
    case Op::Choice: return choice(node);
    default: return arithmetic(node);
  }
}

[[gnu::noinline]] Value Evaluator::store(const Node& node) {
  const Value value = get(*node.a);
  const Value at = node.offset + (node.b != nullptr ? get(*node.b) : 0);
  if (node.agent == kFrame) {
    frame_[at] = value;
  } else if (const auto agent = static_cast<int>(frame_[node.agent]); scene_.step.involves(agent)) {
    scene_.writable[agent == scene_.step.first ? 0 : 1][at] = value;
  } else {
    throw Fault{node.at, "this writes to an agent that takes no part in the step"};
  }
  return 0;
}

[[gnu::noinline]] Value Evaluator::checked(const Node& node) {
  const Value value = get(*node.a);
  if (node.type->contains(value)) [[likely]]
    return value;
  throw Fault{node.at, fmt::format("the {} {} is outside {}", node.op == Op::Offset ? "index" : "value",
                                   model_.show(value, *node.type), model_.show(*node.type))};
}

Value Evaluator::arithmetic(const Node& node) {
  const Value left = get(*node.a);
  const Value right = get(*node.b);
  const std::optional<Value> result = apply(node.op, left, right);
  if (!result) arithmetic_fault(node, right);
  return *result;
}

// Stops, and says so, when `visit` yields true.
template <class Visit>
bool Evaluator::for_each(std::span<const Binding> bindings, const Visit& visit) {
  if (bindings.empty()) return visit();
  const Binding& binding = bindings.front();
  const auto with = [&](Value value) {
    frame_[binding.slot] = value;
    if (bindings.size() == 1) return static_cast<bool>(visit());
    tick(nullptr);
    return for_each(bindings.subspan(1), visit);
  };
  if (binding.low == nullptr) {
    for (std::uint64_t i = 0, size = binding.type->size(); i < size; ++i) {
      if (with(binding.type->at(i))) return true;
    }
    return false;
  }
  const Value high = get(*binding.high);
  for (Value value = get(*binding.low); value <= high; ++value) {
    if (with(value)) return true;
    if (value == high) break;
  }
  return false;
}

// The total is kept in 128 bits, so that an overflow does not depend on the order of the agents.
[[gnu::noinline]] Value Evaluator::sum(const Node& node) {
  __extension__ using Wide = __int128;
  Wide total = 0;
  const Binding& binding = node.bindings.front();
  if (binding.type->kind == Type::Kind::Agent && scene_.run_end != nullptr) {
    holding_ = true;
    // A quantifier stands on the first free agent of a run, so the held ones come first, and the rest are
    // alike.
    for (auto agent = static_cast<int>(binding.type->low); agent <= binding.type->high;) {
      const int end = held_[agent] > 0 ? agent + 1 : scene_.run_end[agent];
      frame_[binding.slot] = agent;
      ++held_[agent];
      total += static_cast<Wide>(get(*node.a)) * (end - agent);
      --held_[agent];
      agent = end;
      tick(&node);
    }
  } else {
    for_each(node.bindings, [&] {
      total += get(*node.a);
      tick(&node);
      return false;
    });
  }
  if (total < std::numeric_limits<Value>::min() || total > std::numeric_limits<Value>::max()) {
    arithmetic_fault(node, 0);
  }
  return static_cast<Value>(total);
}

Value Evaluator::choice(const Node& node) {
  const Node& first = *node.list.front();
  if (node.list.size() == 1 && first.a == nullptr && first.bindings.size() == 1 &&
      first.bindings[0].low == nullptr) {
    const Binding& binding = first.bindings[0];  // every value is a candidate, so none need be tried
    if (binding.type->size() == 0) return 0;
    frame_[binding.slot] = binding.type->at(fork(binding.type->size()));
    return run(*first.b);
  }
  std::uint64_t seen = 0;
  const auto find = [&](std::uint64_t wanted) -> const Node* {
    seen = 0;
    for (const Node* option : node.list) {
      const auto is_wanted = [&] {
        tick(&node);
        return (option->a == nullptr || get(*option->a) != 0) && seen++ == wanted;
      };
      if (for_each(option->bindings, is_wanted)) return option;
    }
    return nullptr;
  };
  find(std::numeric_limits<std::uint64_t>::max());
  const Node* chosen = seen == 0 ? nullptr : find(fork(seen));
  return chosen != nullptr ? run(*chosen->b) : 0;
}

}  // namespace popcheck
