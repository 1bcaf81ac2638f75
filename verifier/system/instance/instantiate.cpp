// The order in which a program is instantiated.

#include "kernel/topology.hpp"
#include "support/text.hpp"
#include "system/instance/alike.hpp"
#include "system/instance/instantiator.hpp"

namespace popcheck {
namespace {

// Whether a step reads a ghost, or an agent that takes no part. What it only writes into a ghost is history.
bool consults_oracle(const Model& model, const Node* code, bool has_base) {
  if (code == nullptr) return false;
  if (code->agent != kFrame && model.is_ghost(code->offset)) return code->op != Op::Store;
  const auto consults = [&](const Node* part) { return consults_oracle(model, part, has_base); };
  const auto ranges_widely = [&](const Binding& one) {
    return one.type->kind == Type::Kind::Agent || consults(one.low) || consults(one.high);
  };
  return (code->agent == kBaseSlot && !has_base) || consults(code->a) || consults(code->b) ||
         consults(code->c) || std::ranges::any_of(code->list, consults) ||
         std::ranges::any_of(code->bindings, ranges_widely);
}

}  // namespace

void Instantiator::run() {
  check_parameter_names();
  types_.agent->low = model_.first_mobile();
  types_.agent->high = model_.agents() - 1;
  lay_out();
  types_.stamp->high = model_.stamps;
  for (const bool of_base : {true, false}) initial_values(of_base);
  for (const Declaration& declared : declarations()) {
    if (declared.kind == Declared::Graph) add_graph(declared);
  }
  lay_graph(model_, graph_);  // `adjacent` reads it
  for (const Declaration& declared : declarations()) add(declared);
  for (const Declaration& declared : declarations()) allow_idle(declared);
  for (const std::string& text : model_.setup.inits) {
    code_.reads = {};
    add_init(given("--init", text));
    model_.added_inits.push_back(code_.reads);
  }
  for (const Source& probe : extras_.probes)
    model_.probes.push_back(property(code_.given().property(model_.sources.emplace_back(probe))));
  for (const Source& text : extras_.values) model_.values.push_back(formula(text));
  if (!model_.setup.legitimate.empty()) add_convergence();
  if (!model_.setup.target.empty())
    model_.target = given_condition(model_.setup.target_option, model_.setup.target, Form::Reachable);
  if (!model_.setup.event.empty())
    model_.event = given_condition("--probability", model_.setup.event, Form::Reachable);
  if (model_.assumption) add_monitor(*model_.assumption);
  note_usage();
  find_premises();
  model_.properties.push_back({.name = std::string(kNoErrors), .form = Form::NoErrors});
  if (!model_.setup.legitimate.empty()) model_.convergence = &model_.properties.back() - 1;
}

void Instantiator::check_parameter_names() const {
  std::set<std::string> seen;
  for (const auto& [name, value] : model_.setup.parameters) {
    if (!seen.insert(name).second) throw InputError("the param '{}' is set twice", name);
    require_param(*model_.program, name);
  }
}

void Instantiator::add(const Declaration& declared) {
  switch (declared.kind) {
    case Declared::Init: return add_init(declared.operands[0]);
    case Declared::Rule: return add_rule(rule(declared));
    case Declared::Transitions: return add_transitions(declared);
    case Declared::Action: return add_action(declared);
    case Declared::Assume: return add_assumption(declared);
    case Declared::Property: return model_.properties.push_back(property(declared));
    default: break;
  }
  try {
    if (declared.kind == Declared::Proc && model_.outline) code_.mark_uncalled(declared);
    if (declared.kind != Declared::Param && declared.kind != Declared::Const) return;
    const Operand value = code_.constant(declared);
    if (declared.kind == Declared::Param && value.type->is_scalar())
      model_.parameters.emplace_back(declared.name.text, model_.show(value.value->value, *value.type));
  } catch (const NeedsCover&) {  // if anything uses this declaration, the error comes from there
  }
}

// From the code as it is after folding, so that a reading which the params switch off does not count.
void Instantiator::note_usage() {
  Usage all;
  const auto usage_of = [&](std::initializer_list<const Node*> code) {
    Usage own;
    for (const Node* part : code) {
      own.add(part);
      all.add(part);
    }
    return own;
  };
  const auto note_step = [&](std::initializer_list<const Node*> code, bool has_base, bool is_of_protocol) {
    const Usage own = usage_of(code);
    model_.reads_others |= own.population || (own.base && !has_base);
    for (const Node* part : code)
      model_.has_oracle |= is_of_protocol && consults_oracle(model_, part, has_base);
  };
  for (const Rule& made : model_.rules) note_step({made.body}, made.with_base, true);
  for (const Action& made : model_.actions) {
    note_step({made.guard, made.body}, made.of_base, !made.is_fault);
    for (const Parameter& parameter : made.parameters) {
      model_.reads_others |= parameter.binding.type == types_.agent;
      model_.has_oracle |= parameter.binding.type == types_.agent && !made.is_fault;
    }
  }
  const auto note_property = [&](Property& made) {
    made.reads_silence = usage_of({made.state, made.meanwhile, made.goal, made.step, made.limit}).silence;
    const auto note_parts = [&](const auto& self, const Temporal& part) -> void {
      made.reads_silence |= usage_of({part.code}).silence;
      for (const Temporal& inner : part.parts) self(self, inner);
    };
    if (made.formula) note_parts(note_parts, *made.formula);
  };
  if (model_.assumption) note_property(*model_.assumption);
  std::ranges::for_each(model_.properties, note_property);
  std::ranges::for_each(model_.probes, note_property);
  if (model_.target) note_property(*model_.target);
  if (model_.event) note_property(*model_.event);
  for (const Node* part : model_.inits) all.add(part);
  // Whoever asks for these gives the agents their ids.
  const Usage rest = all;
  for (const Formula& value : model_.values) all.add(value.code);
  const Usage initial = usage_of({model_.base.initialize, model_.mobile.initialize});
  if (all.cover_time != nullptr && model_.setup.cover.empty()) throw NeedsCover(all.cover_time->at);
  model_.reads_ids = rest.ids || rest.adjacency || initial.ids;
  if (model_.reads_ids && model_.agents() > kMaxAgents)
    throw InputError("a model that reads 'id' can have at most {} agents", with_commas(kMaxAgents));
  find_alike(model_, initial, rest);
  model_.reads_clock = all.clock;
  model_.reads_silence = all.silence;
}

std::shared_ptr<const Model> instantiate(std::shared_ptr<const Program> program, const Setup& setup,
                                         const Extras& extras) {
  auto model = std::make_shared<Model>();
  model->program = std::move(program);
  model->setup = setup;
  model->warnings = model->program->warnings;
  model->enum_names = model->program->enum_names;
  model->has_base = model->program->has(Declared::Base);
  model->has_ordered_pairs = model->program->has(Declared::Pairs);
  if (extras.outline) model->outline.emplace();
  Instantiator(*model, extras).run();
  return model;
}

}  // namespace popcheck
