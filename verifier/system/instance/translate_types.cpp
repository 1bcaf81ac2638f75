// Types, and the constants that they are made from.

#include "kernel/evaluator.hpp"
#include "support/text.hpp"
#include "system/instance/translator.hpp"

namespace popcheck {

const Type* Translator::type(const syntax::Type& written) {
  using Written = syntax::Type::Kind;
  const Override depth = deeper(written.at);
  if (written.kind == Written::Agent) return types_.agent;
  if (written.kind == Written::Enum) return types_.add(*written.resolved);
  if (written.kind == Written::Range) {
    const Value low = evaluate(written.bounds[0], types_.integer).value->value;
    return types_.add({.low = low, .high = evaluate(written.bounds[1], types_.integer).value->value});
  }
  if (written.kind != Written::Named) {
    Type made{.kind = written.resolved->kind, .fields = written.resolved->fields};
    for (const syntax::Type& part : written.parts) made.parts.push_back(type(part));
    if (written.kind == Written::Array) enumerable(made.parts[0], written.parts[0].at);
    return types_.add_compound(std::move(made), written.at);
  }
  const Declaration* declared = written.names[0].symbol.declaration;
  if (declared == nullptr) return types_.built_in(written.names[0].text);
  if (!named_types_.contains(declared)) {
    const Override context(where_, Where::Constant);
    named_types_.emplace(declared, type(*declared->type));
  }
  return named_types_.at(declared);
}

const Type* Translator::enumerable(const Type* type, const Location& at) const {
  constexpr std::uint64_t kMaxEnumerated = 1'000'000;
  if (type->size() <= kMaxEnumerated) return type;
  throw ModelError(at, "this has {} values, and at most {} can be run through; use a smaller range",
                   with_commas(type->size()), with_commas(kMaxEnumerated));
}

std::vector<Binding> Translator::bind(std::span<const syntax::Binder> binders) {
  std::vector<Binding> bindings;
  for (const auto& [name, written] : binders) {
    Binding binding{.type = types_.integer};
    if (written.kind != syntax::Type::Kind::Range) {
      binding.type = enumerable(type(written), written.at);
    } else {
      binding.low = scalar(written.bounds[0], types_.integer);
      binding.high = scalar(written.bounds[1], types_.integer);
      if (binding.low->op == Op::Constant && binding.high->op == Op::Constant)
        binding = {
            0, enumerable(types_.add({.low = binding.low->value, .high = binding.high->value}), written.at)};
    }
    binding.slot = build_.allocate(binding.type, name.at);
    declare(name, build_.local(binding.type, binding.slot));
    bindings.push_back(binding);
  }
  return bindings;
}

// A scalar comes back as a Constant node, and anything else as slots that every frame starts with.
Operand Translator::evaluate(const Expression& written, const Type* wanted) {
  Operand result = expression(written);
  if (wanted == nullptr) wanted = result.type;
  result = wanted->is_scalar() ? computed(wanted, build_.convert(result, wanted, written.at))
                               : build_.copy(result, wanted, written.at);
  const Node* code = wanted->is_scalar() ? result.value : std::exchange(result.setup, nullptr);
  if (code->op == Op::Constant) return result;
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

Operand Translator::parameter_value(const Declaration& declared, const std::string& text,
                                    const Type* wanted) {
  const Source& source = model_.sources.emplace_back(Source{"-D " + declared.name.text, text});
  const Type& kind = *declared.resolved;
  const std::string word(trim(text));
  if (kind.kind == Type::Kind::Enum && kind.bounded && !model_.program->enum_symbols.contains(word) &&
      model_.program->find(Declared::Def, word) == nullptr &&
      word.find_first_of(" (.") == std::string::npos) {
    std::vector<std::string> members;
    for (const Value member : kind.members) members.push_back(model_.enum_names[member]);
    throw ModelError({&source, 0, static_cast<std::uint32_t>(text.size())}, "'{}' is not one of {}{}", word,
                     model_.show(kind), did_you_mean(word, members));
  }
  const Expression written = given().expression(source, Where::Constant, &kind);
  if (wanted == nullptr)
    wanted = kind.is_scalar() ? &kind : types_.widened(expression(declared.operands[0]).type);
  return evaluate(written, wanted);
}

Operand Translator::constant(const Declaration& declared) {
  if (const auto known = constants_.find(&declared); known != constants_.end()) return known->second;
  const Override context(where_, Where::Constant);
  Operand value;
  inside(declared, declared.name.at, [&] {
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
