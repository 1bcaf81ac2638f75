// Types, and the constants that they are made from.
#include <set>

#include <fmt/format.h>

#include "model/checker.hpp"
#include "model/evaluator.hpp"
#include "support/text.hpp"
#include "syntax/parser.hpp"

namespace popcheck {
namespace {

using Kind = Type::Kind;
using Written = syntax::Type::Kind;

constexpr std::uint64_t kMaxEnumerated = 1'000'000;

void reject_repeats(const std::vector<syntax::Name>& names) {
  std::set<std::string> seen;
  for (const syntax::Name& name : names) {
    if (!seen.insert(name.text).second)
      throw ModelError(name.at, fmt::format("'{}' is here twice", name.text));
  }
}

Type range(Value low, Value high) {
  Type made;
  made.low = low;
  made.high = high;
  return made;
}

}  // namespace

const Type* Checker::type(const syntax::Type& written) {
  const Override depth = deeper(written.at);
  switch (written.kind) {
    case Written::Agent: return build_.agent();
    case Written::Named: return named_type(written.names[0]);
    case Written::Range: {
      const Value low = evaluate(written.bounds[0], build_.integer()).value->value;
      return build_.type(range(low, evaluate(written.bounds[1], build_.integer()).value->value));
    }
    case Written::Enum: {
      reject_repeats(written.names);
      if (written.names.empty()) throw ModelError(written.at, "an enum needs at least one name");
      Type made;
      made.kind = Kind::Enum;
      for (const syntax::Name& name : written.names) {
        const std::optional<Value> value = globals_.enum_value(name.text);
        if (!value) unknown_name(name);
        made.members.push_back(*value);
      }
      return build_.type(std::move(made));
    }
    default: return compound_type(written);
  }
}

const Type* Checker::compound_type(const syntax::Type& written) {
  reject_repeats(written.names);
  Type made;
  made.kind = written.kind == Written::Array ? Kind::Array : Kind::Record;
  for (const syntax::Type& part : written.parts) made.parts.push_back(type(part));
  for (const syntax::Name& name : written.names) made.fields.push_back(name.text);
  if (made.kind == Kind::Array) require_enumerable(made.parts[0], written.parts[0].at);
  return build_.compound(std::move(made), written.at);
}

const Type* Checker::named_type(const syntax::Name& name) {
  if (name.text == "bool") return build_.boolean();
  if (name.text == "int") return build_.integer();
  if (name.text == "stamp") return build_.stamp();
  const syntax::Declaration* declared = globals_.find(syntax::Declaration::Kind::Type, name.text);
  if (declared == nullptr) {
    std::vector<std::string> known = globals_.names(syntax::Declaration::Kind::Type);
    known.insert(known.end(), {"bool", "int", "stamp"});
    throw ModelError(name.at, fmt::format("unknown type '{}'{}", name.text, did_you_mean(name.text, known)));
  }
  if (!named_types_.contains(declared)) {
    const Override context(context_, Context{});
    inside(*declared, name.at, {}, [&] { named_types_.emplace(declared, type(*declared->type)); });
  }
  return named_types_.at(declared);
}

void Checker::require_enumerable(const Type* type, const Location& at) const {
  if (!type->is_scalar() || !type->bounded || type->kind == Kind::Stamp) {
    throw ModelError(at,
                     fmt::format("expected bool, a range or an enum, but this is {}", model_.show(*type)));
  }
  if (type->size() > kMaxEnumerated) {
    throw ModelError(at,
                     fmt::format("this has {} values, and at most {} can be run through; use a smaller range",
                                 with_commas(type->size()), with_commas(kMaxEnumerated)));
  }
}

std::vector<Binding> Checker::bind(const std::vector<syntax::Binder>& binders, bool agents_allowed) {
  std::vector<Binding> bindings;
  std::vector<syntax::Name> names;
  for (const auto& [name, written] : binders) {
    Binding binding;
    if (written.kind == Written::Agent && !agents_allowed) {
      throw ModelError(name.at,
                       fmt::format("'{}' needs a type; only a quantifier runs over agents", name.text));
    }
    if (written.kind != Written::Range) {
      binding.type = type(written);
    } else {
      binding.low = scalar(written.bounds[0], build_.integer());
      binding.high = scalar(written.bounds[1], build_.integer());
      binding.type = build_.integer();
      if (binding.low->op == Op::Constant && binding.high->op == Op::Constant) {
        binding = {0, build_.type(range(binding.low->value, binding.high->value))};
      }
    }
    if (binding.low == nullptr) require_enumerable(binding.type, written.at);
    binding.slot = build_.allocate(binding.type, name.at);
    Operand bound = build_.local(binding.type, binding.slot);
    bound.read_only = "it runs over its type";
    declare(name, bound);
    bindings.push_back(binding);
    names.push_back(name);
  }
  reject_repeats(names);
  return bindings;
}

// A scalar comes back as a Constant node, and anything else as slots that every frame starts with.
Operand Checker::evaluate(const syntax::Expression& written, const Type* wanted) {
  const Override locals(locals_, {});
  Operand result = expression(written);
  if (wanted == nullptr) wanted = result.type;
  result = wanted->is_scalar() ? computed(wanted, build_.convert(result, wanted, written.at))
                               : build_.copy(result, wanted, written.at);
  result.read_only = "it is a constant";
  const Node* code = wanted->is_scalar() ? result.value : std::exchange(result.setup, nullptr);
  if (code->op == Op::Constant) return result;
  Usage usage;
  usage.add(code);
  if (usage.variables || usage.population || usage.base || usage.clock) {
    throw ModelError(written.at, "this must be a constant, but it depends on the agents");
  }
  try {
    Evaluator evaluator(model_);
    const Value value = evaluator.run(*code);
    if (wanted->is_scalar()) return computed(wanted, build_.constant(value, written.at));
    for (int slot = result.place.offset; slot < result.place.offset + wanted->width; ++slot)
      model_.constants.emplace_back(slot, evaluator.local(slot));
    return result;
  } catch (const Fault& fault) {
    throw ModelError(fault.at, fault.message);
  } catch (const GaveUp& limit) {
    if (is_limit(limit.cause())) throw;
    throw ModelError(written.at, limit.what());
  }
}

Operand Checker::parameter_value(const syntax::Declaration& declared, const std::string& text,
                                 const Type* wanted) {
  const Source& source = model_.sources.emplace_back(Source{"-D " + declared.name.text, text});
  const syntax::Expression written = parse_expression(source, model_.warnings);
  if (wanted == nullptr) {
    try {
      wanted = build_.widened(expression(declared.operands[0]).type);
    } catch (const NeedsCover&) {  // the default is not needed
    }
  } else if (wanted->kind == Kind::Enum && written.kind == syntax::Expression::Kind::Name &&
             !globals_.enum_value(written.name.text) &&
             globals_.find(syntax::Declaration::Kind::Def, written.name.text) == nullptr) {
    std::vector<std::string> members;
    for (const Value member : wanted->members) members.push_back(model_.enum_names[member]);
    throw ModelError(written.at, fmt::format("'{}' is not one of {}{}", written.name.text,
                                             model_.show(*wanted), did_you_mean(written.name.text, members)));
  }
  return evaluate(written, wanted);
}

Operand Checker::constant(const syntax::Declaration& declared) {
  if (const auto known = constants_.find(&declared); known != constants_.end()) return known->second;
  const Override context(context_, Context{});
  Operand value;
  inside(declared, declared.name.at, {}, [&] {
    const Type* wanted = declared.type ? type(*declared.type) : nullptr;
    const auto& given = model_.setup.parameters;
    const auto override =
        std::ranges::find(given, declared.name.text, [](const auto& pair) { return pair.first; });
    value = override == given.end() ? evaluate(declared.operands[0], wanted)
                                    : parameter_value(declared, override->second, wanted);
  });
  return constants_[&declared] = value;
}

}  // namespace popcheck
