// A page is a fixed shell and script, and the report as JSON. The script makes only text nodes of that JSON,
// so users' text cannot become markup. page/types.d.ts has the keys.
#include "report/html.hpp"

#include <map>
#include <numeric>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "decide/words.hpp"
#include "report/gate_report.hpp"
#include "report/html_trace.hpp"
#include "report/story.hpp"
#include "report/sweep_report.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr std::string_view kPageFiles = "verifier/report/page/page.";
// A sweep may have thousands of counterexamples. Those of the smallest cases fill about a megabyte.
constexpr std::size_t kSweepSteps = 8'000;
constexpr std::size_t kStepsPerScene = 100;  // what a scene's source code weighs

std::string page_files(std::string_view extension) {
  std::string text;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(kPageFiles) && file.path.ends_with(extension)) text += file.text;
  }
  return text;
}

void make_printable(Json& json) {
  if (json.is_string()) json = printable_lines(json.get_ref<const std::string&>());
  if (!json.is_structured()) return;
  for (Json& part : json) make_printable(part);
}

// The shell is read once, so a {{name}} in users' text is never filled.
std::string fill(std::string_view shell, const std::map<std::string_view, std::string>& parts) {
  std::string text;
  for (std::size_t open = 0; (open = shell.find("{{")) != std::string_view::npos;) {
    const std::size_t close = shell.find("}}", open);
    text += shell.substr(0, open);
    text += parts.at(shell.substr(open + 2, close - open - 2));
    shell.remove_prefix(close + 2);
  }
  return text += shell;
}

std::string page(std::string_view kind, const std::string& title, std::string_view verdict, Json report) {
  report["kind"] = kind;
  report["title"] = title;
  report["verdict"] = verdict;
  make_printable(report);
  // Without a '<', nothing can end the script element or open a comment in it.
  return fill(page_files(".html"), {{"title", escaped(printable(title), {{'&', "&amp;"}, {'<', "&lt;"}})},
                                    {"style", page_files(".css")},
                                    {"script", page_files(".js")},
                                    {"report", replaced(report.dump(), "<", "\\u003c")}});
}

Json scene_json(const Evidence* evidence) {
  if (evidence == nullptr) return nullptr;
  Json panel = panel_json(*evidence);
  const Json focus = panel["marks"].empty() ? Json(0) : panel["marks"].back()["at"];
  return {{"heading", heading_of(*evidence)},
          {"moral", moral_of(*evidence)},
          {"focus", focus},
          {"panels", Json::array({std::move(panel)})}};
}

Json row_json(std::string_view name, std::string_view verdict, std::string_view detail, Json scene) {
  return {{"name", name}, {"verdict", verdict}, {"detail", detail}, {"scene", std::move(scene)}};
}

// `shows` says which properties come with their traces.
template <class Filter>
Json rows_json(const CheckResult& result, Filter shows) {
  Json rows = Json::array();
  for (const PropertyResult& property : result.properties) {
    std::vector<std::string> details{describe_bound(property), property.how};
    if (property.verdict == Verdict::Violated && !property.evidence)
      details.insert(details.begin(), "never reached");
    std::erase(details, "");
    Json row = row_json(property.name, word(property.verdict), join(details, ", "),
                        property.evidence && shows(property) ? scene_json(property.evidence.get()) : Json());
    if (property.bound && property.bound->exact()) row["figure"] = *property.bound->exact();
    rows.push_back(std::move(row));
  }
  return rows;
}

Json all_rows_json(const CheckResult& result) {
  Json rows = rows_json(result, [](const PropertyResult&) { return true; });
  if (const std::optional<StabilizationTime>& time = result.stabilization)
    rows.push_back(
        row_json("stabilization_time", "", describe_stabilization(*time), scene_json(time->evidence.get())));
  if (result.expected) rows.push_back(row_json("expected_time", "", describe_expected(result), nullptr));
  return rows;
}

