// What a name stands for: a local, a variable, a built-in, or a def, which is written out at each call.
#include <fmt/format.h>

#include "model/checker.hpp"
#include "support/text.hpp"
#include "syntax/advice.hpp"

namespace popcheck {
namespace {

using Declared = syntax::Declaration::Kind;
using Where = Context::Kind;
using syntax::Expression;

}  // namespace

void require_arguments(const syntax::Name& name, std::size_t given, std::size_t least, std::size_t most) {
  if (least <= given && given <= most) return;
  const std::string wanted = given < least ? (least < most ? "at least " : "") + counted(least, "argument")
                                           : (least < most ? "at most " : "") + counted(most, "argument");
  throw ModelError(name.at, fmt::format("'{}' takes {}, but has {} here", name.text, wanted, given));
}

Checker::Checker(Model& model, Builder& builder, Globals& globals)
    : model_(model), build_(builder), globals_(globals) {}

void Checker::enter(Context context) {
  context_ = context;
  locals_.clear();
}

void Checker::declare(const syntax::Name& name, Operand operand) {
  if (name.text == "base" || name.text == "true" || name.text == "false" || name.text == "never") {
    if (context_.kind != Where::Initial) {
      throw ModelError(name.at, fmt::format("'{}' is built in; choose another name", name.text));
    }
  }
  locals_.push_back({name.text, operand, context_.kind == Where::InNext});
}

const Local* Checker::find_local(const std::string& name) const {
  const auto found =
      std::find_if(locals_.rbegin(), locals_.rend(), [&](const Local& l) { return l.name == name; });
  return found == locals_.rend() ? nullptr : &*found;
}

Operand Checker::agent_in(int slot) const {
  Operand agent = build_.local(build_.agent(), slot);
  agent.read_only = "it names an agent";
  return agent;
}

bool Checker::is_base(const Expression& written) const {
  if (written.kind != Expression::Kind::Name || written.name.text != "base") return false;
  if (!model_.has_base)
    throw ModelError(written.at, "there is no base station: the model has no 'base { }' block");
  return true;
}

void Checker::require_step(const syntax::Name& name) const {
  if (context_.kind == Where::OnStep || context_.kind == Where::InNext || context_.kind == Where::Uncalled)
    return;
  throw ModelError(
      name.at,
      fmt::format("'{}' is about a step, so it belongs after 'every step' or 'steps where'", name.text));
}

Operand Checker::name(const Expression& written) {
  const syntax::Name& name = written.name;
  const std::optional<Value> enum_value = globals_.enum_value(name.text);
  if (const Local* local = find_local(name.text)) {
    if (local->operand.place.agent != kFrame &&
        (enum_value || globals_.find(Declared::Def, name.text) != nullptr || is_built_in_value(name.text))) {
      throw ModelError(name.at, fmt::format("'{}' could mean this agent's variable or {}; rename one",
                                            name.text, enum_value ? "the enum name" : "the top-level name"));
    }
    if (context_.kind == Where::InNext && !local->made_in_next && local->operand.type->has_stamp()) {
      throw ModelError(name.at,
                       "a stamp from before the step means nothing in next(): stamps are renumbered");
    }
    return local->operand;
  }
  if (const std::optional<Operand> value = built_in_value(name)) return *value;
  if (enum_value) {
    Type single;
    single.kind = Type::Kind::Enum;
    single.members = {*enum_value};
    return computed(build_.type(std::move(single)), build_.constant(*enum_value, name.at));
  }
  const syntax::Declaration* declared = globals_.find(Declared::Def, name.text);
  if (declared == nullptr && name.text == "silent") return silent(name);
  if (declared == nullptr) unknown_name(name);
  return declared->kind == Declared::Def ? call_def(*declared, written) : constant(*declared);
}

std::optional<Operand> Checker::built_in_value(const syntax::Name& name) {
  const std::string& word = name.text;
  const auto value = [&](const Type* type, Value number) {
    return computed(type, build_.constant(number, name.at));
  };
  if (word == "true" || word == "false") return value(build_.boolean(), word == "true" ? 1 : 0);
  if (word == "never") return value(build_.stamp(), 0);
  if (word == "meeting" || word == "changed") {
    require_step(name);
    return computed(build_.boolean(), &build_.node(word == "meeting" ? Op::Meeting : Op::Changed, name.at));
  }
  const Setup& setup = model_.setup;
  const bool real = context_.sees_real_population() || setup.design_for.empty();
  const std::vector<int>& cover = real ? setup.cover : setup.design_for;
  const Value agents = real ? setup.agents : std::ssize(cover);
  if (word == "n") return value(build_.integer(), agents);
  if (word == "mobiles") return value(build_.integer(), agents - model_.first_mobile());
  if (word != "cv_min" && word != "cv_max") return std::nullopt;
  if (cover.empty()) throw NeedsCover(name.at);
  return value(build_.integer(), word == "cv_min" ? std::ranges::min(cover) : std::ranges::max(cover));
}

void Checker::unknown_name(const syntax::Name& name, bool is_called) {
  if (name.text == "base")
    throw ModelError(name.at, "'base' is not a value; name one of its variables, as in base.v");
  for (const bool of_base : {false, true}) {
    if (std::ranges::count(globals_.fields(of_base), name.text, &Field::name) == 0) continue;
    throw ModelError(
        name.at,
        context_.kind == Where::Initial
            ? fmt::format("an initial value can read only its agent's earlier variables, not '{}'", name.text)
            : fmt::format("'{0}' is a variable of an agent; did you mean '{1}.{0}'?", name.text,
                          of_base ? "base" : "x"));
  }
  std::vector<std::string> known = globals_.names(Declared::Def);
  known.insert(known.end(), model_.enum_names.begin(), model_.enum_names.end());
  known.insert(known.end(), {"mobiles", "cv_min", "cv_max", "true",    "false", "never",    "meeting",
                             "changed", "base",   "min",    "max",     "abs",   "now",      "next",
                             "meets",   "took",   "silent", "enabled", "log2",  "initiates"});
  for (const Local& local : locals_) known.push_back(local.name);
  const std::string near = did_you_mean(name.text, known);
  const std::string advice = is_called && near.empty() ? advice_on_name(name.text) : near;
  throw ModelError(name.at, fmt::format("unknown name '{}'{}", name.text, advice));
}

Operand Checker::variable(const Operand& agent, const syntax::Name& name) {
  const bool in_slot = agent.value == nullptr && agent.place.agent == kFrame && agent.place.shift == nullptr;
  const Operand holder = in_slot ? agent : build_.copy(agent, build_.agent(), name.at);
  const bool of_base = holder.place.offset == kBaseSlot;
  Operand result;
  result.place.agent = holder.place.offset;
  result.setup = holder.setup;
  if (name.text == "cv" || (name.text == "id" && !of_base)) {
    result.type = build_.integer();
    result.place.offset = name.text == "cv" ? kCoverSlot : kIdSlot;
    result.read_only = "it is built in";
    return result;
  }
  const std::vector<Field>& fields = globals_.fields(of_base);
  const auto field = std::ranges::find(fields, name.text, &Field::name);
  if (field == fields.end()) {
    std::vector<std::string> known;
    for (const Field& other : fields) known.push_back(other.name);
    throw ModelError(name.at,
                     fmt::format("{} has no variable '{}'{}", of_base ? "the base station" : "a mobile agent",
                                 name.text, did_you_mean(name.text, known)));
  }
  (field->fixed ? reads_.fixed : reads_.others).insert(name.text);
  result.type = field->type;
  result.place.offset = field->offset;
  result.read_only = nullptr;
  if (field->fixed) result.read_only = "it is fixed";
  if (of_base && !context_.may_write_base) result.read_only = "the base station takes no part in this step";
  return result;
}

Operand Checker::member(const Expression& written) {
  const Expression& owner = written.operands[0];
  const bool of_base = is_base(owner);
  if (of_base && (context_.kind == Where::Constant || context_.kind == Where::Initial)) {
    throw ModelError(written.at, "a constant or an initial value cannot read the base station");
  }
  const Operand whole = of_base ? agent_in(kBaseSlot) : expression(owner);
  if (whole.type->kind == Type::Kind::Agent) return variable(whole, written.name);
  const std::vector<std::string>& fields = whole.type->fields;
  const auto found = std::ranges::find(fields, written.name.text);
  if (found == fields.end()) {
    throw ModelError(written.name.at,
                     fmt::format("{} has no field '{}'{}", model_.show(*whole.type), written.name.text,
                                 did_you_mean(written.name.text, fields)));
  }
  return build_.field(whole, static_cast<std::size_t>(found - fields.begin()));
}

Operand Checker::call(const Expression& written) {
  const syntax::Name& name = written.name;
  const std::vector<Expression>& arguments = written.operands;
  if (name.text == "min" || name.text == "max" || name.text == "abs") {
    const bool unary = name.text == "abs";
    require_arguments(name, arguments.size(), unary ? 1 : 2, unary ? 1 : 16);
    const Operand first = expression(arguments[0]);
    const Type* type = !unary && first.type->kind == Type::Kind::Stamp ? first.type : build_.integer();
    const Node* value = build_.convert(first, type, arguments[0].at);
    if (unary) value = build_.operation(Op::Abs, written.at, value, build_.constant(0, written.at));
    for (std::size_t i = 1; i < arguments.size(); ++i) {
      value = build_.operation(name.text == "min" ? Op::Min : Op::Max, written.at, value,
                               scalar(arguments[i], type));
    }
    return computed(type, value);
  }
  if (name.text == "now") {
    require_arguments(name, arguments.size(), 0, 0);
    if (context_.kind != Where::Step && context_.kind != Where::Uncalled) {
      throw ModelError(written.at, "only a rule or an action can call now()");
    }
    return computed(build_.stamp(), &build_.node(Op::Now, written.at));
  }
  if (name.text == "next") return next(written);
  if (name.text == "meets" || name.text == "took") return step_function(written);
  const syntax::Declaration* def = globals_.find(Declared::Def, name.text);
  if (def != nullptr && def->kind == Declared::Def) return call_def(*def, written);
  if (const std::optional<Operand> value = later_function(written)) return *value;
  if (globals_.find(Declared::Proc, name.text) != nullptr) {
    throw ModelError(name.at, fmt::format("'{}' is a proc, and has no value", name.text));
  }
  if (def != nullptr || find_local(name.text) != nullptr || globals_.enum_value(name.text)) {
    throw ModelError(name.at, fmt::format("'{}' is a value, and takes no arguments", name.text));
  }
  unknown_name(name, true);
}

Operand Checker::step_function(const Expression& written) {
  const std::vector<Expression>& arguments = written.operands;
  require_step(written.name);
  require_arguments(written.name, arguments.size(), 1, 2);
  const auto agent = [&](const Expression& e) {
    return is_base(e) ? build_.constant(0, e.at) : scalar(e, build_.agent());
  };
  const auto node = [&](Op op, const Node* a, const Node* b = nullptr) {
    return build_.operation(op, written.at, a, b);
  };
  if (written.name.text == "meets") {
    const Node* meets = node(Op::Meets, agent(arguments[0]));
    if (arguments.size() == 2) {
      meets = node(Op::And, meets, node(Op::Meets, agent(arguments[1])));
      meets = node(Op::And, meets, node(Op::NotEqual, agent(arguments[0]), agent(arguments[1])));
    }
    return computed(build_.boolean(), meets);
  }
  const std::string wanted(arguments[0].at.text());
  const std::optional<int> action = globals_.action_number(wanted);
  if (!action) {
    throw ModelError(arguments[0].at, fmt::format("unknown action '{}'{}", wanted,
                                                  did_you_mean(wanted, globals_.names(Declared::Action))));
  }
  const Node* taker = arguments.size() == 2 ? agent(arguments[1]) : nullptr;
  Node& took = build_.node(Op::Took, written.at);
  took.value = *action;
  took.a = taker;
  return computed(build_.boolean(), &took);
}

Operand Checker::next(const Expression& written) {
  require_step(written.name);
  require_arguments(written.name, written.operands.size(), 1, 1);
  if (context_.kind == Where::InNext) throw ModelError(written.at, "next() cannot stand inside next()");
  const Expression& operand = written.operands[0];
  if (operand.kind == Expression::Kind::Name && find_local(operand.name.text) != nullptr) {
    throw ModelError(
        written.at,
        fmt::format(
            "no step changes '{}', which is an argument or a bound name; apply next() to the variable itself",
            operand.name.text));
  }
  const Override context(context_, Context{Where::InNext});
  Operand inner = expression(written.operands[0]);
  if (inner.type->has_stamp()) {
    throw ModelError(written.at, "next() of a stamp means nothing: stamps are renumbered after each step");
  }
  if (inner.type->is_scalar()) {
    return computed(inner.type, build_.operation(Op::Next, written.at, build_.read(inner, written.at)));
  }
  inner = build_.copy(inner, inner.type, written.at);
  inner.setup = build_.operation(Op::Next, written.at, inner.setup);
  return inner;
}

void Checker::inside(const syntax::Declaration& declared, const Location& use, std::vector<Local> locals,
                     FunctionRef<void()> check) {
  if (const auto first = std::ranges::find(open_, &declared); first != open_.end()) {
    std::string chain;
    for (auto link = first; link != open_.end(); ++link) chain += (*link)->name.text + " -> ";
    throw ModelError(use, fmt::format("'{0}' depends on itself ({1}{0}), and there is no recursion",
                                      declared.name.text, chain));
  }
  std::vector<const syntax::Declaration*> longer = open_;
  longer.push_back(&declared);
  const Override open(open_, std::move(longer));
  const Override scope(locals_, std::move(locals));
  check();
}

// Arguments are passed by value. A def changes nothing, so it can share a constant or a local with its
// caller.
std::vector<Local> Checker::pass(const syntax::Declaration& callee, const std::vector<Expression>& arguments,
                                 const Location& at, std::vector<const Node*>& setup) {
  require_arguments({callee.name.text, at}, arguments.size(), callee.binders.size(), callee.binders.size());
  std::vector<Local> passed;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Location& place = arguments[i].at;
    const Type* wanted = nullptr;
    inside(callee, at, {}, [&] { wanted = type(callee.binders[i].type); });
    Operand value =
        wanted->is_scalar() ? computed(wanted, scalar(arguments[i], wanted)) : expression(arguments[i]);
    const bool shared = callee.kind == Declared::Def && value.value != nullptr;
    if (shared && value.value->op == Op::Local) {
      value = build_.local(wanted, value.value->offset);
    } else if (!shared || value.value->op != Op::Constant) {
      value = build_.copy(value, wanted, place);
      setup.push_back(std::exchange(value.setup, nullptr));
      value.read_only = nullptr;
    }
    passed.push_back({callee.binders[i].name.text, value, context_.kind == Where::InNext});
  }
  return passed;
}

