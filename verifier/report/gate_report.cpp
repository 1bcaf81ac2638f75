#include "report/gate_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/story.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

std::string xml_text(std::string_view text) {
  return escaped(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}});
}

std::string xml_attribute(std::string_view text) {
  return "\"" + escaped(xml_text(text), {{'"', "&quot;"}, {'\n', "&#10;"}, {'\t', "&#9;"}}) + "\"";
}

std::string trace_of(const Comparison& comparison, const Style& style) {
  return comparison.evidence
             ? style.bold(heading_of(*comparison.evidence)) + "\n" + trace_text(*comparison.evidence, style)
             : "";
}

std::string junit_counts(const std::vector<Comparison>& comparisons, double seconds) {
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="0" time="{:.3f}")", comparisons.size(),
                     std::ranges::count(comparisons, Status::Failed, &Comparison::status),
                     std::ranges::count(comparisons, Status::Undecided, &Comparison::status), seconds);
}

}  // namespace

std::string_view status_word(Status status) {
  return status == Status::Passed ? "passed" : (status == Status::Failed ? "failed" : "undecided");
}

std::string describe_case(const GateCase& gate_case) {
  std::vector<std::string> parts = describe_options(gate_case.options);
  parts.insert(parts.begin(),
               describe_system(*gate_case.model, gate_case.options.fairness, gate_case.options.start));
  return (gate_case.is_impossibility ? "impossibility for " : "") + join(parts, ", ");
}

std::string gate_text(const GateOutcome& outcome, const Style& style) {
  const Status status = outcome.status();
  const Verdict colour = status == Status::Passed
                             ? Verdict::Holds
                             : (status == Status::Failed ? Verdict::Violated : Verdict::Inconclusive);
  std::string text =
      fmt::format("{} {} {}\n", style.verdict(colour, fmt::format("{:<9}", status_word(status))),
                  printable(outcome.gate_case.name), style.dim(fmt::format("({:.2f} s)", outcome.seconds)));
  if (status != Status::Passed) text += "  " + style.dim(describe_case(outcome.gate_case)) + "\n";
  for (const Comparison& comparison : outcome.comparisons) {
    if (comparison.status == Status::Passed) continue;
    text += fmt::format("  {}: {}\n{}", comparison.subject, printable_lines(comparison.message),
                        trace_of(comparison, style));
  }
  for (const std::string& note : outcome.notes) text += wrapped("Note: " + note + ".", "  ");
  return text + warnings_text(outcome.warnings, style, "  ");
}

std::string gate_summary(const std::vector<GateOutcome>& outcomes) {
  const auto count = [&](Status status) {
    return std::ranges::count(outcomes, status, &GateOutcome::status);
  };
  return fmt::format("{}: {} passed, {} failed, {} undecided.", counted(outcomes.size(), "check"),
                     count(Status::Passed), count(Status::Failed), count(Status::Undecided));
}

Json gate_json(const std::vector<GateOutcome>& outcomes) {
  Json checks = Json::array();
  for (const GateOutcome& outcome : outcomes) {
    Json comparisons = Json::array();
    for (const auto& [subject, status, message, evidence] : outcome.comparisons) {
      comparisons.push_back({{"subject", subject}, {"status", status_word(status)}, {"message", message}});
      if (evidence && status != Status::Passed) comparisons.back()["trace"] = trace_json(*evidence);
    }
    checks.push_back({{"name", outcome.gate_case.name},
                      {"check", outcome.gate_case.check},
                      {"system", describe_case(outcome.gate_case)},
                      {"status", status_word(outcome.status())},
                      {"seconds", outcome.seconds},
                      {"comparisons", std::move(comparisons)},
                      {"notes", outcome.notes},
                      {"warnings", warnings_json(outcome.warnings)}});
  }
  const bool passed =
      std::ranges::count(outcomes, Status::Passed, &GateOutcome::status) == std::ssize(outcomes);
  return {{"schema", kSchema}, {"passed", passed}, {"checks", std::move(checks)}};
}

std::string junit_xml(const std::vector<GateOutcome>& outcomes) {
  std::string suites;
  std::vector<Comparison> all;
  double seconds = 0;
  for (const auto& [gate_case, comparisons, time, warnings, notes] : outcomes) {
    all.insert(all.end(), comparisons.begin(), comparisons.end());
    seconds += time;
    suites += fmt::format("  <testsuite name={} {}>\n", xml_attribute(gate_case.name),
                          junit_counts(comparisons, time));
    for (const Comparison& comparison : comparisons) {
      suites +=
          fmt::format(R"(    <testcase classname={} name={} time="{:.3f}")", xml_attribute(gate_case.check),
                      xml_attribute(comparison.subject + " in " + gate_case.name),
                      time / static_cast<double>(comparisons.size()));
      suites += comparison.status == Status::Passed
                    ? "/>\n"
                    : fmt::format(">\n      <{0} message={1}>{2}</{0}>\n    </testcase>\n",
                                  comparison.status == Status::Failed ? "failure" : "error",
                                  xml_attribute(comparison.subject + ": " + comparison.message),
                                  xml_text(comparison.subject + ": " + comparison.message + "\n" +
                                           trace_of(comparison, Style())));
    }
    if (!warnings.empty())
      suites += "    <system-err>" + xml_text(warnings_text(warnings, Style())) + "</system-err>\n";
    suites += "  </testsuite>\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"popcheck\" {}>\n{}</testsuites>\n",
      junit_counts(all, seconds), suites);
}

}  // namespace popcheck
