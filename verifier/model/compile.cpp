// From a program's declarations to a model.
#include <array>
#include <set>

#include <fmt/format.h>

#include "model/checker.hpp"
#include "model/graph.hpp"
#include "support/sizes.hpp"
#include "support/text.hpp"
#include "syntax/parser.hpp"

namespace popcheck {
namespace {

using syntax::Declaration;
using Declared = Declaration::Kind;
using Where = Context::Kind;

constexpr int kMaxSlots = 4096;
constexpr double kMaxArguments = 1e6;

class Compiler {
 public:
  explicit Compiler(Model& model)
      : model_(model), build_(model), globals_(model), check_(model, build_, globals_) {}

  void run(const std::vector<Source>& probes) {
    check_parameter_names();
    model_.has_ordered_pairs = std::ranges::count(declarations(), Declared::Pairs, &Declaration::kind) > 0;
    for (const bool of_base : {true, false}) lay_out(of_base);
    build_.stamp()->high = model_.stamps;
    for (const bool of_base : {true, false}) initial_values(of_base);
    for (const Declaration& declared : declarations()) add(declared);
    for (const Declaration& declared : declarations()) allow_idle(declared);
    for (const std::string& text : model_.setup.inits) {
      check_.take_reads();
      add_init(parse_expression(model_.sources.emplace_back("--init", text), model_.warnings));
      model_.added_inits.push_back(check_.take_reads());
    }
    for (const Source& probe : probes) {
      model_.probes.push_back(
          property(parse_file(model_.sources.emplace_back(probe), model_.warnings).declarations.at(0)));
    }
    if (!model_.setup.legitimate.empty()) add_convergence();
    if (!model_.setup.target.empty())
      model_.target = given_condition(model_.setup.target_option, model_.setup.target, Form::Reachable);
    note_usage();
    lay_graph(model_, graph_);
    if (model_.reads_ids && model_.agents() > kMaxAgents)
      throw InputError(
          fmt::format("a model that reads 'id' can have at most {} agents", with_commas(kMaxAgents)));
    find_premises();
    model_.properties.push_back({.name = std::string(kNoErrors), .form = Form::NoErrors});
    if (!model_.setup.legitimate.empty()) model_.convergence = &model_.properties.back() - 1;
    // A def is checked anew at each call.
    std::set<std::pair<const Source*, std::uint32_t>> warned;
    std::erase_if(model_.warnings,
                  [&](const Warning& one) { return !warned.emplace(one.at.source, one.at.offset).second; });
  }

 private:
  const std::vector<Declaration>& declarations() const { return model_.program->declarations; }

  void check_parameter_names() const {
    std::set<std::string> seen;
    for (const auto& [name, value] : model_.setup.parameters) {
      if (!seen.insert(name).second) throw InputError(fmt::format("the param '{}' is set twice", name));
      require_param(*model_.program, name);
    }
  }

  std::vector<const syntax::Variable*> variables(bool of_base) const {
    std::vector<const syntax::Variable*> found;
    for (const Declaration& declared : declarations()) {
      if (declared.kind != (of_base ? Declared::Base : Declared::Agent)) continue;
      for (const syntax::Variable& variable : declared.variables) found.push_back(&variable);
    }
    return found;
  }

  void add_slots(Role& role, const std::string& name, const Type* type, const syntax::Variable& variable) {
    const Location& at = variable.binder.type.at;
    if (type->kind == Type::Kind::Array) {
      const Type& indices = *type->parts[0];
      for (std::uint64_t i = 0; i < indices.size(); ++i) {
        add_slots(role, fmt::format("{}[{}]", name, model_.show(indices.at(i), indices)), type->parts[1],
                  variable);
      }
    } else if (type->kind == Type::Kind::Record) {
      for (std::size_t i = 0; i < type->parts.size(); ++i) {
        add_slots(role, name + "." + type->fields[i], type->parts[i], variable);
      }
    } else {
      if (!type->bounded) throw ModelError(at, "a variable needs a finite type, such as 0..10, and not int");
      if (type->size() == 0) throw ModelError(at, fmt::format("the range {} is empty", model_.show(*type)));
      if (role.width() > kMaxSlots)
        throw ModelError(at, fmt::format("an agent can hold at most {} values", kMaxSlots));
      if (type->kind == Type::Kind::Stamp) {
        if (variable.fixed) throw ModelError(at, "a stamp cannot be fixed, since stamps are renumbered");
        model_.stamps += &role == &model_.base ? 1 : model_.agents() - model_.first_mobile();
      }
      role.slots.push_back({name, type, variable.fixed});
    }
  }

