#include "analyses/explain/reasons.hpp"

#include "support/function_ref.hpp"
#include "support/override.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

using Kind = Phrase::Kind;

constexpr std::size_t kMaxReasons = 12;
constexpr std::size_t kMaxValues = 12;  // of one reason

class Explainer {
 public:
  Explainer(const Model& model, const Evaluator& evaluator, Facts bindings)
      : model_(model), evaluator_(evaluator), bindings_(std::move(bindings)) {
    evaluator_.on_mark = nullptr;
  }

  // An operand that the evaluator skips may have an error, and then decides nothing.
  std::optional<Value> value_of(const Node* code) {
    try {
      evaluator_.restart();
      return evaluator_.run(*code);
    } catch (const Fault&) {
      return std::nullopt;
    }
  }

  void descend(const Phrase& phrase, Value value) {
    const std::vector<const Phrase*>& parts = phrase.parts;
    const auto descend_if = [&](const Phrase* part, Value wanted) {
      if (value_of(part->code) == wanted) descend(*part, wanted);
    };
    switch (phrase.kind) {
      case Kind::Not:
        if (parts[0]->at.offset == phrase.at.offset) break;  // `not in` has no text for what it negates
        return descend(*parts[0], 1 - value);
      case Kind::And:
      case Kind::Or:
      case Kind::Implies:
        descend_if(parts[0], phrase.kind == Kind::Implies ? 1 - value : value);
        return descend_if(parts[1], value);
      case Kind::If:
        descend(*parts[0], value_of(parts[0]->code).value());
        if (taken_side(phrase).code->op == Op::Constant) return;
        return descend(taken_side(phrase), value);
      case Kind::Def: return descend_into_def(phrase, value);
      default: break;
    }
    if (phrase.kind == Kind::Quantifier && phrase.word == (value == 0 ? "all" : "some"))
      return for_each_element(phrase, 0, [&] { descend_if(parts.back(), value); });
    if (reasons.list.size() < kMaxReasons) {
      reasons.list.push_back(reason_for(phrase));
    } else {
      ++reasons.more;
    }
  }

  void list_conjuncts(const Phrase& phrase) {
    if (phrase.kind != Kind::And) return reasons.list.push_back(reason_for(phrase));
    for (const Phrase* part : phrase.parts) list_conjuncts(*part);
  }

  Reasons reasons;

 private:
  void begin_reason(const Location& at) {
    reason_ = {.at = at, .def = def_, .bindings = bindings_};
    noted_.clear();
    for (const auto& [name, value] : passed_) note(name, value);
  }

  // An argument that is a value hides where it came from, so its reads and the caller's names go along.
  void descend_into_def(const Phrase& call, Value value) {
    begin_reason(call.at);
    Facts outer;
    for (const Phrase* argument : std::span(call.parts).first(call.parts.size() - 1)) {
      if (argument->type->kind == Type::Kind::Agent) continue;
      if (argument->code != nullptr) gather(*argument, false);
      outer = bindings_;
    }
    const Override passed(passed_, reason_.values);
    inside(call, [&] {
      const Override bindings(bindings_, joined(outer, bindings_));
      descend(*call.parts.back(), value);
    });
  }

  // An inner name hides an outer one.
  static Facts joined(Facts outer, const Facts& inner) {
    std::erase_if(outer,
                  [&](const auto& fact) { return has_item(inner, fact.first, &Facts::value_type::first); });
    outer.insert(outer.end(), inner.begin(), inner.end());
    return outer;
  }

  Reason reason_for(const Phrase& phrase) {
    const std::optional<Value> value = value_of(phrase.code);
    begin_reason(phrase.at);
    if (value) reason_.value = *value != 0;
    if (value && phrase.kind != Kind::Name) gather(phrase, true);
    return std::move(reason_);
  }

  const Phrase& taken_side(const Phrase& choice) {
    return *choice.parts[value_of(choice.parts[0]->code) == 1 ? 1 : 2];
  }

  Facts names_of(const Phrase& phrase) {
    Facts facts;
    for (const auto& [name, type, code] : phrase.names)
      facts.emplace_back(name, model_.show(value_of(code).value(), *type));
    return facts;
  }

  void inside(const Phrase& call, FunctionRef<void()> visit) {
    if (!value_of(call.setup)) return;
    const Override bindings(bindings_, names_of(call));
    const Override def(def_, call.word);
    visit();
  }

  void for_each_element(const Phrase& quantifier, std::size_t bound, FunctionRef<void()> visit) {
    if (bound == quantifier.bindings.size()) {
      const Override bindings(bindings_, joined(bindings_, names_of(quantifier)));
      return visit();
    }
    const Binding& binding = quantifier.bindings[bound];
    Type range = *binding.type;
    if (binding.low != nullptr)
      range = {.low = value_of(binding.low).value_or(1), .high = value_of(binding.high).value_or(0)};
    for (std::uint64_t i = 0; i < range.size(); ++i) {
      evaluator_.set(binding.slot, range.at(i));
      for_each_element(quantifier, bound + 1, visit);
    }
  }

