#include "engines/induction/tape.hpp"

#include "language/typed/operators.hpp"

namespace popcheck::proof {

Tape::Tape(const std::vector<Term>& inputs, const std::vector<Term>& outputs) : values_(inputs.size()) {
  std::unordered_map<int, int> places;
  for (int i = 0; i < std::ssize(inputs); ++i) {
    if (inputs[i].is_set() && inputs[i]->kind == Term::Kind::Variable) places[inputs[i]->id] = i;
  }
  for (const Term term : parts_of(outputs)) {
    const int to = static_cast<int>(values_.size());
    if (!places.emplace(term->id, to).second) continue;
    values_.push_back(term->value);
    const auto part = [&](std::size_t i) {
      return places.at(term->parts[std::min(i, term->parts.size() - 1)]->id);
    };
    if (!term->parts.empty()) code_.push_back({term->kind, to, part(0), part(1), part(2)});
    for (std::size_t i = 2; term->kind != Term::Kind::If && i < term->parts.size(); ++i)
      code_.push_back({term->kind, to, to, part(i), to});
  }
  for (const Term term : outputs) outputs_.push_back(places.at(term->id));
}

void Tape::run(std::span<const Value> inputs) {
  std::ranges::copy(inputs, values_.begin());
  for (const auto& [kind, to, first, second, third] : code_) {
    const Value a = values_[first];
    const Value b = values_[second];
    Value& result = values_[to];
    switch (kind) {
      using enum Term::Kind;
      case Not: result = a ^ 1; break;
      case And: result = a & b; break;
      case Or: result = a | b; break;
      case If: result = a != 0 ? b : values_[third]; break;
      case Equal: result = a == b ? 1 : 0; break;
      case AtMost: result = a <= b ? 1 : 0; break;
      case Add:
        result = static_cast<Value>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
        break;
      case Multiply:
        result = static_cast<Value>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
        break;
      default: result = apply(kind == Divide ? Op::Divide : Op::Remainder, a, b).value_or(0);
    }
  }
}

}  // namespace popcheck::proof
