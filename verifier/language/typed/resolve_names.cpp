// What a name stands for. There is one rule: a local hides a top-level name, and either hides a built-in one.
#include <bit>

#include "language/syntax/lexer.hpp"
#include "language/typed/operators.hpp"
#include "language/typed/resolver.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

using syntax::Symbol;

// In the order of BuiltIn: the values, and then the functions.
const std::vector<std::string> kBuiltIns = {
    "false", "true", "never", "n",   "mobiles", "cv_min", "cv_max", "meeting",   "changed",  "silent", "min",
    "max",   "abs",  "log2",  "now", "next",    "meets",  "took",   "initiates", "adjacent", "enabled"};

std::optional<BuiltIn> find_built_in(const std::string& name, bool is_called) {
  const auto found = static_cast<BuiltIn>(std::ranges::find(kBuiltIns, name) - kBuiltIns.begin());
  return found <= BuiltIn::Enabled && is_called == (found >= BuiltIn::Min) ? std::optional(found)
                                                                           : std::nullopt;
}

}  // namespace

const std::vector<std::string>& built_in_names() { return kBuiltIns; }

bool is_reserved_name(const std::string& name) {
  return name == "base" || name == "any" ||
         find_built_in(name, false).value_or(BuiltIn::Min) <= BuiltIn::CvMax;
}

const Resolver::Local* Resolver::find_local(const std::string& name) const {
  const auto found = std::find_if(locals_.rbegin(), locals_.rend(),
                                  [&](const Local& one) { return one.name->text == name; });
  return found == locals_.rend() ? nullptr : &*found;
}

// A name may be unknown only because its declaration has a mistake.
const Type* Resolver::unknown(const syntax::Name& name, const std::string& message,
                              const std::vector<std::string>& known) {
  if (findings_.may_declare(name.text) || findings_.is_full()) return nullptr;
  return error(name.at, message + did_you_mean(name.text, known));
}

const Type* Resolver::unknown_name(const syntax::Name& name, bool is_called) {
  const std::string& word = name.text;
  if (word == "base") return error(name.at, "'base' is not a value; name one of its variables, as in base.v");
  if (is_called && (word == "count" || word == "all" || word == "some" || word == "sum"))
    return unknown(name, fmt::format("'{0}' takes names, '|' and an expression, as in {0}(x | ...)", word),
                   {});
  for (const Declared role : {Declared::Agent, Declared::Base}) {
    if (program_.find_variable(role, word) == nullptr) continue;
    return unknown(
        name,
        context_.where == Where::Initial
            ? fmt::format("an initial value can read only its agent's earlier variables, not '{}'", word)
            : fmt::format("'{0}' is a variable of an agent; did you mean '{1}.{0}'?", word,
                          role == Declared::Base ? "base" : "x"),
        {});
  }
  if (findings_.is_full()) return nullptr;
  std::vector<std::string> known = program_.names(Declared::Def);
  known.insert(known.end(), program_.enum_names.begin(), program_.enum_names.end());
  std::ranges::copy_if(kBuiltIns, std::back_inserter(known),
                       [](const std::string& one) { return one != "n"; });
  known.emplace_back("base");
  for (const Local& local : locals_) known.push_back(local.name->text);
  const std::string near = did_you_mean(word, known);
  return unknown(
      name, fmt::format("unknown name '{}'{}", word, is_called && near.empty() ? advice_on_name(word) : near),
      {});
}