  void lay_out(bool of_base) {
    Role& role = of_base ? model_.base : model_.mobile;
    role.slots = {{"cv", build_.integer(), true}, {"id", build_.integer(), true}};
    std::map<std::string, Location> seen;
    for (const syntax::Variable* variable : variables(of_base)) {
      const syntax::Name& name = variable->binder.name;
      if (name.text == "cv" || name.text == "id") {
        throw ModelError(name.at, fmt::format("'{}' is built in; choose another name", name.text));
      }
      if (const auto [first, is_new] = seen.emplace(name.text, name.at); !is_new) {
        throw ModelError(name.at, fmt::format("'{}' is already declared", name.text), first->second,
                         "the first declaration is here");
      }
      check_.enter({Where::Constant});
      const Type* type = check_.type(variable->binder.type);
      globals_.fields(of_base).push_back({name.text, type, role.width(), variable->fixed});
      add_slots(role, name.text, type, *variable);
    }
  }

  // Code that gives `target` any value of its type.
  const Node* any_value(const Operand& target, const Location& at) {
    Node& option = build_.node(Op::Option, at);
    option.bindings = {{build_.allocate(target.type, at), target.type}};
    option.b = build_.assign(target, build_.local(target.type, option.bindings[0].slot), at);
    Node& choice = build_.node(Op::Choice, at);
    choice.list = {&option};
    return &choice;
  }

  void initial_values(bool of_base) {
    Role& role = of_base ? model_.base : model_.mobile;
    const Operand self = check_.agent_in(of_base ? kBaseSlot : kFirstSlot);
    std::vector<const Node*> code;
    check_.enter({Where::Initial, true});
    const auto make_readable = [&](const syntax::Name& name) {
      check_.declare(name, check_.variable(self, name));
    };
    make_readable({"cv", {}});
    if (!of_base) make_readable({"id", {}});
    for (const syntax::Variable* variable : variables(of_base)) {
      const syntax::Name& name = variable->binder.name;
      Operand target = check_.variable(self, name);
      if (variable->start == syntax::Variable::Start::Any) {
        for (int left = target.type->width; left > 0; --left, ++target.place.offset) {
          target.type = role.slots[target.place.offset].type;
          role.initial_states *= static_cast<double>(target.type->size());
          code.push_back(any_value(target, name.at));
        }
      } else {
        if (variable->values.empty()) throw ModelError(name.at, "'any of' needs at least one value");
        Node& choice = build_.node(Op::Choice, name.at);
        for (const syntax::Expression& value : variable->values) {
          const Node* store = build_.assign(target, check_.expression(value), value.at);
          choice.list.push_back(build_.operation(Op::Option, value.at, nullptr, store));
        }
        role.initial_states *= static_cast<double>(variable->values.size());
        code.push_back(&choice);
      }
      make_readable(name);
    }
    role.initialize = build_.block(code, {});
  }

  void add(const Declaration& declared) {
    switch (declared.kind) {
      case Declared::Init: return add_init(declared.operands[0]);
      case Declared::Rule: return add_rule(rule(declared));
      case Declared::Transitions: return add_transitions(declared);
      case Declared::Action: return add_action(declared);
      case Declared::Graph: return add_graph(declared);
      case Declared::Property: return model_.properties.push_back(property(declared));
      default: break;
    }
    try {
      if (declared.kind == Declared::Type) check_.named_type(declared.name);
      if (declared.kind == Declared::Def || declared.kind == Declared::Proc) check_.check_uncalled(declared);
      if (declared.kind != Declared::Param && declared.kind != Declared::Const) return;
      const Operand value = check_.constant(declared);
      if (declared.kind == Declared::Param && value.type->is_scalar()) {
        model_.parameters.emplace_back(declared.name.text, model_.show(value.value->value, *value.type));
      }
    } catch (const NeedsCover&) {  // if anything uses this declaration, the error comes from there
    }
  }

