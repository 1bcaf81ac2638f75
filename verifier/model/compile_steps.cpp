// What can happen: the graph, rules, tables and actions.
#include <fmt/format.h>

#include "model/compiler.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

using syntax::Declaration;
using Declared = Declaration::Kind;
using Where = Context::Kind;

constexpr double kMaxArguments = 1e6;

}  // namespace

void Compiler::add_graph(const Declaration& declared) {
  const std::vector<syntax::Binder>& agents = declared.binders;
  if (agents.size() != 2 || agents[0].name.text == agents[1].name.text)
    throw ModelError(declared.name.at, "a graph takes two different agents: (base, x) or (x, y)");
  const bool with_base = agents[0].name.text == "base" || agents[1].name.text == "base";
  GraphCondition& made = graph_[with_base ? 1 : 0];
  if (made.code != nullptr)
    throw ModelError(declared.name.at, "the graph of these agents is already declared", made.at, "here");
  check_.enter({Where::OnState});
  participant(agents[0], kFirstSlot);
  participant(agents[1], with_base ? kFirstSlot : kSecondSlot);
  made = {declared.name.at, check_.condition(declared.operands[0])};
  Usage usage;
  usage.add(made.code);
  if (usage.variables)
    throw ModelError(declared.operands[0].at, "a graph may read only id, cv and constants");
}

// Binds an argument of a rule or an action to `slot`. Returns whether it is the base station instead.
bool Compiler::participant(const syntax::Binder& binder, int slot) {
  if (binder.type.kind != syntax::Type::Kind::Agent) {
    throw ModelError(binder.type.at,
                     fmt::format("'{}' is an agent here, and takes no type", binder.name.text));
  }
  if (binder.name.text != "base") {
    check_.declare(binder.name, check_.agent_in(slot));
    return false;
  }
  if (model_.has_base) return true;
  throw ModelError(binder.name.at, "there is no base station: the model has no 'base { }' block");
}

Rule Compiler::rule(const Declaration& declared) {
  const std::vector<syntax::Binder>& agents = declared.binders;
  if (agents.size() != 2 || agents[0].name.text == agents[1].name.text) {
    throw ModelError(declared.name.at, "a rule takes two different agents: (base, x) or (x, y)");
  }
  const bool with_base = agents[0].name.text == "base" || agents[1].name.text == "base";
  if (with_base && declared.roles != Roles::Unordered) {
    throw ModelError(declared.name.at, "'both ways' and 'ordered' are for rules between two mobile agents");
  }
  check_.enter({Where::Step, with_base});
  participant(agents[0], kFirstSlot);
  participant(agents[1], with_base ? kFirstSlot : kSecondSlot);
  Rule made{declared.name.text, declared.at, with_base, declared.roles,
            check_.branch({declared.name.at, "the rule"}, check_.statement(declared.body))};
  made.mobiles = {agents[0].name.text, agents[1].name.text};
  std::erase(made.mobiles, "base");
  return made;
}

void Compiler::add_rule(Rule made) {
  if (model_.rules.size() == kMaxRules)
    throw ModelError(made.at, fmt::format("a model can have at most {} rules", kMaxRules));
  model_.rules.push_back(std::move(made));
}