// In a def or a proc it is kept, for each caller to answer for.
void Resolver::use(const Use& use) {
  using enum Use::Kind;
  if (context_.where == Where::Anywhere) {
    if (!has_item(*context_.uses, use.kind, &Use::kind)) context_.uses->push_back(use);
    return;
  }
  const Where where = context_.where;
  const bool is_alone = where == Where::Constant || where == Where::Initial;
  const auto forbid = [&](bool is_wrong, std::string_view message) {
    if (is_wrong) error(use.at, fmt::format(fmt::runtime(message), use.at.text()));
  };
  if (context_.no_variables != nullptr)
    forbid(use.kind == Variable || use.kind == Silent || use.kind == Enabled, context_.no_variables);
  forbid(use.kind == Agents && is_alone, "a constant or an initial value cannot depend on other agents");
  forbid(use.kind == ReadsBase && is_alone, "a constant or an initial value cannot read the base station");
  forbid(use.kind == Adjacent && (is_alone || context_.is_graph),
         "a constant, an initial value or the graph itself cannot ask what is adjacent");
  forbid(use.kind == Ghost && is_alone, "a constant or an agent's initial value cannot read a ghost");
  forbid(use.kind == Enabled && is_alone, "a constant or an initial value cannot ask what is enabled");
  forbid(use.kind == WritesBase && !context_.may_write_base,
         "cannot assign to '{}': the base station takes no part in this step");
  forbid(use.kind == Clock && where != Where::Step, "only a rule or an action can call now()");
  forbid(use.kind == Silent && where < Where::OnState,
         "'silent' is about all steps of all agents, so it belongs in a property or an 'init'");
  forbid((use.kind == OfStep || use.kind == Next) && where < Where::OnStep,
         "'{}' is about a step, so it belongs after 'every step' or 'steps where'");
  forbid(use.kind == Next && where == Where::InNext, "next() cannot stand inside next()");
}

const Type* Resolver::name(Expression& written) {
  syntax::Name& name = written.name;
  Declaration* declared = program_.find(Declared::Def, name.text);
  const bool is_enum_name = program_.enum_symbols.contains(name.text);
  if (const Local* local = find_local(name.text)) {
    if (local->kind == Symbol::Kind::Variable &&
        (is_enum_name || declared != nullptr || is_reserved_name(name.text))) {
      return error(name.at, "'{}' could mean this agent's variable or {}; rename one", name.text,
                   is_enum_name ? "the enum name" : "the top-level name");
    }
    if (context_.where == Where::InNext && !local->made_in_next && local->type != nullptr &&
        local->type->has_stamp())
      return error(name.at, "a stamp from before the step means nothing in next(): stamps are renumbered");
    name.symbol = {local->kind, local->name};
    written.known = local->known;
    return local->type;
  }
  if (is_enum_name && declared != nullptr) return nullptr;  // the clash has been reported
  if (is_enum_name) {
    name.symbol = program_.enum_symbols.at(name.text);
    return types_.add({.kind = Type::Kind::Enum, .members = {name.symbol.value}});
  }
  if (declared == nullptr && !is_reserved_name(name.text) &&
      program_.find_variable(Declared::Ghost, name.text) != nullptr)
    return ghost(written);
  if (declared == nullptr) return built_in(written, false);
  pass(*declared, name, written.operands);
  if (declared->kind == Declared::Const) written.known = declared->operands[0].known;
  return declared->resolved;
}

const Type* Resolver::call(Expression& written) {
  syntax::Name& name = written.name;
  Declaration* def = program_.find(Declared::Def, name.text);
  if (def != nullptr && def->kind == Declared::Def) {
    pass(*def, name, written.operands);
    return def->resolved;
  }
  if (find_built_in(name.text, true)) return built_in(written, true);
  if (program_.find(Declared::Proc, name.text) != nullptr)
    return error(name.at, "'{}' is a proc, and has no value", name.text);
  if (def != nullptr || find_local(name.text) != nullptr || program_.enum_symbols.contains(name.text))
    return error(name.at, "'{}' is a value, and takes no arguments", name.text);
  return unknown_name(name, true);
}

void Resolver::pass(Declaration& callee, syntax::Name& name, std::vector<Expression>& arguments) {
  name.symbol = {Symbol::Kind::Declaration, &callee.name, &callee};
  named(callee, name.at);
  const bool fits = has_arguments(name, arguments.size(), callee.binders.size(), callee.binders.size());
  for (std::size_t i = 0; i < arguments.size(); ++i)
    expression(arguments[i], fits ? callee.binders[i].type.resolved : nullptr);
  for (const Use& one : std::vector(callee.uses)) use(one);
}

bool Resolver::has_arguments(const syntax::Name& name, std::size_t given, std::size_t least,
                             std::size_t most) {
  if (least <= given && given <= most) return true;
  const std::string wanted = given < least ? (least < most ? "at least " : "") + counted(least, "argument")
                                           : (least < most ? "at most " : "") + counted(most, "argument");
  error(name.at, "'{}' takes {}, but has {} here", name.text, wanted, given);
  return false;
}

