#include "output/formats/trace_json.hpp"

#include <nlohmann/json.hpp>

#include "check/words.hpp"
#include "output/words/story.hpp"
#include "output/words/summary.hpp"

namespace popcheck {
namespace {

Json configuration_json(const Model& model, const Snapshot& snapshot) {
  Json agents = snapshot.empty() ? Json() : Json::array();
  for (int agent = 0; agent < std::ssize(snapshot); ++agent) {
    Json variables = Json::object();
    const std::vector<Slot>& slots = model.role_of(agent).slots;
    for (std::size_t i = model.first_own_slot(); i < slots.size(); ++i)
      variables[slots[i].name] = value_json(model, snapshot[agent][i], *slots[i].type);
    agents.push_back(std::move(variables));
  }
  return agents;
}

Json arguments_json(const Model& model, const std::vector<Parameter>& parameters,
                    const std::vector<Value>& values) {
  Json arguments = Json::array();
  for (std::size_t i = 0; i < values.size(); ++i)
    arguments.push_back(value_json(model, values[i], *parameters[i].binding.type));
  return arguments;
}

void add_ghosts(Json& owner, const Model& model, const Snapshot& snapshot) {
  for (int i = kFirstVariableSlot; !snapshot.empty() && i < model.first_own_slot(); ++i)
    owner["ghosts"][model.mobile.slots[i].name] =
        value_json(model, snapshot[0][i], *model.mobile.slots[i].type);
}

// The rules of a sequel are not known.
Json step_json(const Model& model, const TraceStep& taken, const RuleSet* rules) {
  const auto& [step, arguments, after] = taken;
  Json json;
  if (step.is_meeting()) {
    json["meet"] = {step.first, step.second};
    if (rules != nullptr) json["rules"] = rule_names(model, *rules);
  } else {
    json["action"] = model.actions[step.action].name;
    if (model.actions[step.action].is_fault) json["fault"] = true;
    json["agent"] = step.first;
    json["arguments"] = arguments_json(model, model.actions[step.action].parameters, arguments);
  }
  json["configuration"] = configuration_json(model, after);
  add_ghosts(json, model, after);
  return json;
}

Json facts_json(const Facts& facts) {
  Json json = Json::object();
  for (const auto& [name, value] : facts) json[name] = value;
  return json;
}

Json blame_json(const Evidence& evidence) {
  Json all = Json::array();
  for (const Blame& one : blame(evidence)) {
    Json reasons = Json::array();
    for (const Reason& reason : one.reasons.list) {
      reasons.push_back({{"condition", one_line(reason.at)},
                         {"value", or_null(reason.value)},
                         {"file", reason.at.source->name},
                         {"line", reason.at.line()},
                         {"def", reason.def.empty() ? Json() : Json(reason.def)},
                         {"for", facts_json(reason.bindings)},
                         {"read", facts_json(reason.values)},
                         {"more_read", reason.more_values},
                         {"text", describe_reason(reason)}});
    }
    all.push_back({{"condition", one_line(one.condition)},
                   {"value", one.value},
                   {"after_steps", one.taken},
                   {"reasons", std::move(reasons)},
                   {"more_reasons", one.reasons.more}});
  }
  return all;
}

Json parts_json(const Evidence& evidence, const Property& property) {
  constexpr std::array kWhen{"then", "from then on", "again and again"};
  Json all = Json::array();
  for (const FailingPart& part : evidence.moral().parts) {
    Json names = Json::object();
    for (const auto& [name, value] : part.bound)
      names[property.names[name].name] = evidence.model().show(value, *property.names[name].binding.type);
    all.push_back({{"formula", one_line(part.formula->at)},
                   {"value", part.value},
                   {"after_steps", part.taken},
                   {"when", kWhen.at(static_cast<std::size_t>(part.when))},
                   {"for", std::move(names)}});
  }
  return all;
}

}  // namespace

Json value_json(const Model& model, Value value, const Type& type) {
  if (type.kind == Type::Kind::Bool) return value != 0;
  return type.kind == Type::Kind::Enum ? Json(model.show(value, type)) : Json(value);
}

Json trace_json(const Evidence& evidence, const std::string& gate_case) {
  const Model& model = evidence.model();
  const Trace& trace = evidence.trace();
  const Property* property = model.find_property(trace.property);
  Json json = {{"schema", kSchema}, {"property", trace.property}};
  json["arguments"] =
      property != nullptr ? arguments_json(model, property->parameters, trace.arguments) : Json::array();
  json["claim"] = word(trace.claim);
  if (!gate_case.empty()) json["case"] = gate_case;
  json["figure"] = trace.claim == Claim::Bound || trace.claim == Claim::Stabilization ||
                           (trace.claim == Claim::Run && trace.figure > 0)
                       ? Json(trace.figure)
                       : Json();
  add_system(json, system_of(evidence));
  json["base_station"] = model.has_base;
  if (!model.program->file.empty()) json["model_file"] = model.program->file;
  if (const std::optional<Fault>& fault = evidence.fault()) {
    json["diagnostics"] = diagnostics_json({ModelError(fault->at, fault->message).diagnostic()});
    json["error_in"] = fault->within;
  }
  json["blame"] = blame_json(evidence);
  if (property != nullptr && property->formula) json["failing_parts"] = parts_json(evidence, *property);
  json["core_loop"] = or_null(trace.core_loop);
  json["loop"] = or_null(trace.loop);
  json["initial"] = configuration_json(model, trace.initial);
  add_ghosts(json, model, trace.initial);
  Json& steps = json["steps"] = Json::array();
  for (std::size_t i = 0; i < trace.steps.size(); ++i)
    steps.push_back(step_json(model, trace.steps[i], &evidence.rules(i)));
  json["continuation"] = nullptr;
  if (trace.continuation) {
    Json meetings = Json::array();
    for (const auto& [a, b] : trace.continuation->meetings) meetings.push_back({a, b});
    json["continuation"] = {{"meetings", std::move(meetings)}, {"loop", trace.continuation->loop}};
  }
  if (trace.sequel) {
    const auto one_step = [&](const TraceStep& taken) { return step_json(model, taken, nullptr); };
    json["sequel"] = {{"steps", mapped(trace.sequel->steps, one_step)}, {"loop", trace.sequel->loop}};
  }
  return json;
}

}  // namespace popcheck
