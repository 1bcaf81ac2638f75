#include "api/popcheck.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "check/request.hpp"
#include "check/words.hpp"
#include "output/formats/json.hpp"
#include "output/formats/result_json.hpp"
#include "output/formats/trace_json.hpp"
#include "output/text/terminal.hpp"
#include "output/words/provenance.hpp"
#include "support/budget.hpp"

namespace popcheck {

std::string_view version() { return POPCHECK_VERSION; }

Answer verify(const Request& request) {
  CheckOptions options;
  options.fairness = parse_word<Fairness>(request.fairness, "fairness");
  options.start = parse_word<Start>(request.start, "start");
  options.engine = parse_engine(request.engine, "engine");
  options.properties = request.properties;
  Setup setup;
  setup.design_for = request.design_for;
  setup.parameters.assign(request.parameters.begin(), request.parameters.end());
  setup.inits = request.inits;
  setup.legitimate = request.legitimate;
  set_population(setup, request.agents, request.cover, options.fairness);
  Budget budget(
      {.threads = request.threads, .memory = request.memory_bytes, .seconds = request.timeout_seconds});
  const auto model =
      instantiate(request.model_text.empty() ? load_program(request.model)
                                             : load_program_text(request.model, request.model_text),
                  setup);
  const CheckResult result = check(model, options, budget);

  Provenance provenance{check_command(result.system, options)};
  for (const std::string& name : options.properties) provenance.command += " --property " + shell_word(name);
  provenance.add(*model->program);
  Json json = check_json(result);
  json["provenance"] = provenance_json(provenance, false);
  Answer answer{
      .verdict = word(result.verdict()), .text = check_text(result, Style()), .json = to_text(json)};
  for (const PropertyResult& property : result.properties) {
    const Bound bound = property.bound.value_or(Bound());
    answer.properties.push_back({property.name, word(property.verdict), bound.lower, bound.upper,
                                 property.evidence ? to_text(trace_json(*property.evidence)) : ""});
  }
  return answer;
}

}  // namespace popcheck
