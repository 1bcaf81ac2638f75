#include "kernel/proof/step_reads.hpp"

#include "language/typed/resolve.hpp"
#include "support/lists.hpp"
#include "support/override.hpp"

namespace popcheck::proof {
namespace {

bool is_record(const syntax::Expression& owner) {
  return owner.type != nullptr && owner.type->kind == Type::Kind::Record;
}

class StepReads {
 public:
  explicit StepReads(const Encoder& encoder) : encoder_(encoder) {}

  void add(const syntax::Declaration& declared) {
    if (!seen_.insert(&declared).second) return;
    for (const syntax::Binder& binder : declared.binders) add(binder.type);
    if (declared.type) add(*declared.type);
    add_all(declared.operands);
    if (declared.weight) add(*declared.weight);
    add(declared.body);
    for (const syntax::Variable& variable : declared.variables) {
      add(variable.binder.type);
      add_all(variable.values);
    }
    for (const syntax::Transition& row : declared.transitions) {
      add_all(row.states);
      add_ranges(row.binders);
      if (row.condition) add(*row.condition);
      if (row.weight) add(*row.weight);
    }
  }

  void add_ranges(std::span<const syntax::Binder> binders) {
    for (const syntax::Binder& binder : binders) {
      if (binder.type.kind == syntax::Type::Kind::Agent)
        unsupported(binder.name.at, "an oracle, which reads agents that take no part in its step");
      add(binder.type);
    }
  }

  std::set<std::string> fields;

 private:
  [[noreturn]] static void varies(const Location& at) {
    throw GaveUp(Cause::NotApplicable,
                 "its local states or its steps depend on the population, or on an id ({})", at.place());
  }

  void add_all(const auto& parts) {
    for (const auto& part : parts) add(part);
  }

  void add(const syntax::Name& name) {
    using enum syntax::BuiltIn;
    const auto& [kind, declared_at, declared, value] = name.symbol;
    const auto word = static_cast<syntax::BuiltIn>(value);
    if (kind == syntax::Symbol::Kind::BuiltIn &&
        (word == N || word == Mobiles || word == CvMin || word == CvMax ||
         (word == Adjacent && !encoder_.is_complete())))
      varies(name.at);
    if (declared == nullptr) return;
    require_shallow(depth_, name.at);
    const Override depth(depth_, depth_ + 1);
    const auto constant = encoder_.constants().find(declared);  // -D may have replaced its text
    if (constant == encoder_.constants().end()) return add(*declared);
    if (!std::ranges::all_of(constant->second.scalars(), &Term::is_constant)) varies(name.at);
  }

  void add(const syntax::Type& type) {
    if (type.kind == syntax::Type::Kind::Named) add(type.names[0]);
    add_all(type.bounds);
    add_all(type.parts);
  }

  void add(const syntax::Expression& written) {
    using enum syntax::Expression::Kind;
    if (written.kind == Field && !is_record(written.operands[0])) {
      if (written.name.text == "cv" || written.name.text == "id") varies(written.at);
      fields.insert(written.name.text);
    }
    if (written.kind == Name || written.kind == Call) {
      if (written.name.symbol.kind == syntax::Symbol::Kind::Variable &&
          (written.name.text == "cv" || written.name.text == "id"))
        varies(written.at);
      add(written.name);
    }
    if (written.kind == Quantifier) add_ranges(written.binders);
    add_all(written.operands);
  }

  void add(const syntax::Statement& written) {
    if (written.kind == syntax::Statement::Kind::Call) add(written.name);
    if (written.weight) add(*written.weight);
    add_ranges(written.binders);
    add_all(written.operands);
    add_all(written.body);
  }

  const Encoder& encoder_;
  std::set<const syntax::Declaration*> seen_;
  int depth_ = 0;
};

}  // namespace

std::set<std::string> fields_of_steps(const Program& program, const Encoder& encoder) {
  StepReads reads(encoder);
  for (const syntax::Declaration& declared : program.declarations) {
    using enum syntax::Declaration::Kind;
    if (declared.kind == Action) reads.add_ranges(std::span(declared.binders).subspan(1));
    if (has_item(std::array{Base, Agent, Rule, Transitions, Action}, declared.kind)) reads.add(declared);
  }
  return reads.fields;
}

}  // namespace popcheck::proof
