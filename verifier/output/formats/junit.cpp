#include "output/formats/junit.hpp"

#include "output/text/study_text.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

std::string xml_text(std::string_view text) {
  return escaped(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}});
}

std::string xml_attribute(std::string_view text) {
  return "\"" + escaped(xml_text(text), {{'"', "&quot;"}, {'\n', "&#10;"}, {'\t', "&#9;"}}) + "\"";
}

std::string junit_counts(const std::vector<Comparison>& comparisons, double seconds) {
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="0" time="{:.3f}")", comparisons.size(),
                     std::ranges::count(comparisons, Status::Failed, &Comparison::status),
                     std::ranges::count(comparisons, Status::Undecided, &Comparison::status), seconds);
}

}  // namespace

std::string junit_xml(const std::vector<GateOutcome>& outcomes) {
  std::string suites;
  std::vector<Comparison> all;
  double seconds = 0;
  for (const auto& [gate_case, comparisons, time, warnings, limits] : outcomes) {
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
                                           comparison_trace(comparison, Style(), gate_case.lens)));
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