Operand Checker::call_def(const syntax::Declaration& def, const Expression& written) {
  std::vector<const Node*> setup;
  Operand result;
  inside(def, written.at, pass(def, written.operands, written.at, setup), [&] {
    if (phrase_ != nullptr) {
      phrase_->kind = Phrase::Kind::Def;
      phrase_->setup = build_.block(setup, written.at);
      note_names(locals_);
    }
    result = expression(def.operands[0]);
  });
  if (result.type->is_scalar()) {
    return computed(result.type,
                    build_.then(build_.block(setup, written.at), build_.read(result, written.at)));
  }
  setup.push_back(result.setup);
  result.setup = build_.block(setup, written.at);
  result.read_only = "it is the value of a def";
  return result;
}

void Checker::check_uncalled(const syntax::Declaration& declared) {
  enter({Where::Uncalled, true});
  for (const auto& [name, written] : declared.binders) {
    if (find_local(name.text) != nullptr)
      throw ModelError(name.at, fmt::format("'{}' is here twice", name.text));
    const Type* wanted = type(written);
    Operand argument = build_.local(wanted, build_.allocate(wanted, name.at));
    argument.read_only = nullptr;
    declare(name, argument);
  }
  inside(declared, declared.name.at, locals_, [&] {
    declared.kind == Declared::Def
        ? static_cast<void>(expression(declared.operands[0]))
        : static_cast<void>(branch({declared.name.at, "the proc"}, statement(declared.body)));
  });
}

}  // namespace popcheck
