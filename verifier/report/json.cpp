#include "report/json.hpp"

#include <nlohmann/json.hpp>

#include "check/words.hpp"
#include "report/story.hpp"

namespace popcheck {
namespace {

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json vector_or_null(const std::vector<int>& numbers) { return numbers.empty() ? Json() : Json(numbers); }

Json configuration_json(const Model& model, const Snapshot& snapshot) {
  Json agents = snapshot.empty() ? Json() : Json::array();
  for (int agent = 0; agent < std::ssize(snapshot); ++agent) {
    Json variables = Json::object();
    const std::vector<Slot>& slots = model.role_of(agent).slots;
    for (std::size_t i = kFirstVariableSlot; i < slots.size(); ++i)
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

// Every param, so that a trace outlives a change of the defaults.
Json parameters_json(const Model& model) {
  Json parameters = Json::object();
  for (const auto* list : {&model.setup.parameters, &model.parameters}) {
    for (const auto& [name, value] : *list) parameters[name] = value;
  }
  return parameters;
}

void add_system(Json& json, const Model& model, Fairness fairness, Start start) {
  json["model"] = model.program->name;
  json["agents"] = model.agents();
  json["cover"] = vector_or_null(model.setup.cover);
  json["fairness"] = word(fairness);
  json["start"] = word(start);
  json["design_for"] = vector_or_null(model.setup.design_for);
  json["parameters"] = parameters_json(model);
  json["init"] = model.setup.inits;
}

Json step_json(const Evidence& evidence, std::size_t index) {
  const Model& model = evidence.model();
  const auto& [step, arguments, after] = evidence.trace().steps[index];
  Json json;
  if (step.is_meeting()) {
    json["meet"] = {step.first, step.second};
    json["rules"] = rules_of(evidence, index);
  } else {
    json["action"] = model.actions[step.action].name;
    json["agent"] = step.first;
    json["arguments"] = arguments_json(model, model.actions[step.action].parameters, arguments);
  }
  json["configuration"] = configuration_json(model, after);
  return json;
}

Json property_json(const PropertyResult& result) {
  Json json = {{"name", result.name},
               {"verdict", word(result.verdict)},
               {"engine", result.engine},
               {"how", result.how}};
  if (const std::optional<Bound>& bound = result.bound) {
    json["bound"] = {{"lower", or_null(bound->lower)}, {"upper", or_null(bound->upper)}};
    json["infinite"] = bound->infinite;
  }
  if (result.evidence) json["trace"] = trace_json(*result.evidence);
  return json;
}

std::string compact(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

void write(const Json& json, const std::string& indent, std::string& text) {
  const bool is_step = json.contains("meet") || json.contains("action") || json.contains("meetings");
  const bool is_flat = std::ranges::none_of(json, [](const Json& part) { return part.is_structured(); });
  if (!json.is_structured() || is_step || (is_flat && !indent.empty()) || json.empty()) {
    text += compact(json);
    return;
  }
  const char* separator = json.is_object() ? "{\n" : "[\n";
  for (const auto& item : json.items()) {
    text += std::exchange(separator, ",\n") + indent + "  " +
            (json.is_object() ? compact(item.key()) + ": " : "");
    write(item.value(), indent + "  ", text);
  }
  text += "\n" + indent + (json.is_object() ? "}" : "]");
}

}  // namespace

std::string to_text(const Json& json) {
  std::string text;
  write(json, "", text);
  return text + "\n";
}

Json value_json(const Model& model, Value value, const Type& type) {
  if (type.kind == Type::Kind::Bool) return value != 0;
  return type.kind == Type::Kind::Enum ? Json(model.show(value, type)) : Json(value);
}

Json warnings_json(const std::vector<Diagnostic>& warnings) {
  Json list = Json::array();
  for (const Diagnostic& warning : warnings) list.push_back(warning.brief());
  return list;
}

Json count_json(const std::optional<Count>& count) {
  if (!count) return nullptr;
  const std::optional<std::uint64_t> small = count->exact_in_double();
  return small ? Json(*small) : Json(count->decimal());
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
  add_system(json, model, trace.fairness, trace.start);
  if (!model.program->file.empty()) json["model_file"] = model.program->file;
  json["core_loop"] = or_null(trace.core_loop);
  json["loop"] = or_null(trace.loop);
  json["initial"] = configuration_json(model, trace.initial);
  Json& steps = json["steps"] = Json::array();
  for (std::size_t i = 0; i < trace.steps.size(); ++i) steps.push_back(step_json(evidence, i));
  json["continuation"] = nullptr;
  if (trace.continuation) {
    Json meetings = Json::array();
    for (const auto& [a, b] : trace.continuation->meetings) meetings.push_back({a, b});
    json["continuation"] = {{"meetings", std::move(meetings)}, {"loop", trace.continuation->loop}};
  }
  return json;
}

Json check_json(const CheckResult& result) {
  Json json = {{"schema", kSchema}, {"verdict", word(result.verdict())}};
  add_system(json, *result.model, result.options.fairness, result.options.start);
  json["configurations"] = count_json(result.configurations);
  json["states"] = count_json(result.states);
  json["stored_states"] = or_null(result.stored_states);
  json["envelope_nodes"] = or_null(result.envelope_nodes);
  json["covered_configurations"] = count_json(result.covered);
  json["stabilization_time"] = result.stabilization ? or_null(result.stabilization->counted) : Json();
  if (const std::optional<StabilizationTime>& time = result.stabilization) {
    json["stabilization"] = {{"settled", time->settled},
                             {"total", or_null(time->total)},
                             {"properties", time->about},
                             {"left_out", time->left_out},
                             {"trace", time->evidence ? trace_json(*time->evidence) : Json()}};
  }
  json["local"] = !result.model->has_oracle && !result.model->reads_clock;
  json["notes"] = result.notes;
  json["warnings"] = warnings_json(result.all_warnings());
  json["seconds"] = result.seconds;
  Json& properties = json["properties"] = Json::array();
  for (const PropertyResult& property : result.properties) properties.push_back(property_json(property));
  return json;
}

}  // namespace popcheck
