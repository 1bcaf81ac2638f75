// The commands that make many checks.
#include <cctype>
#include <fstream>

#include <fmt/core.h>
#include <fnmatch.h>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/settings.hpp"
#include "report/gate_report.hpp"
#include "report/html.hpp"
#include "report/sweep_report.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace popcheck::cli {
namespace {

constexpr std::size_t kMaxGateBytes = std::size_t{1} << 20U;

// "a,b" or "1..3". A comma inside brackets belongs to its value.
std::vector<std::string> values_in(const std::string& list, const std::string& name) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char c : list) {
    depth += static_cast<int>(c == '(' || c == '{') - static_cast<int>(c == ')' || c == '}');
    if (c == ',' && depth == 0) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  std::vector<std::string> values;
  for (const std::string& item : items) {
    if (item.find("..") == std::string::npos || item.find('(') != std::string::npos) {
      values.emplace_back(trim(item));
      continue;
    }
    const Range range = parse_range(item, "-D " + name, -kMaxCover, kMaxCover);
    for (int value = range.low; value <= range.high; ++value) values.push_back(std::to_string(value));
  }
  return values;
}

std::vector<GateCase> chosen(std::vector<GateCase> cases, const Arguments& arguments) {
  const auto matches = [](const GateCase& one, const std::string& pattern) {
    return one.name == pattern || one.check == pattern || fnmatch(pattern.c_str(), one.check.c_str(), 0) == 0;
  };
  for (const std::string& pattern : arguments.only) {
    if (std::ranges::any_of(cases, [&](const GateCase& one) { return matches(one, pattern); })) continue;
    std::vector<std::string> known;
    for (const GateCase& one : cases) known.push_back(one.check);
    throw InputError(fmt::format("--only '{}' matches no check{}", pattern, did_you_mean(pattern, known)));
  }
  std::erase_if(cases, [&](const GateCase& one) {
    return !arguments.only.empty() && std::ranges::none_of(arguments.only, [&](const std::string& pattern) {
      return matches(one, pattern);
    });
  });
  if (arguments.shard.empty()) return cases;
  const std::vector<std::string> parts = split(arguments.shard, '/');
  if (parts.size() != 2)
    throw InputError(fmt::format("--shard is '{}', but it must be like 1/4", arguments.shard));
  const std::uint64_t count = whole_number(parts[1], "the number of shards", 1, 100'000);
  std::vector<GateCase> shard;
  for (std::size_t i = whole_number(parts[0], "the shard", 1, count) - 1; i < cases.size(); i += count)
    shard.push_back(cases[i]);
  return shard;
}

std::string file_name(std::size_t number, const GateCase& gate_case, const std::string& subject) {
  std::string name = gate_case.check.substr(0, 100);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '-');
  return fmt::format("{}-{}-{}", number, name, subject);
}

}  // namespace

int run_sweep(const Arguments& arguments) {
  const CheckOptions options = check_options(arguments);
  const std::shared_ptr<const Program> program = load_program(arguments.subject);
  const Setup setup = partial_setup(arguments);
  Grid grid{{}, {}, {}, setup.design_for, setup.inits};
  if (!arguments.agents.empty()) grid.agents = parse_range(arguments.agents, "--agents", 2, kMaxAgents);
  if (!arguments.cover.empty()) grid.cover = parse_cover_ranges(arguments.cover, "--cover");
  for (const auto& [name, list] : setup.parameters) grid.parameters.emplace_back(name, values_in(list, name));
  Outputs outputs(arguments);
  SweepResult result;
  within_limits(arguments, [&] { result = sweep(program, grid, options); });
  outputs.write(arguments.json, [&] { return to_text(sweep_json(result)); });
  outputs.write(arguments.csv, [&] { return sweep_csv(result); });
  outputs.write(arguments.html, [&] { return sweep_html(result, sweep_summary(result)); });
  outputs.print(sweep_text(result, outputs.style()));
  return outputs.finish(exit_code(result.verdict()));
}

int run_gate(const Arguments& arguments) {
  const std::string path = arguments.subject.empty() ? "popcheck.toml" : arguments.subject;
  const bool on_github = environment("GITHUB_ACTIONS") == "true";
  Outputs outputs(arguments);
  std::vector<GateOutcome> outcomes;
  within_limits(arguments, [&] {
    const std::vector<GateCase> cases = chosen(parse_gate(read_text(path, kMaxGateBytes), path), arguments);
    for (const GateCase& one : cases) {
      limits::count_cases(outcomes.size(), cases.size());
      const GateOutcome& outcome = outcomes.emplace_back(run_gate_case(one));
      outputs.print(gate_text(outcome, outputs.style()) + (on_github ? github_annotations(outcome) : ""));
    }
  });

  for (std::size_t number = 0; const GateOutcome& outcome : outcomes) {
    ++number;
    for (const auto& [subject, status, message, evidence] : outcome.comparisons) {
      if (evidence && status != Status::Passed)
        outputs.write_trace(file_name(number, outcome.gate_case, subject), *evidence);
    }
  }
  outputs.write(arguments.json, [&] { return to_text(gate_json(outcomes)); });
  outputs.write(arguments.junit, [&] { return junit_xml(outcomes); });
  outputs.write(arguments.html, [&] { return gate_html(outcomes); });
  if (const std::string summary(environment("GITHUB_STEP_SUMMARY")); !summary.empty()) {
    std::ofstream file(summary, std::ios::app);
    if (!(file << github_summary(outcomes) << std::flush))
      outputs.fail(fmt::format("cannot write the step summary '{}'", summary));
  }
  outputs.print("\n" + gate_summary(outcomes) + "\n");
  const auto any = [&](Status status) {
    return std::ranges::count(outcomes, status, &GateOutcome::status) > 0;
  };
  return outputs.finish(any(Status::Failed) ? kViolated : (any(Status::Undecided) ? kUndecided : kHolds));
}

}  // namespace popcheck::cli