const Type* Resolver::built_in(Expression& written, bool is_called) {
  using enum BuiltIn;
  const std::optional<BuiltIn> found = find_built_in(written.name.text, is_called);
  if (!found) return unknown_name(written.name, is_called);
  written.name.symbol = {.kind = Symbol::Kind::BuiltIn, .value = static_cast<Value>(*found)};
  std::vector<Expression>& arguments = written.operands;
  const auto takes = [&](std::size_t least, std::size_t most) {
    return has_arguments(written.name, arguments.size(), least, most);
  };
  if (found == Meeting || found == Changed || found == Meets || found == Took || found == Initiates)
    use({Use::Kind::OfStep, written.name.at});
  switch (*found) {
    case False:
    case True: written.known = found == True ? 1 : 0; break;
    case Never: return types_.stamp;
    case N:
    case Mobiles:
    case CvMin:
    case CvMax: return types_.integer;
    case Meeting:
    case Changed: break;
    case Silent: use({Use::Kind::Silent, written.at}); break;
    case Min:
    case Max: return takes(2, 16) ? arithmetic(written, *found) : nullptr;
    case Abs:
    case Log2: return takes(1, 1) ? arithmetic(written, *found) : nullptr;
    case Now:
      if (takes(0, 0)) use({Use::Kind::Clock, written.at});
      return types_.stamp;
    case Next: return takes(1, 1) ? next(written) : nullptr;
    case Meets:
      for (std::size_t i = 0, count = takes(1, 2) ? arguments.size() : 0; i < count; ++i)
        agent_or_base(arguments[i]);
      break;
    case Took:
      if (takes(1, 2)) find_action(arguments[0]);
      if (arguments.size() == 2) agent_or_base(arguments[1]);
      break;
    case Initiates:
      if (takes(1, 1)) expression(arguments[0], types_.agent);
      if (!program_.has(Declared::Pairs) && !findings_.may_declare("pairs"))
        error(written.name.at, "a meeting has an initiator only after 'pairs ordered'");
      break;
    case Adjacent:
      use({Use::Kind::Adjacent, written.at});
      for (std::size_t i = 0, count = takes(2, 2) ? 2 : 0; i < count; ++i) agent_or_base(arguments[i]);
      break;
    case Enabled:
      if (takes(2, 2)) enabled(written);
      break;
  }
  return types_.boolean;
}

const Type* Resolver::arithmetic(Expression& written, BuiltIn function) {
  std::vector<Expression>& arguments = written.operands;
  const Type* first = expression(arguments[0]);
  const Type* result =
      first == nullptr || (first->kind == Type::Kind::Stamp && arguments.size() > 1) ? first : types_.integer;
  require(arguments[0], result);
  std::optional<Value>& known = written.known = arguments[0].known;
  for (Expression& other : std::span(arguments).subspan(1)) {
    expression(other, result);
    known = known && other.known ? apply(function == BuiltIn::Min ? Op::Min : Op::Max, *known, *other.known)
                                 : std::nullopt;
  }
  if (known && function == BuiltIn::Abs) known = apply(Op::Abs, *known, 0);
  if (known && function == BuiltIn::Log2)
    known = known > 0 ? std::optional<Value>(std::bit_width(static_cast<std::uint64_t>(*known - 1)))
                      : std::nullopt;
  return result;
}

const Type* Resolver::next(Expression& written) {
  use({Use::Kind::Next, written.name.at});
  Expression& operand = written.operands[0];
  if (operand.kind == Expression::Kind::Name && find_local(operand.name.text) != nullptr) {
    return error(
        written.at,
        "no step changes '{}', which is an argument or a bound name; apply next() to the variable itself",
        operand.name.text);
  }
  const Override context(context_, Context{Where::InNext});
  const Type* inner = expression(operand);
  if (inner == nullptr || !inner->has_stamp()) return inner;
  return error(written.at, "next() of a stamp means nothing: stamps are renumbered after each step");
}