std::vector<std::string> notes_of(const CheckResult& result) {
  std::vector<std::string> notes;
  if (const std::string sense = describe_sense(result); !sense.empty()) notes.push_back(sense);
  for (const std::string& note : result.notes) notes.push_back("Note: " + note + ".");
  for (const Diagnostic& warning : result.warnings) notes.push_back("Warning: " + warning.brief());
  const std::string counts = describe_counts(result);
  notes.push_back(fmt::format("{}{}It took {:.2f} s.", counts, counts.empty() ? "" : " ", result.seconds));
  return notes;
}

Json construction_json(const Construction& construction) {
  const std::size_t begin = construction.lift_begin;
  const Model& large_model = construction.large->model();
  Json small = panel_json(*construction.small);
  Json large = panel_json(*construction.large);
  small["label"] = "S1";
  large["label"] = "S2";
  small["offset"] = begin;
  for (std::size_t agent = 0; agent < construction.lifted.size(); ++agent) {
    const std::string name = large_model.agent_name(construction.lifted[agent]);
    if (small["agents"][agent]["name"] != name) small["agents"][agent]["note"] = "as " + name;
  }
  large["agents"][construction.critical_agent]["note"] = "x";
  small["marks"].push_back(mark_json(0, "C", "plain"));
  large["marks"].push_back(mark_json(begin, "C′", "plain"));
  if (construction.creation) {
    small["marks"].push_back(mark_json(*construction.creation + 1, "a token is created", "plain"));
    large["marks"].push_back(mark_json(begin + *construction.creation + 1, "a token is created", "plain"));
  }
  const std::size_t length = construction.small->trace().steps.size();
  small["brackets"].push_back(bracket_json(0, length, "e", "plain"));
  large["brackets"].push_back(bracket_json(begin, begin + length, "e, lifted", "plain"));
  return {{"heading", "The same steps in S1 and in S2"},
          {"moral", "In S2: " + moral_of(*construction.large)},
          {"focus", begin},
          {"panels", Json::array({std::move(small), std::move(large)})}};
}

// The cases by size, since the smallest counterexamples are the easiest to read.
std::vector<std::size_t> smallest_first(const std::vector<CheckResult>& cases) {
  std::vector<std::size_t> order(cases.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    const Setup& setup = cases[i].system.setup;
    return std::pair(setup.agents, std::reduce(setup.cover.begin(), setup.cover.end(), Value{0}));
  });
  return order;
}

// Takes the steps of the traces that it includes out of `budget`.
Json sweep_case_json(const CheckResult& result, std::size_t& budget, std::size_t& left_out) {
  const Setup& setup = result.system.setup;
  std::vector<std::string> parameters;
  for (const auto& [name, value] : setup.parameters) parameters.push_back(name + "=" + value);
  Json rows = rows_json(result, [&](const PropertyResult& property) {
    if (property.verdict != Verdict::Violated) return false;
    if (budget == 0) {
      ++left_out;
      return false;
    }
    budget -= std::min(budget, property.evidence->trace().steps.size() + kStepsPerScene);
    return true;
  });
  if (const std::optional<StabilizationTime>& time = result.stabilization) {
    rows.push_back(row_json("stabilization_time", "", describe_stabilization(*time), nullptr));
    if (time->counted) rows.back()["figure"] = *time->counted;
  }
  if (result.expected) rows.push_back(row_json("expected_time", "", describe_expected(result), nullptr));
  return {{"system", describe_system(result.system)},
          {"parameters", join(parameters, ", ")},
          {"agents", setup.agents},
          {"base", result.system.has_base},
          {"cover", setup.cover},
          {"verdict", word(result.verdict())},
          {"rows", std::move(rows)}};
}

