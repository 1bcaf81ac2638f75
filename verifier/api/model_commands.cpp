// The commands that study one model in one population.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "analyses/proving/prove.hpp"
#include "api/commands.hpp"
#include "check/request.hpp"
#include "output/formats/dot.hpp"
#include "output/formats/junit.hpp"
#include "output/formats/result_json.hpp"
#include "output/formats/study_json.hpp"
#include "output/formats/tikz.hpp"
#include "output/page/html.hpp"
#include "output/text/study_text.hpp"
#include "output/words/impossibility_story.hpp"
#include "output/words/runs_report.hpp"
#include "output/words/story.hpp"
#include "output/words/summary.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

Setup setup_of(const Query& query, const std::shared_ptr<const Program>& program) {
  Setup setup = query.grid.common;
  setup.agents = query.grid.agents.value_or(Range()).low;
  const CoverPattern& cover = query.grid.cover;
  set_population(setup, setup.agents, cover.size() == 0 ? std::vector<int>() : cover.times(program, setup),
                 query.options.fairness, query.command == "simulate" ? kMaxAnonymousAgents : kMaxAgents);
  return setup;
}

std::string figure_text(const Storyboard& board, Client& client) {
  for (const Picture::Variable& variable : board.pictures[0].lanes.back().variables) {
    if (!variable.is_expression || variable.name == board.colouring[0]) continue;
    client.warn(
        fmt::format("popcheck: warning: the figure's lanes show '{}', and not '{}'; write an agent's name "
                    "for x to give that a lane of its own",
                    board.colouring[0], variable.name));
  }
  return tikz_figure(board);
}

// Of the first counterexample, or else of `run`, the stabilization time or the first other trace.
std::string first_figure(const CheckResult& result, const Evidence* run, const Lens& lens, Client& client) {
  std::vector<const Evidence*> traces{run,
                                      result.stabilization ? result.stabilization->evidence.get() : nullptr};
  for (const PropertyResult& property : result.properties) traces.push_back(property.evidence.get());
  std::erase(traces, nullptr);
  std::ranges::stable_sort(traces, {},
                           [](const Evidence* one) { return one->trace().claim != Claim::Violation; });
  if (traces.size() > 1)
    client.warn(fmt::format("popcheck: of {} traces, --tikz has this one; --property picks another. {}",
                            traces.size(), heading_of(*traces[0])));
  return figure_of(traces.empty() ? nullptr : traces[0], lens, client);
}

// `run` is that of a simulation. The client has had the first `warned` warnings, before the work began.
Report report_of(CheckResult found, std::size_t warned, const Query& query, Client& client,
                 const std::shared_ptr<const Evidence>& run = nullptr) {
  const auto result = std::make_shared<const CheckResult>(std::move(found));
  const Lens& lens = query.lens;
  Report report{.code = exit_code(result->verdict()), .result = result};
  report.text = [&, result, warned] {
    CheckResult shown = *result;
    shown.warnings.erase(shown.warnings.begin(),
                         shown.warnings.begin() + static_cast<std::ptrdiff_t>(warned));
    return check_text(shown, client.style, lens);
  };
  report.json = [result] { return check_json(*result); };
  report.page = [&, result, run] { return check_page(*result, lens, run.get()); };
  report.files["--tikz"] = [&, result, run] { return first_figure(*result, run.get(), lens, client); };
  report.files["--junit"] = [&, result] {
    return junit_xml({expect_all_to_hold(*result, describe_system(result->system), lens)});
  };
  for (const PropertyResult& property : result->properties)
    report.traces.push_back({property.name, property.evidence});
  if (result->stabilization) report.traces.push_back({"stabilization-time", result->stabilization->evidence});
  return report;
}

}  // namespace

std::shared_ptr<const Program> load_subject(const Query& query, Client& client) {
  auto program = query.model_text.empty() ? load_program(query.subject, "", query.piped)
                                          : load_program_text(query.subject, query.model_text);
  client.add_source(*program);
  if (!query.graph_file.empty()) {
    client.provenance.add(query.graph_file, query.graph_bytes, "");
    client.protect(query.graph_file);
  }
  return with_questions(program, query.asked);
}

std::shared_ptr<const Model> load_model(const Query& query, Client& client) {
  const std::shared_ptr<const Program> program = load_subject(query, client);
  std::shared_ptr<const Model> model = instantiate(program, setup_of(query, program));
  check_lens(*model, query.lens);
  for (const Warning& warning : model->warnings) client.warn(warning.diagnostic().text());
  return model;
}

