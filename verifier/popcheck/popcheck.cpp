#include "popcheck/popcheck.hpp"

#include <mutex>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "check/request.hpp"
#include "check/words.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"
#include "support/limits.hpp"
#include "support/parallel.hpp"

namespace popcheck {

std::string_view version() { return POPCHECK_VERSION; }

Answer verify(const Request& request) {
  CheckOptions options;
  options.fairness = parse_word<Fairness>(request.fairness, "fairness");
  options.start = parse_word<Start>(request.start, "start");
  options.engine = parse_word<Engine>(request.engine, "engine");
  options.properties = request.properties;
  Setup setup;
  setup.design_for = request.design_for;
  setup.parameters.assign(request.parameters.begin(), request.parameters.end());
  setup.inits = request.inits;
  set_population(setup, request.agents, request.cover, options.fairness);
  const auto model =
      compile(request.model_text.empty() ? load_program(request.model)
                                         : load_program_text(request.model, request.model_text),
              setup);

  CheckResult result;
  {
    static std::mutex turn;
    const std::scoped_lock lock(turn);
    const limits::Watchdog watchdog({request.memory_bytes, request.timeout_seconds, nullptr});
    with_threads(request.threads, [&] { result = check(model, options); });
  }
  const std::string json = to_text(check_json(result));
  result.warnings = result.all_warnings();  // the program shows some earlier, on standard error
  Answer answer{word(result.verdict()), {}, check_text(result, Style()), json};
  for (const PropertyResult& property : result.properties) {
    const Bound bound = property.bound.value_or(Bound());
    answer.properties.push_back({property.name, word(property.verdict), bound.lower, bound.upper,
                                 property.evidence ? to_text(trace_json(*property.evidence)) : ""});
  }
  return answer;
}

}  // namespace popcheck
