#include "report/gate_report.hpp"

#include <map>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "report/story.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

std::string word(Status status) {
  return status == Status::Passed ? "passed" : (status == Status::Failed ? "failed" : "undecided");
}

std::string escaped(std::string_view text, const std::map<char, std::string_view>& escapes) {
  std::string result;
  for (const char c : printable(text))
    result += escapes.contains(c) ? std::string(escapes.at(c)) : std::string(1, c);
  return result;
}

std::string xml_text(std::string_view text) {
  return escaped(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}});
}

std::string xml_attribute(std::string_view text) {
  return "\"" + escaped(xml_text(text), {{'"', "&quot;"}, {'\n', "&#10;"}, {'\t', "&#9;"}}) + "\"";
}

// Every mark that Markdown might act on becomes an entity.
std::string markdown(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    const bool is_mark = std::string_view("\\`*_[]<>&|~#!$@\n").find(c) != std::string_view::npos;
    result += is_mark ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return result;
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

std::string gate_text(const GateOutcome& outcome, const Style& style) {
  const Status status = outcome.status();
  const Verdict colour = status == Status::Passed
                             ? Verdict::Holds
                             : (status == Status::Failed ? Verdict::Violated : Verdict::Inconclusive);
  std::string text = fmt::format("{} {} {}\n", style.verdict(colour, fmt::format("{:<9}", word(status))),
                                 escaped(outcome.gate_case.name, {{'\n', " "}}),
                                 style.dim(fmt::format("({:.2f} s)", outcome.seconds)));
  for (const Comparison& comparison : outcome.comparisons) {
    if (comparison.status == Status::Passed) continue;
    text += fmt::format("  {}: {}\n{}", comparison.subject, printable(comparison.message),
                        trace_of(comparison, style));
  }
  return text;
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
      comparisons.push_back({{"subject", subject}, {"status", word(status)}, {"message", message}});
      if (evidence && status != Status::Passed) comparisons.back()["trace"] = trace_json(*evidence);
    }
    checks.push_back({{"name", outcome.gate_case.name},
                      {"check", outcome.gate_case.check},
                      {"status", word(outcome.status())},
                      {"seconds", outcome.seconds},
                      {"comparisons", std::move(comparisons)}});
  }
  const bool passed =
      std::ranges::count(outcomes, Status::Passed, &GateOutcome::status) == std::ssize(outcomes);
  return {{"schema", kSchema}, {"passed", passed}, {"checks", std::move(checks)}};
}

std::string junit_xml(const std::vector<GateOutcome>& outcomes) {
  std::string suites;
  std::vector<Comparison> all;
  double seconds = 0;
  for (const auto& [gate_case, comparisons, time] : outcomes) {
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
                                  xml_text(trace_of(comparison, Style())));
    }
    suites += "  </testsuite>\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"popcheck\" {}>\n{}</testsuites>\n",
      junit_counts(all, seconds), suites);
}

std::string github_annotations(const GateOutcome& outcome) {
  const auto data = [](std::string_view text) { return escaped(text, {{'%', "%25"}, {'\n', "%0A"}}); };
  const auto property = [&](std::string_view text) {
    return escaped(data(text), {{':', "%3A"}, {',', "%2C"}});
  };
  const GateCase& gate_case = outcome.gate_case;
  std::string text;
  for (const auto& [subject, status, message, evidence] : outcome.comparisons) {
    if (status == Status::Passed) continue;
    text += fmt::format(
        "::error file={},line={},title={}::{}\n", property(gate_case.file), gate_case.line,
        property(gate_case.name),
        data(fmt::format("{}: {}{}", subject, message, evidence ? "\n" + moral_of(*evidence) : "")));
  }
  return text;
}

std::string github_summary(const std::vector<GateOutcome>& outcomes) {
  std::string text =
      "### popcheck\n\n" + gate_summary(outcomes) + "\n\n| Check | Outcome | Surprises |\n|---|---|---|\n";
  for (const GateOutcome& outcome : outcomes) {
    std::vector<std::string> surprises;
    for (const Comparison& comparison : outcome.comparisons) {
      if (comparison.status != Status::Passed)
        surprises.push_back(markdown(comparison.subject + ": " + comparison.message));
    }
    text += fmt::format("| {} | {} | {} |\n", markdown(outcome.gate_case.name), word(outcome.status()),
                        join(surprises, "<br>"));
  }
  return text + "\n";
}

}  // namespace popcheck
