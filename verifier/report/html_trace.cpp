#include "report/html_trace.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/story.hpp"

namespace popcheck {
namespace {

// Only the changes are stored, so a long trace of many agents stays small.
Json variable_json(const Evidence& evidence, int agent, std::size_t index) {
  const Model& model = evidence.model();
  const Trace& trace = evidence.trace();
  const Slot& slot = model.role_of(agent).slots[index];
  Json runs = Json::array();
  for (std::size_t taken = 0; taken <= trace.steps.size() && !trace.at(taken).empty(); ++taken) {
    const Value value = trace.at(taken)[agent][index];
    if (taken == 0 || value != trace.at(taken - 1)[agent][index])
      runs.push_back(Json::array({taken, model.show(value, *slot.type)}));
  }
  Json names = Json::array();
  if (slot.type->kind == Type::Kind::Bool || slot.type->kind == Type::Kind::Enum) {
    for (std::uint64_t i = 0; i < slot.type->size(); ++i)
      names.push_back(model.show(slot.type->at(i), *slot.type));
  }
  return {{"name", slot.name}, {"names", names}, {"runs", runs}};
}

Json agents_json(const Evidence& evidence) {
  const Model& model = evidence.model();
  const bool has_deadlines = evidence.trace().fairness == Fairness::Cover && !model.setup.cover.empty();
  Json agents = Json::array();
  for (int agent = 0; agent < model.agents(); ++agent) {
    Json variables = Json::array();
    for (std::size_t i = kFirstVariableSlot; i < model.role_of(agent).slots.size(); ++i)
      variables.push_back(variable_json(evidence, agent, i));
    agents.push_back({{"name", model.agent_name(agent)},
                      {"note", ""},
                      {"base", model.is_base(agent)},
                      {"cover", has_deadlines ? Json(model.setup.cover[agent]) : Json()},
                      {"variables", variables}});
  }
  return agents;
}

// Null if every two agents are one pair.
Json edges_json(const Model& model) {
  Json edges;
  const Topology topology = topology_of(model, Fairness::Weak);
  for (std::size_t i = 0; !topology.is_plain() && i < topology.pairs().size(); ++i)
    edges.push_back(Json::array({topology.pairs()[i].first, topology.pairs()[i].second}));
  return edges;
}

Json code_json(const std::string& name, const Location& at) {
  return {{"name", name}, {"place", fmt::format("{}:{}", at.source->name, at.line())}, {"text", at.text()}};
}

// The rules, then the actions.
Json all_code_json(const Model& model) {
  Json code = Json::array();
  for (const Rule& rule : model.rules) code.push_back(code_json(rule.name, rule.at));
  for (const Action& action : model.actions) code.push_back(code_json(action.name, action.at));
  return code;
}

Json steps_json(const Evidence& evidence) {
  const Model& model = evidence.model();
  Json steps = Json::array();
  for (const TraceStep& taken : evidence.trace().steps) {
    Json code = Json::array();
    if (taken.step.is_meeting()) {
      for (std::size_t rule = 0; rule < model.rules.size(); ++rule) {
        if (evidence.rules(steps.size())[rule]) code.push_back(rule);
      }
    } else {
      code.push_back(model.rules.size() + taken.step.action);
    }
    steps.push_back({{"pair", Json::array({taken.step.first, taken.step.second})},
                     {"event", event_of(model, taken)},
                     {"code", code}});
  }
  return steps;
}

// The last mark is the one that matters most.
Json marks_json(const Evidence& evidence) {
  const Trace& trace = evidence.trace();
  const Moral& moral = evidence.moral();
  const std::size_t end = trace.steps.size();
  if (evidence.fault()) return Json::array({mark_json(end, "error", "bad")});
  Json marks = Json::array();
  const Property* property = evidence.model().find_property(trace.property);
  if (trace.claim == Claim::Run || property == nullptr) return marks;
  const std::size_t culprit = moral.culprit.value_or(trace.loop.value_or(end));
  if (trace.claim == Claim::Stabilization)
    return Json::array(
        {mark_json(culprit,
                   property == evidence.model().convergence ? "not yet legitimate"
                                                            : "last violation of " + trace.property,
                   "bad")});
  if (property->form == Form::Until && !trace.loop)
    marks.push_back(mark_json(moral.from, "waiting begins", "plain"));
  if (property->form == Form::LeadsTo || (property->form == Form::Until && trace.loop))
    return Json::array({mark_json(moral.from, trace.property + " violated: waits for ever", "bad")});
  if (property->is_bound()) marks.push_back(mark_json(moral.from, "counting begins", "plain"));
  if (trace.claim == Claim::Violation) {
    marks.push_back(mark_json(culprit, trace.property + " violated", "bad"));
  } else if (trace.claim == Claim::Witness) {
    marks.push_back(mark_json(culprit, trace.property + " reached", "good"));
  } else {
    marks.push_back(mark_json(culprit, fmt::format("{} counts {}", trace.property, trace.figure), "good"));
  }
  return marks;
}

Json brackets_json(const Trace& trace) {
  Json brackets = Json::array();
  if (trace.core_loop && trace.loop != trace.core_loop->first) {
    brackets.push_back(bracket_json(trace.core_loop->first, trace.core_loop->second,
                                    "fair loop, as often as one likes", "plain"));
  }
  if (trace.loop) {
    brackets.push_back(bracket_json(*trace.loop, trace.steps.size(), "loop, for ever",
                                    trace.claim == Claim::Violation ? "bad" : "plain"));
  }
  return brackets;
}

}  // namespace

Json mark_json(std::size_t taken, std::string_view label, std::string_view tone) {
  return {{"at", taken}, {"label", label}, {"tone", tone}};
}

Json bracket_json(std::size_t begin, std::size_t end, std::string_view label, std::string_view tone) {
  return {{"begin", begin}, {"end", end}, {"label", label}, {"tone", tone}};
}

Json panel_json(const Evidence& evidence) {
  const Trace& trace = evidence.trace();
  return {{"label", ""},
          {"system", describe_system(system_of(evidence))},
          {"offset", 0},
          {"agents", agents_json(evidence)},
          {"edges", edges_json(evidence.model())},
          {"ordered", evidence.model().has_ordered_pairs},
          {"code", all_code_json(evidence.model())},
          {"steps", steps_json(evidence)},
          {"faulty", evidence.fault().has_value()},
          {"counted", evidence.moral().counted},
          {"marks", marks_json(evidence)},
          {"brackets", brackets_json(trace)}};
}

}  // namespace popcheck