std::string figure_of(const Evidence* evidence, const Lens& lens, Client& client) {
  if (evidence == nullptr) {
    client.warn("popcheck: there is no trace, so the file of --tikz has no figure");
  } else if (evidence->model().agents() > kMaxAgents) {
    client.fail(fmt::format("--tikz draws at most {} agents", with_commas(kMaxAgents)));
  } else {
    return figure_text(storyboard_of(*evidence, lens), client);
  }
  return std::string(kNothingToTypeset);
}

Report check_report(const Query& query, Client& client, const std::shared_ptr<const Model>& model,
                    Budget& budget) {
  Report report = report_of(check(model, query.options, budget), model->warnings.size(), query, client);
  if (!query.outputs.contains("--dot")) return report;
  std::string dot;
  const std::optional<GaveUp> obstacle = limits::attempt(
      [&] { dot = graph_dot(configuration_graph(model, query.options), *model, query.options); });
  report.files["--dot"] = [dot, obstacle] {
    if (obstacle) throw InputError(std::string("the graph is not drawn: ") + obstacle->what());
    return dot;
  };
  return report;
}

Report run_check(const Query& query, Client& client) {
  Report report;
  within_limits(query.limits, [&](Budget& budget) {
    report = check_report(query, client, load_model(query, client), budget);
  });
  return report;
}

Report run_prove(const Query& query, Client& client) {
  Report report;
  within_limits(query.limits, [&](Budget& budget) {
    const std::shared_ptr<const Program> program = load_subject(query, client);
    const bool has_lens = !query.lens.hidden.empty() || !query.lens.shown.empty();
    if (const auto least = has_lens ? least_model(program, query.grid.common, query.options) : nullptr)
      check_lens(*least, query.lens);
    for (const Warning& warning : program->warnings) client.warn(warning.diagnostic().text());
    report = report_of(prove(program, query.grid.common, query.options, budget), program->warnings.size(),
                       query, client);
  });
  return report;
}

Report run_simulate(const Query& query, Client& client) {
  if (query.outputs.contains("--csv") && query.grid.common.target.empty() && query.grid.common.event.empty())
    throw InputError("--csv needs '--until EXPR' or '--probability EXPR'");
  SimulationOptions wanted = query.simulation;
  wanted.keep_run = query.options.attain_bounds;
  Simulation found;
  std::shared_ptr<const Model> model;
  within_limits(query.limits, [&](Budget& budget) {
    model = load_model(query, client);
    found = simulate(model, query.options, wanted, budget);
  });
  if (found.until) found.result.notes.push_back(describe_runs(*found.until));
  if (found.chance) found.result.notes.push_back(describe_runs(*found.chance));

  Report report = report_of(found.result, model->warnings.size(), query, client, found.run);
  report.json = [found, seed = wanted.seed] {
    Json json = check_json(found.result);
    json.update({{"seed", seed}, {"steps", found.steps}});
    if (found.until) json["until"] = runs_json(*found.until);
    if (found.chance) json["probability"] = runs_json(*found.chance);
    return json;
  };
  report.files["--csv"] = [found] { return runs_csv(found); };
  // It says nothing of the other properties, so their earlier traces stay.
  std::erase_if(report.traces, [&](const Report::NamedTrace& trace) {
    return trace.name != kNoErrors && !model->find_property(trace.name)->is_invariant();
  });
  report.traces.push_back({"random-run", found.run});
  return report;
}

Report run_impossibility(const Query& query, Client& client) {
  if (query.grid.cover.size() < 2)
    throw InputError("give a cover time for each agent of the small system S1, as in '--cover 3,3,3'");
  const auto made = std::make_shared<Construction>();
  within_limits(query.limits, [&](Budget& budget) {
    ImpossibilityRequest request = query.impossibility;
    request.program = load_subject(query, client);
    request.small = setup_of(query, request.program);
    check_lens(*instantiate(request.program, request.small), query.lens);
    *made = construct_impossibility(request, budget);
  });
  for (const Diagnostic& warning : made->premise.warnings) client.warn(warning.text());

  using enum Construction::Outcome;
  Report report = made->large ? Report() : report_of(made->premise, 0, query, client);
  report.code =
      made->outcome == Constructed ? kHolds : (made->outcome == PremiseFails ? kViolated : kUndecided);
  report.text = [&, made] { return impossibility_text(*made, client.style, query.lens); };
  report.json = [made] { return impossibility_json(*made); };
  report.page = [&, made] { return impossibility_page(*made, impossibility_story(*made), query.lens); };
  report.traces.push_back({made->property, made->large});
  if (made->large)
    report.files["--tikz"] = [&, made] { return figure_text(storyboard_of(*made, query.lens), client); };
  return report;
}

}  // namespace popcheck
