// The commands that study one model in one population.
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/outputs.hpp"
#include "apps/cli/settings.hpp"
#include "check/cover_pattern.hpp"
#include "check/request.hpp"
#include "check/simulate.hpp"
#include "output/formats/dot.hpp"
#include "output/formats/junit.hpp"
#include "output/formats/result_json.hpp"
#include "output/formats/study_json.hpp"
#include "output/page/html.hpp"
#include "output/text/study_text.hpp"
#include "output/words/impossibility_story.hpp"
#include "output/words/runs_report.hpp"
#include "output/words/story.hpp"
#include "output/words/summary.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck::cli {
namespace {

// What had a trace in an earlier run must not seem to have it still.
void update_trace(Outputs& outputs, const std::string& name,
                  const std::shared_ptr<const Evidence>& evidence) {
  evidence ? outputs.write_trace(name, *evidence) : outputs.remove_trace(name);
}

void write_traces(Outputs& outputs, const CheckResult& result) {
  for (const PropertyResult& property : result.properties)
    update_trace(outputs, property.name, property.evidence);
  if (result.stabilization) update_trace(outputs, "stabilization-time", result.stabilization->evidence);
}

// Of the first counterexample, or else of `run`, the stabilization time or the first other trace.
void write_figure(const Arguments& arguments, Outputs& outputs, const CheckResult& result,
                  const Evidence* run = nullptr) {
  std::vector<const Evidence*> traces;
  for (const PropertyResult& property : result.properties) traces.push_back(property.evidence.get());
  traces.insert(traces.begin(), {run, result.stabilization ? result.stabilization->evidence.get() : nullptr});
  std::erase(traces, nullptr);
  std::ranges::stable_sort(traces, {},
                           [](const Evidence* one) { return one->trace().claim != Claim::Violation; });
  outputs.write_figure(traces.empty() ? nullptr : traces[0]);
  if (!arguments.tikz.empty() && traces.size() > 1)
    complain(fmt::format("popcheck: of {} traces, --tikz has this one; --property picks another. {}",
                         traces.size(), heading_of(*traces[0])));
}

// The warnings of the model's text have been shown before the work began.
void print_result(const Arguments& arguments, Outputs& outputs, CheckResult result, const Model& model) {
  result.warnings.erase(result.warnings.begin(), result.warnings.begin() + std::ssize(model.warnings));
  outputs.print(check_text(result, outputs.style(), arguments.lens));
}

}  // namespace

int run_check(const Arguments& arguments, Outputs& outputs) {
  const CheckOptions options = check_options(arguments);
  std::shared_ptr<const Model> model;
  CheckResult result;
  ConfigurationGraph graph;
  std::optional<GaveUp> no_graph;
  within_limits(arguments, [&](Budget& budget) {
    model = load_model(arguments, options.fairness, outputs);
    result = check(model, options, budget);
    if (!arguments.dot.empty())
      no_graph = limits::attempt([&] { graph = configuration_graph(model, options); });
  });

  outputs.write_json([&] { return check_json(result); });
  write_traces(outputs, result);
  outputs.write_page([&] { return check_page(result, arguments.lens); });
  write_figure(arguments, outputs, result);
  outputs.write(arguments.junit, [&] {
    return junit_xml({expect_all_to_hold(result, describe_system(result.system), arguments.lens)});
  });
  print_result(arguments, outputs, result, *model);
  outputs.write(arguments.dot, [&] {
    if (no_graph) throw InputError(std::string("the graph is not drawn: ") + no_graph->what());
    return graph_dot(graph, *model, options);
  });
  return exit_code(result.verdict());
}

int run_simulate(const Arguments& arguments, Outputs& outputs) {
  constexpr std::uint64_t kMaxSteps = 1'000'000'000'000'000;
  const CheckOptions options = check_options(arguments);
  SimulationOptions wanted{
      .seed = whole_number(arguments.seed, "--seed", 0, std::numeric_limits<std::uint64_t>::max()),
      .keep_run = options.attain_bounds};
  if (!arguments.steps.empty()) wanted.steps = whole_number(arguments.steps, "--steps", 0, kMaxSteps);
  if (!arguments.runs.empty() && arguments.target.empty()) throw InputError("--runs needs '--until EXPR'");
  if (!arguments.runs.empty()) wanted.runs = whole_number(arguments.runs, "--runs", 1, 10'000'000);
  Simulation simulation;
  std::shared_ptr<const Model> model;
  within_limits(arguments, [&](Budget& budget) {
    model = load_model(arguments, options.fairness, outputs);
    simulation = simulate(model, options, wanted, budget);
  });
  const std::optional<Estimate>& until = simulation.until;
  if (until) simulation.result.notes.push_back(describe_runs(*until));

  const CheckResult& result = simulation.result;
  outputs.write_json([&] {
    Json json = check_json(result);
    json["seed"] = wanted.seed;
    json["steps"] = simulation.steps;
    if (until) json["until"] = runs_json(*until);
    return json;
  });
  for (const PropertyResult& property : result.properties) {
    if (property.form == Form::NoErrors || model->find_property(property.name)->is_invariant())
      update_trace(outputs, property.name, property.evidence);
  }
  update_trace(outputs, "random-run", simulation.run);
  outputs.write_page([&] { return check_page(result, arguments.lens, simulation.run.get()); });
  write_figure(arguments, outputs, result, simulation.run.get());
  print_result(arguments, outputs, result, *model);
  return exit_code(result.verdict());
}

int run_impossibility(const Arguments& arguments, Outputs& outputs) {
  ImpossibilityRequest request{nullptr, partial_setup(arguments), 0, arguments.critical, arguments.token};
  if (arguments.cover.empty() || CoverPattern(arguments.cover, "--cover", false).size() < 2)
    throw InputError("give a cover time for each agent of the small system S1, as in '--cover 3,3,3'");
  if (!arguments.agents.empty())
    request.large_agents = static_cast<int>(whole_number(arguments.agents, "--agents", 2, kMaxAgents));
  if (!arguments.properties.empty()) request.property = arguments.properties.front();
  Construction construction;
  within_limits(arguments, [&](Budget& budget) {
    request.program = load_program(arguments.subject);
    outputs.add_source(*request.program);
    set_population(request.small, 0, cover_times(arguments, request.program, request.small), Fairness::Cover);
    check_lens(*instantiate(request.program, request.small), arguments.lens);
    construction = construct_impossibility(request, budget);
  });
  for (const Diagnostic& warning : construction.premise.warnings) complain(warning.text());

  outputs.write_json([&] { return impossibility_json(construction); });
  if (construction.large) {
    outputs.write_trace(construction.property, *construction.large);
  } else {
    write_traces(outputs, construction.premise);
    outputs.remove_trace(construction.property);
  }
  outputs.write_page(
      [&] { return impossibility_page(construction, impossibility_story(construction), arguments.lens); });
  if (construction.large) {
    outputs.write(arguments.tikz, [&] { return figure_text(storyboard_of(construction, arguments.lens)); });
  } else {
    write_figure(arguments, outputs, construction.premise);
  }
  outputs.print(impossibility_text(construction, outputs.style(), arguments.lens));
  using enum Construction::Outcome;
  return construction.outcome == Constructed
             ? kHolds
             : (construction.outcome == PremiseFails ? kViolated : kUndecided);
}

}  // namespace popcheck::cli