void Resolver::enabled(Expression& written) {
  use({Use::Kind::Enabled, written.at});
  Expression& taker = written.operands[1];
  agent_or_base(taker);
  Declaration* action = find_action(written.operands[0]);
  if (action == nullptr || action->binders.empty()) return;
  const bool of_base = action->binders[0].name.text == "base";
  if (of_base != (taker.name.symbol.kind == Symbol::Kind::Base))
    error(taker.at, "'{}' is an action of {}", action->name.text,
          of_base ? "the base station" : "a mobile agent");
  named(*action, written.at);
}

Declaration* Resolver::find_action(Expression& written) {
  constexpr auto kAction = Declared::Action;
  const syntax::Name name{std::string(written.at.text()), written.at};
  Declaration* found = program_.find(kAction, name.text);
  if (found == nullptr) unknown(name, fmt::format("unknown action '{}'", name.text), program_.names(kAction));
  if (found != nullptr) written.name.symbol = {Symbol::Kind::Declaration, &found->name, found};
  return found;
}

bool Resolver::is_base(syntax::Name& name) {
  if (name.text != "base") return false;
  name.symbol.kind = Symbol::Kind::Base;
  if (program_.has(Declared::Base) || findings_.may_declare("base")) return true;
  error(name.at, "there is no base station: the model has no 'base { }' block");
  findings_.unread.insert("base");  // once is enough
  return true;
}

void Resolver::agent_or_base(Expression& written) {
  if (written.kind != Expression::Kind::Name || !is_base(written.name)) expression(written, types_.agent);
}

const Type* Resolver::variable(Declared role, syntax::Name& name, const Location& at) {
  const bool of_base = role == Declared::Base;
  name.symbol.kind = Symbol::Kind::Variable;
  if (name.text == "cv" || (name.text == "id" && !of_base)) return types_.integer;
  if (const syntax::Variable* found = program_.find_variable(role, name.text)) {
    name.symbol.name = &found->binder.name;
    use({Use::Kind::Variable, at});
    return found->binder.type.resolved;
  }
  if (of_base && !program_.has(role)) return nullptr;
  std::vector<std::string> known;
  for (const syntax::Variable* other : program_.variables(role)) known.push_back(other->binder.name.text);
  return unknown(
      name,
      fmt::format("{} has no variable '{}'", of_base ? "the base station" : "a mobile agent", name.text),
      known);
}

const Type* Resolver::ghost(Expression& written) {
  syntax::Name& name = written.name;
  const syntax::Variable* found = program_.find_variable(Declared::Ghost, name.text);
  if (found == nullptr) {
    const auto name_of = [](const syntax::Variable* one) { return one->binder.name.text; };
    return unknown(name, fmt::format("there is no ghost '{}'", name.text),
                   mapped(program_.variables(Declared::Ghost), name_of));
  }
  name.symbol = {Symbol::Kind::Ghost, &found->binder.name};
  use({Use::Kind::Variable, written.at});
  use({Use::Kind::Ghost, written.at});
  return found->binder.type.resolved;
}

// The word is free, so `ghost.v` may also be about an agent or a record of that name.
bool Resolver::is_ghost_block(const Expression& field) const {
  if (!field.operands[0].is(Expression::Kind::Name, "ghost") || !program_.has(Declared::Ghost)) return false;
  const Local* local = find_local("ghost");
  if (local == nullptr) return program_.find(Declared::Def, "ghost") == nullptr;
  return local->type != nullptr && local->type->kind == Type::Kind::Agent &&
         program_.find_variable(Declared::Agent, field.name.text) == nullptr &&
         program_.find_variable(Declared::Ghost, field.name.text) != nullptr;
}

const Type* Resolver::member(Expression& written) {
  Expression& owner = written.operands[0];
  if (is_ghost_block(written)) return ghost(written);
  if (owner.kind == Expression::Kind::Name && is_base(owner.name)) {
    use({Use::Kind::ReadsBase, written.at});
    return variable(Declared::Base, written.name, written.at);
  }
  const Type* whole = expression(owner);
  if (whole == nullptr) return nullptr;
  if (whole->kind == Type::Kind::Agent) return variable(Declared::Agent, written.name, written.at);
  if (const Type* part = whole->part(written.name.text)) return part;
  return unknown(written.name, fmt::format("{} has no field '{}'", show(whole), written.name.text),
                 whole->fields);
}

}  // namespace popcheck
