// The page of a sweep.
#include <numeric>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "decide/words.hpp"
#include "report/html.hpp"
#include "report/html_parts.hpp"
#include "report/summary.hpp"
#include "report/sweep_report.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

// A sweep may have thousands of counterexamples. So many steps of them fill about a megabyte.
constexpr std::size_t kSteps = 8'000;
constexpr std::size_t kStepsForNamedCases = 80'000;
constexpr std::size_t kStepsPerScene = 100;  // what a scene's source code weighs

// Those that the summary names, and then all by size, since the smallest counterexamples are the easiest to
// read.
std::vector<std::size_t> in_order_of_interest(const SweepResult& result,
                                              const std::set<const CheckResult*>& named) {
  std::vector<std::size_t> order(result.cases.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    const Setup& setup = result.cases[i].system.setup;
    return std::tuple(!named.contains(&result.cases[i]), setup.agents,
                      std::reduce(setup.cover.begin(), setup.cover.end(), Value{0}));
  });
  return order;
}

// That checks the case alone.
std::string command_for(const CheckResult& result, const CheckOptions& options, const Lens& lens) {
  const Setup& setup = result.system.setup;
  std::string text = "popcheck check " + shell_word(result.system.model);
  const auto add = [&](std::string_view option, const std::string& value, bool is_needed = true) {
    if (is_needed && !value.empty()) text += fmt::format(" {} {}", option, shell_word(value));
  };
  add("--agents", std::to_string(setup.agents), setup.cover.empty());
  add("--cover", join(setup.cover, ","));
  add("--fairness", word(options.fairness), options.fairness != Fairness::Cover);
  add("--start", word(options.start), options.start != Start::Clean);
  add("--design-for", join(setup.design_for, ","));
  for (const auto& [name, value] : setup.parameters) add("-D", fmt::format("{}={}", name, value));
  for (const std::string& init : setup.inits) add("--init", init);
  add("--legitimate", setup.legitimate);
  add("--engine", options.engine, options.engine != CheckOptions().engine);
  for (const std::string& name : lens.hidden) add("--hide", name);
  for (const std::string& expression : lens.shown) add("--show", expression);
  return options.symmetry ? text : text + " --no-symmetry";
}

Json case_json(const CheckResult& result, Json rows) {
  const Setup& setup = result.system.setup;
  std::vector<std::string> parameters;
  for (const auto& [name, value] : setup.parameters) parameters.push_back(fmt::format("{}={}", name, value));
  if (const std::optional<StabilizationTime>& time = result.stabilization) {
    rows.push_back(row_json("stabilization_time", "", describe_stabilization(*time), nullptr));
    rows.back()["infinite"] = time->settled && !time->counted;
    if (time->counted) rows.back()["figure"] = *time->counted;
    if (!time->settled && time->at_least) rows.back()["range"] = Json::array({*time->at_least, nullptr});
  }
  if (result.expected) {
    rows.push_back(row_json("expected_time", "", describe_expected(result), nullptr));
    rows.back()["infinite"] = result.expected->settled && !result.expected->meetings;
    if (result.expected->meetings) rows.back()["figure"] = *result.expected->meetings;
  }
  return {{"system", describe_system(result.system)},
          {"parameters", join(parameters, ", ")},
          {"agents", setup.agents},
          {"base", result.system.has_base},
          {"cover", setup.cover},
          {"verdict", word(result.verdict())},
          {"rows", std::move(rows)}};
}

}  // namespace

std::string sweep_html(const SweepResult& result, const Lens& lens) {
  const std::set<const CheckResult*> named = smallest_failures(result);
  Json cases(result.cases.size(), nullptr);
  std::array<std::size_t, 2> budgets{kSteps, kStepsForNamedCases};
  std::size_t left_out = 0;
  for (const std::size_t i : in_order_of_interest(result, named)) {
    const CheckResult& one = result.cases[i];
    std::size_t& budget = budgets[named.count(&one)];
    Json rows = rows_json(one, [&](const PropertyResult& property) {
      if (property.verdict != Verdict::Violated || !property.evidence || budget == 0) return Json();
      budget -= std::min(budget, property.evidence->trace().steps.size() + kStepsPerScene);
      return scene_json(property.evidence.get(), lens);
    });
    for (std::size_t row = 0; row < one.properties.size(); ++row) {
      const PropertyResult& property = one.properties[row];
      if (property.verdict != Verdict::Violated || !property.evidence || !rows[row]["scene"].is_null())
        continue;
      rows[row]["command"] = fmt::format("{} --property {} --html trace.html",
                                         command_for(one, result.options, lens), property.name);
      ++left_out;
    }
    cases[i] = case_json(one, std::move(rows));
  }
  const std::string title =
      fmt::format("{}: {}, {}", result.model, counted(result.cases.size(), "case"), describe_sweep(result));
  std::vector<std::string> notes = sweep_remarks(result);
  if (left_out > 0)
    notes.push_back(fmt::format("To keep the page small, it lacks {}; each has the command that makes it.",
                                counted(left_out, "counterexample")));
  if (result.unacceptable > 0)
    notes.push_back(fmt::format("Left out as not acceptable: {}.", counted(result.unacceptable, "vector")));
  notes.push_back(fmt::format("It took {:.2f} s.", result.seconds));
  return page("sweep", title, word(result.verdict()),
              {{"story", sweep_summary(result)}, {"cases", std::move(cases)}, {"notes", notes}});
}

}  // namespace popcheck