  void note(std::string name, std::string value) {
    if (!noted_.emplace(name, value).second) return;
    if (reason_.values.size() < kMaxValues) {
      reason_.values.emplace_back(std::move(name), std::move(value));
    } else {
      ++reason_.more_values;
    }
  }

  void gather_reads(const Phrase& phrase) {
    evaluator_.on_read = [&](int agent, int slot, Value value, bool is_next) {
      if (slot == kIdSlot && !model_.names_agents) return;  // `adjacent` reads one that twins share
      const Slot& read = model_.role_of(agent).slots[slot];
      const std::string name = model_.variable_name(agent, slot);
      note(is_next ? "next(" + name + ")" : name, model_.show(value, *read.type));
    };
    value_of(phrase.code);
    evaluator_.on_read = nullptr;
  }

  // A number that is made of many is told, and then what went into it. `is_outer` is false where the text of
  // a phrase has names that the reason does not tell of.
  void gather(const Phrase& phrase, bool is_outer) {
    const std::optional<Value> value = phrase.code != nullptr ? value_of(phrase.code) : std::nullopt;
    if (!value) return;
    const auto tell = [&] { note(one_line(phrase.at), model_.show(*value, *phrase.type)); };
    const bool is_number = phrase.type->kind != Type::Kind::Bool;
    const bool has_compound =
        std::ranges::any_of(phrase.parts, [](const Phrase* part) { return part->code == nullptr; });
    if (phrase.kind == Kind::Name) {
      const bool is_bound = has_item(bindings_, phrase.word, &Facts::value_type::first);
      if (!is_bound && (is_outer || phrase.code->op == Op::Constant) &&
          model_.show(*value, *phrase.type) != phrase.word && phrase.type->kind != Type::Kind::Agent)
        tell();
    } else if (phrase.kind == Kind::Def) {
      if (is_outer && is_number) tell();
      for (const Phrase* argument : std::span(phrase.parts).first(phrase.parts.size() - 1))
        gather(*argument, is_outer);
      const Override lesser(lesser_, lesser_ == &phrase ? phrase.parts.back() : lesser_);
      inside(phrase, [&] { gather(*phrase.parts.back(), false); });
    } else if (phrase.kind == Kind::Quantifier) {
      if (is_outer && is_number) tell();
      const Phrase& body = *phrase.parts.back();
      // Of a count, those that are counted, unless it falls short. If it is 0, they all had their say.
      const Value telling = lesser_ == &phrase || *value == 0 ? 0 : 1;
      for_each_element(phrase, 0, [&] {
        if (phrase.word != "count" || value_of(body.code) == telling) gather(body, false);
      });
    } else if (phrase.kind == Kind::If) {
      gather(*phrase.parts[0], is_outer);
      gather(taken_side(phrase), is_outer);
    } else if (phrase.kind == Kind::Whole || has_compound) {
      gather_reads(phrase);
      if (is_outer && phrase.kind == Kind::Whole && phrase.code->op != Op::Next &&
          reads_no_variable(phrase) && is_number)
        tell();
    } else {
      const Override lesser(lesser_, is_number ? nullptr : lesser_operand(phrase));
      for (const Phrase* part : phrase.parts) gather(*part, is_outer);
    }
  }

  // Of a comparison; null if there is none.
  const Phrase* lesser_operand(const Phrase& phrase) {
    if (phrase.parts.size() != 2 || phrase.parts[0]->type->kind != Type::Kind::Int) return nullptr;
    const std::optional<Value> left = value_of(phrase.parts[0]->code);
    const std::optional<Value> right = value_of(phrase.parts[1]->code);
    return left && right && left != right ? phrase.parts[*left < *right ? 0 : 1] : nullptr;
  }

  // As a part of a constant or of a local does not.
  static bool reads_no_variable(const Phrase& phrase) {
    Usage usage;
    usage.add(phrase.code);
    return !usage.variables && !usage.ids && usage.cover_time == nullptr;
  }

  const Model& model_;
  Evaluator evaluator_;
  Facts bindings_;
  Facts passed_;  // what went into the arguments of the defs that it is in
  std::string def_;
  const Phrase* lesser_ = nullptr;  // of the comparison that it is in
  Reason reason_;
  std::set<Facts::value_type> noted_;
};

}  // namespace

Reasons decisive_parts(const Model& model, const Evaluator& evaluator, const Phrase& condition,
                       Facts bindings) {
  Explainer explainer(model, evaluator, std::move(bindings));
  if (const std::optional<Value> value = explainer.value_of(condition.code))
    explainer.descend(condition, *value);
  return std::move(explainer.reasons);
}

std::vector<Reason> conjuncts(const Model& model, const Evaluator& evaluator, const Phrase& condition) {
  Explainer explainer(model, evaluator, {});
  explainer.list_conjuncts(condition);
  return std::move(explainer.reasons.list);
}

std::string one_line(const Location& at) {
  const auto code = [](const std::string& line) {
    return std::string(trim(line.substr(0, line.find("//"))));
  };
  return join(mapped(split(at.text(), '\n'), code), " ");
}

}  // namespace popcheck