  void add_init(const syntax::Expression& written) {
    check_.enter({Where::OnState});
    model_.inits.push_back(check_.condition(written));
  }

  // An execution that never meets the condition ends in a fair cycle that never does, and may start there.
  void add_convergence() {
    for (Property& own : model_.properties) {
      if (own.name != kConvergence) continue;
      own.name = "model." + own.name;
      model_.warnings.push_back(
          {own.at, fmt::format("with --legitimate, '{}' is built in, so this property is called '{}'",
                               kConvergence, own.name)});
    }
    model_.properties.push_back(
        given_condition("--legitimate", model_.setup.legitimate, Form::AlwaysEventually));
    model_.properties.back().name = kConvergence;
  }

  Property given_condition(const std::string& option, const std::string& text, Form form) {
    const syntax::Expression written =
        parse_expression(model_.sources.emplace_back(option, text), model_.warnings);
    check_.enter({Where::OnState});
    return {.name = option,
            .at = written.at,
            .form = form,
            .state = check_.condition(written),
            .state_at = written.at};
  }

  void add_graph(const Declaration& declared) {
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
  bool participant(const syntax::Binder& binder, int slot) {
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

  Rule rule(const Declaration& declared) {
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
    return {declared.name.text, declared.at, with_base, declared.roles, check_.statement(declared.body)};
  }

  void add_rule(Rule made) {
    if (model_.rules.size() == kMaxRules)
      throw ModelError(made.at, fmt::format("a model can have at most {} rules", kMaxRules));
    model_.rules.push_back(std::move(made));
  }

  // All tables over one variable are one rule, which stands where the first does.
  void add_transitions(const Declaration& declared) {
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
      option.a = row.condition ? check_.condition(*row.condition) : build_.constant(1, option.at);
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

      option.b = build_.block({compute[0], compute[1], write[0], write[1]}, option.at);
      table->list.push_back(&option);
    }
  }

  std::vector<Parameter> parameters(const std::vector<syntax::Binder>& binders) {
    std::vector<Parameter> made;
    double choices = 1;
    for (const Binding& binding : check_.bind(binders, true)) {
      const syntax::Binder& binder = binders[made.size()];
      if (binding.low != nullptr)
        throw ModelError(binder.type.at, "the range of an argument must be constant");
      choices *= static_cast<double>(binding.type->size());
      if (choices > kMaxArguments) {
        throw ModelError(binder.name.at, fmt::format("the arguments have more than {} values in all",
                                                     format_estimate(kMaxArguments)));
      }
      made.push_back({binder.name.text, binding});
    }
    return made;
  }

  void add_action(const Declaration& declared) {
    if (declared.binders.empty())
      throw ModelError(declared.name.at, "an action takes its agent first: (x) or (base)");
    if (model_.actions.size() == kMaxActions) {
      throw ModelError(declared.name.at, fmt::format("a model can have at most {} actions", kMaxActions));
    }
    Action& made = model_.actions.emplace_back();
    made.name = declared.name.text;
    made.at = declared.at;
    made.fair = declared.fair;
    check_.enter({Where::Step, declared.binders[0].name.text == "base"});
    for (std::size_t i = 1; i < declared.binders.size(); ++i) {
      const syntax::Name& name = declared.binders[i].name;
      if (name.text == declared.binders[0].name.text)
        throw ModelError(name.at, fmt::format("'{}' is here twice", name.text));
    }
    made.of_base = participant(declared.binders[0], kFirstSlot);
    made.parameters = parameters({declared.binders.begin() + 1, declared.binders.end()});
    made.guard =
        declared.operands.empty() ? build_.constant(1, declared.at) : check_.condition(declared.operands[0]);
    made.body = check_.statement(declared.body);
  }

  Property property(const Declaration& declared) {
    Property made;
    made.name = declared.name.text;
    made.at = declared.at;
    made.form = declared.form;
    check_.enter({Where::OnState});
    made.parameters = parameters(declared.binders);
    auto part = declared.operands.begin();
    const auto next_part = [&](Where where, const Node*& code, Location& at) {
      check_.move_to({where});
      at = part->at;
      code = check_.condition(*part++);
    };
    if (made.form == Form::AtMost || made.form == Form::AtLeast) {
      made.limit = check_.scalar(*part, build_.integer());
      Usage usage;
      usage.add(made.limit);
      if (usage.variables) throw ModelError(part->at, "the number of steps cannot depend on variables");
      ++part;
    }
    if (made.form == Form::EveryStep || made.is_bound()) next_part(Where::OnStep, made.step, made.step_at);
    made.from_start = made.form == Form::Until && declared.operands.size() < 3;
    if (made.form == Form::Until) made.state = made.meanwhile = build_.constant(1, made.state_at = made.at);
    if (made.form != Form::EveryStep && !made.from_start)
      next_part(Where::OnState, made.state, made.state_at);
    if (made.form == Form::Until && declared.operands.size() > 1)
      next_part(Where::OnState, made.meanwhile, made.meanwhile_at);
    if (made.form == Form::LeadsTo || made.form == Form::Until)
      next_part(Where::OnState, made.goal, made.goal_at);
    if (made.is_invariant()) {
      std::vector<Binding> bindings;
      for (const Parameter& parameter : made.parameters) bindings.push_back(parameter.binding);
      made.for_all =
          check_.quantify("all", bindings, made.form == Form::Always ? made.state : made.step, made.at);
    }
    return made;
  }

  void allow_idle(const Declaration& declared) {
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

  // Last, since only warnings depend on them: a model that has no room left for their code does without.
  void find_premises() {
    auto made = model_.properties.begin();
    for (const Declaration& declared : declarations()) {
      if (declared.kind != Declared::Property) continue;
      Property& property = *made++;
      if (property.is_bound()) continue;
      try {
        check_.enter({property.form == Form::EveryStep ? Where::OnStep : Where::OnState});
        const std::vector<Binding> arguments = check_.bind(declared.binders, true);
        for (Premise premise : check_.premises(declared.operands.back())) {
          premise.met = check_.quantify("some", arguments, premise.met, premise.at);
          property.premises.push_back(premise);
        }
      } catch (const ModelError&) {
        return;
      }
    }
  }

  // From the code as it is after folding, so that a reading which the params switch off does not count.
  void note_usage() {
    Usage all;
    const auto note_step = [&](std::initializer_list<const Node*> code, bool has_base) {
      Usage own;
      for (const Node* part : code) {
        own.add(part);
        all.add(part);
      }
      model_.has_oracle |= own.population || (own.base && !has_base);
    };
    for (const Rule& made : model_.rules) note_step({made.body}, made.with_base);
    for (const Action& made : model_.actions) {
      note_step({made.guard, made.body}, made.of_base);
      for (const Parameter& parameter : made.parameters)
        model_.has_oracle |= parameter.binding.type == build_.agent();
    }
    const auto note_property = [&](Property& made) {
      Usage own;
      for (const Node* part : {made.state, made.meanwhile, made.goal, made.step, made.limit}) {
        own.add(part);
        all.add(part);
      }
      made.reads_silence = own.silence;
    };
    std::ranges::for_each(model_.properties, note_property);
    std::ranges::for_each(model_.probes, note_property);
    if (model_.target) note_property(*model_.target);
    for (const GraphCondition& condition : graph_) all.add(condition.code);
    for (const Node* part : model_.inits) all.add(part);
    all.add(model_.base.initialize);
    all.add(model_.mobile.initialize);
    if (all.cover_time != nullptr && model_.setup.cover.empty()) throw NeedsCover(all.cover_time->at);
    model_.reads_ids = all.ids;
    model_.reads_clock = all.clock;
    model_.reads_silence = all.silence;
  }

  Model& model_;
  Builder build_;
  Globals globals_;
  Checker check_;
  std::map<std::string, Node*> tables_;
  std::array<GraphCondition, 2> graph_;
};

}  // namespace

std::shared_ptr<const Model> compile(std::shared_ptr<const Program> program, const Setup& setup,
                                     const std::vector<Source>& probes) {
  auto model = std::make_shared<Model>();
  model->program = std::move(program);
  model->setup = setup;
  model->warnings = model->program->warnings;
  model->has_base = std::ranges::count(model->program->declarations, Declared::Base, &Declaration::kind) > 0;
  Compiler(*model).run(probes);
  return model;
}

}  // namespace popcheck
