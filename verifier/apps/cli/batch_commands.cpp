// The commands that make many checks.
#include <cctype>
#include <map>

#include <fmt/format.h>
#include <fnmatch.h>
#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/outputs.hpp"
#include "apps/cli/settings.hpp"
#include "output/formats/csv.hpp"
#include "output/formats/gate_file.hpp"
#include "output/formats/github.hpp"
#include "output/formats/journal.hpp"
#include "output/formats/junit.hpp"
#include "output/formats/latex.hpp"
#include "output/formats/study_json.hpp"
#include "output/page/html.hpp"
#include "output/text/study_text.hpp"
#include "output/words/sweep_report.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace popcheck::cli {
namespace {

constexpr std::size_t kMaxGateBytes = std::size_t{1} << 20U;

// "a,b" or "1..3". A comma inside brackets belongs to its value.
std::vector<std::string> values_in(const std::string& list, const std::string& name) {
  std::vector<std::string> values;
  for (const std::string& item : split_outside_brackets(list)) {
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

// A trace's name has the number of its case in this run before this.
std::string trace_name(const GateCase& gate_case, const std::string& subject) {
  std::string name = gate_case.check.substr(0, 100);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '-');
  return fmt::format("-{}-{}", name, subject);
}

// The numbers change with --only, --shard and the file, so an earlier trace is known by the case that it
// names.
void write_traces(Outputs& outputs, const std::vector<GateOutcome>& outcomes) {
  std::multimap<std::string, std::string> earlier;
  for (const std::string& name : outputs.traces())
    earlier.emplace(name.substr(std::min(name.find('-'), name.size())), name);
  for (std::size_t number = 1; const GateOutcome& outcome : outcomes) {
    for (const auto& [subject, status, message, evidence] : outcome.comparisons) {
      const std::string name = trace_name(outcome.gate_case, subject);
      if (evidence && status != Status::Passed)
        outputs.write_trace(std::to_string(number) + name, *evidence, outcome.gate_case.name);
      if (!earlier.contains(name)) continue;
      outputs.remove_trace(std::to_string(number) + name);  // of format version 1, which names no case
      for (auto [old, end] = earlier.equal_range(name); old != end; ++old)
        outputs.remove_trace(old->second, outcome.gate_case.name);
    }
    ++number;
  }
}

// The journal is opened only once the rest of the input is known to be good.
BatchSettings batch_settings(const Arguments& arguments, std::size_t cases, std::optional<Journal>& journal) {
  BatchSettings settings{.case_seconds = seconds_in(arguments.case_timeout, "--case-timeout"),
                         .helpers = arguments.cluster.helpers,
                         .helper_threads = threads_asked_for(arguments)};
  if (arguments.resume.empty()) return settings;
  settings.store = &journal.emplace(arguments.resume);
  if (!journal->is_locked())
    complain(
        fmt::format("popcheck: warning: the file system of '{}' has no locks, so another run that uses it "
                    "at the same time is not noticed, and cases may be run twice",
                    arguments.resume));
  settings.on_resumed = [&arguments, &journal, cases](std::size_t found) {
    if (journal->damaged() > 0)
      complain(fmt::format("popcheck: warning: '{}' has {} that cannot be read", arguments.resume,
                           counted(journal->damaged(), "line")));
    if (journal->entries() == 0 || arguments.quiet) return;
    complain(fmt::format("popcheck: '{}' has {} of {}{}", arguments.resume, with_commas(found),
                         counted(cases, "case"),
                         found == 0 ? "; its entries are for other cases, options or texts of the model, or "
                                      "from another build of popcheck"
                                    : ""));
  };
  return settings;
}

}  // namespace

int run_sweep(const Arguments& arguments, Outputs& outputs) {
  const CheckOptions options = check_options(arguments);

  Grid grid{.common = partial_setup(arguments), .skips_empty_graphs = true};
  if (!arguments.agents.empty()) grid.agents = parse_range(arguments.agents, "--agents", 2, kMaxAgents);
  if (!arguments.cover.empty()) grid.cover = CoverPattern(arguments.cover, "--cover");
  for (const auto& [name, list] : std::exchange(grid.common.parameters, {}))
    grid.parameters.emplace_back(name, values_in(list, name));
  SweepResult result;
  within_limits(arguments, [&](Budget& budget) {
    const std::shared_ptr<const Program> program = load_program(arguments.subject);
    outputs.add_source(*program);
    const Cases cases = list_cases(program, grid, options.fairness);
    check_lens(*instantiate(program, cases.setups.front()), arguments.lens);
    std::optional<Journal> journal;
    BatchSettings settings = batch_settings(arguments, cases.setups.size(), journal);
    settings.keeps_traces = !arguments.html.empty();
    result = sweep(program, grid, cases, options, settings, budget);
  });
  outputs.write_json([&] { return sweep_json(result); });
  outputs.write(arguments.csv, [&] { return sweep_csv(result); });
  outputs.write_page([&] { return sweep_page(result, arguments.lens); });
  outputs.write(arguments.latex, [&] { return sweep_latex(result); });
  outputs.print(sweep_text(result, outputs.style()));
  return exit_code(result.verdict());
}

int run_gate(const Arguments& arguments, Outputs& outputs) {
  const std::string& path = arguments.subject;
  const bool on_github = environment("GITHUB_ACTIONS") == "true";
  const std::string workspace(environment("GITHUB_WORKSPACE"));
  std::vector<GateOutcome> outcomes;
  within_limits(arguments, [&](Budget& budget) {
    std::vector<GateCase> cases;
    try {
      cases = parse_gate(outputs.read_source(path, kMaxGateBytes, true), path);
    } catch (const InputError& error) {
      if (on_github) outputs.print_commands(github_annotation(error.diagnostic(), "popcheck", workspace));
      throw;
    }
    for (const Program* last = nullptr; const GateCase& one : cases) {
      if (std::exchange(last, one.model->program.get()) != one.model->program.get())
        outputs.add_source(*last);
    }
    cases = chosen(std::move(cases), arguments);
    std::set<std::string> warned;
    std::optional<Journal> journal;
    outcomes =
        run_gate(cases, batch_settings(arguments, cases.size(), journal), budget, [&](GateOutcome shown) {
          std::erase_if(shown.warnings, [&](const Diagnostic& warning) {
            return !warned.insert(shown.gate_case.check + warning.brief()).second;
          });
          outputs.print(gate_text(shown, outputs.style()));
        });
  });
  if (on_github) outputs.print_commands(github_annotations(outcomes, workspace));
  write_traces(outputs, outcomes);
  outputs.write_json([&] { return gate_json(outcomes); });
  outputs.write(arguments.junit, [&] { return junit_xml(outcomes); });
  outputs.write_page([&] { return gate_page(outcomes); });
  outputs.add_to_summary(std::string(environment("GITHUB_STEP_SUMMARY")),
                         [&](std::size_t bytes) { return github_summary(outcomes, bytes); });
  outputs.print("\n" + gate_summary(outcomes) + "\n");
  const auto any = [&](Status status) {
    return std::ranges::count(outcomes, status, &GateOutcome::status) > 0;
  };
  return any(Status::Failed) ? kViolated : (any(Status::Undecided) ? kUndecided : kHolds);
}

}  // namespace popcheck::cli
