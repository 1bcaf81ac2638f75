#include "system/instance/range_evaluator.hpp"

namespace popcheck {

constexpr std::size_t kMaxWork = 4'000'000;  // elements of quantifiers, in one test

RangeEvaluator::RangeEvaluator(const Model& model)
    : frame_(model.frame_size), written_(model.frame_size), run_end_(model.agents()), held_(model.agents()) {
  for (const auto& [slot, value] : model.constants) frame_[slot] = {value, value};
}

void RangeEvaluator::begin(std::span<const StateRange> agents) {
  agents_ = agents;
  for (auto i = static_cast<int>(agents.size()); crowd_ == nullptr && i-- > 0;)
    run_end_[i] = i + 1 < std::ssize(agents) && agents[i] == agents[i + 1] ? run_end_[i + 1] : i + 1;
  ++tests_;
  work_ = 0;
  unsure_ = returned_ = false;
}

bool RangeEvaluator::may_act(const Node& body, int x, int y, std::span<const StateRange> agents) {
  begin(agents);
  frame_[kFirstSlot] = {x, x};
  frame_[kSecondSlot] = {y, y};
  run(body);
  return unsure_;
}

bool RangeEvaluator::may_fail(const Node& condition, const std::vector<Parameter>& parameters,
                              std::span<const Value> arguments, std::span<const StateRange> agents) {
  begin(agents);
  for (std::size_t i = 0; i < arguments.size(); ++i)
    frame_[parameters[i].binding.slot] = {arguments[i], arguments[i]};
  run(condition);
  return unsure_;
}

Certainty RangeEvaluator::test(std::span<const Node* const> conditions, std::span<const StateRange> agents) {
  begin(agents);
  bool always = true;
  for (const Node* condition : conditions) {
    const Interval value = run(*condition);
    if (unsure_) return Certainty::Maybe;
    if (value.high == 0) return Certainty::Never;
    always = always && value.low == 1;
  }
  return always ? Certainty::Always : Certainty::Maybe;
}

Certainty RangeEvaluator::test(const Node& condition, Crowd& crowd, const Step& step, bool changed) {
  crowd_ = &crowd;
  step_ = step;
  changed_ = changed;
  const Certainty truth = test(std::array{&condition}, crowd.before());
  crowd_ = nullptr;
  return truth;
}

Interval RangeEvaluator::of_step(const Node& code) {
  if (crowd_ == nullptr) return give_up();
  if (code.op == Op::Next) {
    const std::span<const StateRange> before = std::exchange(agents_, crowd_->after());
    const Interval value = run(*code.a);
    agents_ = before;
    return value;
  }
  const Interval agent = code.a != nullptr ? run(*code.a) : Interval{step_.first, step_.first};
  if (!agent.is_point()) return {0, 1};
  const bool involved = step_.involves(static_cast<int>(agent.low));
  const bool is_so = code.op == Op::Changed ? changed_
                     : code.op == Op::Took  ? step_.action == code.value && step_.first == agent.low
                                            : step_.is_meeting() && involved;
  return {is_so ? 1 : 0, is_so ? 1 : 0};
}

// From here on values mean nothing, and none is used as an index.
Interval RangeEvaluator::give_up() {
  unsure_ = true;
  return {};
}

Interval RangeEvaluator::run(const Node& code) {
  if (unsure_ || returned_) return {};
  switch (code.op) {
    case Op::Constant: return {code.value, code.value};
    case Op::Local:
    case Op::Variable:
    case Op::Element: return read(code);
    case Op::Store: {
      const Interval value = run(*code.a);
      if (code.agent != kFrame || code.b != nullptr) return give_up();
      // A local is first written where it is declared. A later write that may not happen only widens it.
      const bool is_first = std::exchange(written_[code.offset], tests_) != tests_;
      frame_[code.offset] = is_first || open_branches_ == 0 ? value : value.joined(frame_[code.offset]);
      return {};
    }
    case Op::Check: return checked(code);
    case Op::Offset: {
      const Interval index = checked(code);
      const auto offset = [&](Value value) {
        return static_cast<Value>(code.type->index_of(value)) * code.value;
      };
      if (index.is_point() || code.type->kind != Type::Kind::Enum)
        return {offset(index.low), offset(index.high)};
      return {0, offset(code.type->members.back())};
    }
    case Op::Not: {
      const Interval value = run(*code.a);
      return {1 - value.high, 1 - value.low};
    }
    case Op::And:
    case Op::Or: {
      const Interval left = run(*code.a);
      if (code.op == Op::And ? left.high == 0 : left.low == 1) return left;
      return arithmetic(code.op == Op::And ? Op::Min : Op::Max, left, run(*code.b));
    }
    case Op::If: return either(code);
    case Op::Return:
      if (open_branches_ > 0) return give_up();
      returned_ = true;
      return {};
    case Op::Call:
      run(*code.a);
      returned_ = false;
      return {};
    // `min` and `max` assert that there is an element. They keep the best in a local, which the agents of a
    // crowd, who may not be there, must not write.
    case Op::Assert: return crowd_ == nullptr && run(*code.a).low == 1 ? Interval() : give_up();
    case Op::Then: run(*code.a); return run(*code.b);
    case Op::Memo: return run(*code.a);
    case Op::Sum: return sum(code);
    case Op::Next:
    case Op::Meeting:
    case Op::Changed:
    case Op::Meets:
    case Op::Took: return of_step(code);
    case Op::Block:
      for (const Node* statement : code.list) run(*statement);
      return {};
    default: break;
  }
  if (code.op < Op::Equal || code.op > Op::Abs) return give_up();
  const Interval left = run(*code.a);
  return arithmetic(code.op, left, run(*code.b));
}

Interval RangeEvaluator::read(const Node& code) {
  const Interval shift = code.b != nullptr ? run(*code.b) : Interval();
  const Interval owners = code.agent == kFrame ? Interval() : frame_[code.agent];
  if (unsure_) return {};
  std::optional<Interval> all;
  for (Value owner = owners.low; owner <= owners.high; ++owner) {
    if (code.agent != kFrame && agents_[owner].low == nullptr) return give_up();
    for (Value slot = code.offset + shift.low; slot <= code.offset + shift.high; ++slot) {
      const Interval one =
          code.agent == kFrame ? frame_[slot] : Interval{agents_[owner].low[slot], agents_[owner].high[slot]};
      all = one.joined(all.value_or(one));
    }
  }
  return all.value_or(Interval());
}

Interval RangeEvaluator::checked(const Node& code) {
  const Interval value = run(*code.a);
  if (!code.type->contains(value.low) || !code.type->contains(value.high)) return give_up();
  for (Value name = value.low; code.type->kind == Type::Kind::Enum && name < value.high; ++name) {
    if (!code.type->contains(name)) return give_up();
  }
  return value;
}

Interval RangeEvaluator::either(const Node& code) {
  const Interval test = run(*code.a);
  if (test.is_point()) return run(test.low != 0 ? *code.b : *code.c);
  ++open_branches_;
  const Interval yes = run(*code.b);
  const Interval no = run(*code.c);
  --open_branches_;
  return yes.joined(no);
}

Interval RangeEvaluator::arithmetic(Op op, Interval a, Interval b) {
  const bool are_points = a.is_point() && b.is_point();
  if (!are_points) {
    const bool apart = a.high < b.low || b.high < a.low;
    if (op == Op::Equal) return {0, apart ? 0 : 1};
    if (op == Op::NotEqual) return {apart ? 1 : 0, 1};
    if (op == Op::Power || ((op == Op::Divide || op == Op::Remainder) && b.low <= 0)) return give_up();
    if (op == Op::Remainder) return {0, b.high - 1};
  }
  // What is left is monotone in each operand, or for `abs` on each side of 0, so its extremes are at ends.
  std::optional<Interval> all;
  if (op == Op::Abs && a.low < 0 && a.high > 0) all = Interval();
  for (const Value left : {a.low, a.high}) {
    for (const Value right : {b.low, b.high}) {
      const std::optional<Value> value = apply(op, left, right);
      if (!value) return give_up();
      all = Interval{*value, *value}.joined(all.value_or(Interval{*value, *value}));
    }
  }
  return all.value_or(Interval());
}

Interval RangeEvaluator::sum(const Node& code) {
  const Binding& binding = code.bindings.front();
  Interval total;
  const auto add = [&](Value value, Value times) {
    frame_[binding.slot] = {value, value};
    total = arithmetic(Op::Add, total, arithmetic(Op::Multiply, run(*code.a), {times, times}));
    if (++work_ > kMaxWork) give_up();
  };
  if (binding.type->kind == Type::Kind::Agent && crowd_ != nullptr) {
    for (Value agent = binding.type->low; agent <= binding.type->high; ++agent) {
      if (agents_[agent].low != nullptr) add(agent, 1);
    }
    const auto term = [&](int agent) {
      frame_[binding.slot] = {agent, agent};
      return ++work_ > kMaxWork ? give_up() : run(*code.a);
    };
    for (const auto& [range, times] : unsure_ ? Crowd::Terms() : crowd_->sum(term))
      total = arithmetic(Op::Add, total, arithmetic(Op::Multiply, range, {times, times}));
  } else if (binding.type->kind == Type::Kind::Agent) {
    for (Value agent = binding.type->low, end = 0; agent <= binding.type->high; agent = end) {
      end = held_[agent]++ > 0 ? agent + 1 : run_end_[agent];
      add(agent, end - agent);
      --held_[agent];
    }
  } else if (binding.low == nullptr) {
    for (std::uint64_t i = 0; i < binding.type->size() && !unsure_; ++i) add(binding.type->at(i), 1);
  } else {
    const Interval low = run(*binding.low);
    const Interval high = run(*binding.high);
    if (!low.is_point() || !high.is_point()) return give_up();
    for (Value value = low.low; value <= high.low && !unsure_; ++value) {
      add(value, 1);
      if (value == high.low) break;
    }
  }
  return total;
}

}  // namespace popcheck