Json gate_case_json(const GateOutcome& outcome) {
  const GateCase& gate_case = outcome.gate_case;
  Json rows = Json::array();
  for (const Comparison& comparison : outcome.comparisons) {
    rows.push_back(
        row_json(comparison.subject, status_word(comparison.status), comparison.message,
                 comparison.status == Status::Passed ? Json() : scene_json(comparison.evidence.get())));
  }
  if (const auto note = note_on_limits(outcome.limits)) rows.push_back(row_json("note", "", *note, nullptr));
  for (const Diagnostic& warning : outcome.warnings)
    rows.push_back(row_json("warning", "", warning.brief(), nullptr));
  const std::string place =
      fmt::format("{}; {}:{}, ", describe_case(gate_case), gate_case.file, gate_case.line);
  return {{"name", gate_case.name},
          {"detail", fmt::format("{}{:.2f} s", place, outcome.seconds)},
          {"verdict", status_word(outcome.status())},
          {"rows", std::move(rows)}};
}

}  // namespace

std::string check_html(const CheckResult& result, const Evidence* run) {
  Json rows = all_rows_json(result);
  if (run != nullptr) rows.push_back(row_json("the run", "", heading_of(*run), scene_json(run)));
  return page("check", describe_system(result.system), word(result.verdict()),
              {{"story", Json::array()}, {"rows", std::move(rows)}, {"notes", notes_of(result)}});
}

std::string notice_html(const std::string& title, std::string_view verdict, const std::string& reason) {
  return page("check", title, verdict,
              {{"story", Json::array({reason})}, {"rows", Json::array()}, {"notes", Json::array()}});
}

std::string trace_html(const Evidence& evidence) {
  return page("trace", describe_system(system_of(evidence)), "replayed",
              {{"story", Json::array()}, {"scene", scene_json(&evidence)}, {"notes", Json::array()}});
}

std::string impossibility_html(const Construction& construction, const std::vector<std::string>& story) {
  const CheckResult& premise = construction.premise;
  const std::string title = "Theorem 2 on " + describe_system(premise.system);
  if (construction.outcome == Construction::Outcome::Constructed) {
    return page("trace", title, "constructed",
                {{"story", story}, {"scene", construction_json(construction)}, {"notes", Json::array()}});
  }
  const bool fails = construction.outcome == Construction::Outcome::PremiseFails;
  return page("check", title, fails ? "premise fails" : "undecided",
              {{"story", story}, {"rows", all_rows_json(premise)}, {"notes", Json::array()}});
}

std::string sweep_html(const SweepResult& result) {
  Json cases(result.cases.size(), nullptr);
  std::size_t budget = kSweepSteps;
  std::size_t left_out = 0;
  for (const std::size_t i : smallest_first(result.cases))
    cases[i] = sweep_case_json(result.cases[i], budget, left_out);
  const std::string title =
      fmt::format("{}: {}, {}", result.model, counted(result.cases.size(), "case"), describe_sweep(result));
  std::vector<std::string> notes = sweep_remarks(result);
  if (left_out > 0)
    notes.push_back(
        fmt::format("To keep the page small, it lacks {}; 'popcheck check --html' shows any case whole.",
                    counted(left_out, "counterexample")));
  if (result.unacceptable > 0)
    notes.push_back(fmt::format("Left out as not acceptable: {}.", counted(result.unacceptable, "vector")));
  notes.push_back(fmt::format("It took {:.2f} s.", result.seconds));
  return page("sweep", title, word(result.verdict()),
              {{"story", sweep_summary(result)}, {"cases", std::move(cases)}, {"notes", notes}});
}

std::string gate_html(const std::vector<GateOutcome>& outcomes) {
  Json cases = Json::array();
  std::map<Status, std::size_t> counts;
  for (const GateOutcome& outcome : outcomes) {
    cases.push_back(gate_case_json(outcome));
    ++counts[outcome.status()];
  }
  const Status status = counts[Status::Failed] > 0      ? Status::Failed
                        : counts[Status::Undecided] > 0 ? Status::Undecided
                                                        : Status::Passed;
  return page(
      "gate", fmt::format("{} of {} as expected", counts[Status::Passed], counted(outcomes.size(), "case")),
      status_word(status), {{"story", Json::array()}, {"cases", std::move(cases)}, {"notes", Json::array()}});
}

}  // namespace popcheck