// All tables over one variable are one rule, which stands where the first does.
void Compiler::add_transitions(const Declaration& declared) {
  check_.enter({Where::Step});
  const std::array sides = {check_.variable(check_.agent_in(kFirstSlot), declared.name),
                            check_.variable(check_.agent_in(kSecondSlot), declared.name)};
  if (sides[0].read_only != nullptr) {
    throw ModelError(declared.name.at,
                     fmt::format("cannot assign to '{}': {}", declared.name.text, sides[0].read_only));
  }
  for (const syntax::Transition& row : declared.transitions) {
    Node*& table = tables_[declared.name.text];
    if (table == nullptr) {
      table = &build_.node(Op::Choice, declared.at);
      add_rule({"transitions " + declared.name.text, declared.at, false, Roles::Unordered, table});
    }
    check_.enter({Where::Step});
    Node& option = build_.node(Op::Option, row.states[0].at);
    option.bindings = check_.bind(row.binders, false);
    // The condition comes first, since it may guard the patterns against errors.
    option.a = row.condition ? check_.tested(*row.condition) : build_.constant(1, option.at);
    std::vector<const Node*> compute;
    std::vector<const Node*> write;
    for (std::size_t side = 0; side < 2; ++side) {
      const syntax::Expression& before = row.states[side];
      const syntax::Expression& after = row.states[side + 2];
      option.a = build_.operation(Op::And, before.at, option.a,
                                  build_.equal(sides[side], check_.expression(before), before.at));
      Operand result = build_.copy(check_.expression(after), sides[side].type, after.at);
      compute.push_back(std::exchange(result.setup, nullptr));
      write.push_back(build_.assign(sides[side], result, after.at));
    }

    option.b = check_.branch({option.at.through(row.states[3].at), "the row"},
                             build_.block({compute[0], compute[1], write[0], write[1]}, option.at));
    table->list.push_back(&option);
  }
}

std::vector<Parameter> Compiler::parameters(const std::vector<syntax::Binder>& binders) {
  std::vector<Parameter> made;
  double choices = 1;
  for (const Binding& binding : check_.bind(binders, true)) {
    const syntax::Binder& binder = binders[made.size()];
    if (binding.low != nullptr) throw ModelError(binder.type.at, "the range of an argument must be constant");
    choices *= static_cast<double>(binding.type->size());
    if (choices > kMaxArguments) {
      throw ModelError(binder.name.at, fmt::format("the arguments have more than {} values in all",
                                                   format_estimate(kMaxArguments)));
    }
    made.push_back({binder.name.text, binding});
  }
  return made;
}

void Compiler::add_action(const Declaration& declared) {
  if (declared.binders.empty())
    throw ModelError(declared.name.at, "an action takes its agent first: (x) or (base)");
  if (model_.actions.size() == kMaxActions) {
    throw ModelError(declared.name.at, fmt::format("a model can have at most {} actions", kMaxActions));
  }
  Action& made = model_.actions.emplace_back();
  made.name = declared.name.text;
  made.at = declared.at;
  made.fair = declared.fair;
  made.self = declared.binders[0].name.text;
  check_.enter({Where::Step, declared.binders[0].name.text == "base"});
  for (std::size_t i = 1; i < declared.binders.size(); ++i) {
    const syntax::Name& name = declared.binders[i].name;
    if (name.text == declared.binders[0].name.text)
      throw ModelError(name.at, fmt::format("'{}' is here twice", name.text));
  }
  made.of_base = participant(declared.binders[0], kFirstSlot);
  made.parameters = parameters({declared.binders.begin() + 1, declared.binders.end()});
  check_.move_to({.kind = Where::Step, .may_write_base = made.of_base, .is_guard = true});
  made.guard =
      declared.operands.empty() ? build_.constant(1, declared.at) : check_.tested(declared.operands[0]);
  check_.move_to({Where::Step, made.of_base});
  made.body = check_.branch({declared.name.at, "the action"}, check_.statement(declared.body));
}

void Compiler::allow_idle(const Declaration& declared) {
  if (declared.kind != Declared::Allow) return;
  for (const syntax::Binder& binder : declared.binders) {
    const std::string& name = binder.name.text;
    std::vector<std::string> known;
    const auto allow = [&](auto& steps) {
      for (auto& step : steps) {
        known.push_back(step.name.substr(step.name.find(' ') + 1));  // a table goes by its variable
        step.may_be_idle |= known.back() == name;
      }
    };
    allow(model_.rules);
    allow(model_.actions);
    if (std::ranges::count(known, name) == 0)
      throw ModelError(binder.name.at,
                       fmt::format("there is no rule or action '{}'{}", name, did_you_mean(name, known)));
  }
}

}  // namespace popcheck
