#include "report/sweep_report.hpp"

#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "decide/words.hpp"
#include "report/summary.hpp"
#include "schedule/cover_text.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxListed = 30;

using Group = std::vector<const CheckResult*>;

const Setup& setup_of(const CheckResult* result) { return result->system.setup; }

std::string population_of(const CheckResult* result) {
  return setup_of(result).cover.empty() ? counted(setup_of(result).agents, "agent")
                                        : show_cover(setup_of(result).cover);
}

std::string parameters_of(const CheckResult* result) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : setup_of(result).parameters)
    parts.push_back(fmt::format("{}={}", name, value));
  return join(parts, " ");
}

std::vector<std::string> names_with(const CheckResult& result, Verdict verdict) {
  std::vector<std::string> names;
  for (const PropertyResult& property : result.properties) {
    if (property.verdict == verdict) names.push_back(property.name);
  }
  return names;
}

// Runs of cases with the same parameters, and the same number of agents if that is asked for.
std::vector<Group> groups_of(const SweepResult& result, bool by_agents) {
  std::vector<Group> groups;
  for (const CheckResult& one : result.cases) {
    const Setup* last = groups.empty() ? nullptr : &setup_of(groups.back().back());
    if (last == nullptr || last->parameters != setup_of(&one).parameters ||
        (by_agents && last->agents != setup_of(&one).agents))
      groups.emplace_back();
    groups.back().push_back(&one);
  }
  return groups;
}

Group violated_in(Group group) {
  std::erase_if(group, [](const CheckResult* one) { return one->verdict() != Verdict::Violated; });
  return group;
}

// Those with the fewest agents, and among them those that no other lies below in every cover time.
Group smallest(Group failing) {
  if (failing.empty()) return failing;
  std::erase_if(failing, [fewest = setup_of(failing.front()).agents](const CheckResult* one) {
    return setup_of(one).agents > fewest;
  });
  Group least;
  std::ranges::copy_if(failing, std::back_inserter(least), [&](const CheckResult* one) {
    return std::ranges::none_of(failing, [&](const CheckResult* other) {
      return other != one &&
             std::ranges::equal(setup_of(other).cover, setup_of(one).cover, std::less_equal());
    });
  });
  return least;
}

int fastest_other(const CheckResult* result) {
  return *std::min_element(setup_of(result).cover.begin() + 1, setup_of(result).cover.end());
}

std::string describe_group(const Group& group) {
  const auto count = [&](Verdict verdict) {
    return static_cast<std::size_t>(std::ranges::count(group, verdict, &CheckResult::verdict));
  };
  const std::string parameters = parameters_of(group[0]);
  std::string text = parameters.empty() ? "" : "With " + parameters + ": ";
  if (count(Verdict::Holds) == group.size())
    return text + fmt::format("{}, and everything holds in {}.", counted(group.size(), "case"),
                              group.size() == 1 ? "it" : "each");
  const auto share = [&](Verdict verdict, std::string_view one, std::string_view several) {
    return fmt::format("{} {}", with_commas(count(verdict)), count(verdict) == 1 ? one : several);
  };
  text += fmt::format("{}, of which {}, {} and {} inconclusive.", counted(group.size(), "case"),
                      share(Verdict::Holds, "holds", "hold"), share(Verdict::Violated, "fails", "fail"),
                      share(Verdict::Inconclusive, "is", "are"));
  const Group failing = violated_in(group);
  if (failing.empty()) return text;
  std::vector<std::string> cases;
  for (const CheckResult* one : smallest(failing))
    cases.push_back(
        fmt::format("{}, in {}", population_of(one), join(names_with(*one, Verdict::Violated), ", ")));
  text += fmt::format(" The smallest that fail{}: {}.", cases.size() == 1 ? "s" : "", join(cases, "; "));
  if (!group[0]->system.has_base || setup_of(group[0]).cover.empty()) return text;
  double ratio = kMaxCover;
  for (const CheckResult* one : failing)
    ratio = std::min(ratio, 1.0 * fastest_other(one) / setup_of(one).cover[0]);
  if (ratio > 1)
    text += fmt::format(
        " In every case that fails, the base station is at least {:.1f} times as fast as each other agent.",
        std::floor(ratio * 10) / 10);
  return text;
}

// Rows by the first agent's cover time, and columns by the least of the others'.
std::string grid_text(const Group& group, const Style& style) {
  std::map<int, std::map<int, std::set<Verdict>>> cells;
  std::set<int> columns;
  for (const CheckResult* one : group)
    cells[setup_of(one).cover[0]][*columns.insert(fastest_other(one)).first].insert(one->verdict());
  const std::size_t width = std::to_string(*columns.rbegin()).size() + 1;
  std::string text =
      printable(fmt::format("{} {}", counted(setup_of(group[0]).agents, "agent"), parameters_of(group[0]))) +
      "\n";
  text += fmt::format("{:>8}  the least cover time of the others\n{:>8} ", "",
                      group[0]->system.has_base ? "base" : "a0");
  for (const int column : columns) text += fmt::format("{:>{}}", column, width);
  for (auto& [first, row] : cells) {
    text += fmt::format("\n{:>8} ", first);
    for (const int column : columns) {
      const std::set<Verdict>& verdicts = row[column];
      const Verdict worst = verdicts.empty() ? Verdict::Holds : *verdicts.rbegin();
      const char* mark = worst == Verdict::Violated ? (verdicts.size() == 1 ? "X" : "x")
                                                    : (worst == Verdict::Holds ? "." : "?");
      text += style.verdict(worst, fmt::format("{:>{}}", verdicts.empty() ? " " : mark, width));
    }
  }
  return text + "\n" + style.dim("          . all hold   X all fail   x some fail   ? inconclusive") + "\n\n";
}

std::string case_line(const CheckResult& one, const Style& style) {
  std::vector<std::string> details =
      one.verdict() == Verdict::Holds ? std::vector<std::string>() : names_with(one, one.verdict());
  for (const PropertyResult& property : one.properties) {
    if (property.bound && one.verdict() == Verdict::Holds)
      details.push_back(property.name + " " + describe_bound(property));
  }
  if (const std::optional<ExpectedTime>& time = one.expected)
    details.push_back("expected time " + (time->meetings ? format_time(*time->meetings)
                                                         : (time->settled ? "infinite" : "not known")));
  if (const std::optional<StabilizationTime>& time = one.stabilization) {
    const std::string figure = time->at_least
                                   ? fmt::format("{}{}", time->settled ? "" : "at least ", *time->at_least)
                                   : (time->settled ? "unbounded" : "not known");
    details.push_back("stabilization time " + figure);
  }
  return fmt::format(
      "  {} {}  {}\n", style.verdict(one.verdict(), fmt::format("{:<12}", word(one.verdict()))),
      printable(trim(population_of(&one) + " " + parameters_of(&one))), style.dim(join(details, ", ")));
}

// The branches that no case takes.
std::vector<std::string> coverage_remarks(const SweepResult& result) {
  std::vector<std::string> lines;
  std::size_t unsettled = 0;
  std::vector<Diagnostic> untaken;
  bool is_first = true;
  for (const CheckResult& one : result.cases) {
    unsettled += one.coverage->obstacle.empty() ? 0 : 1;
    if (!one.coverage->obstacle.empty()) continue;
    if (std::exchange(is_first, false)) untaken = one.coverage->untaken;
    std::erase_if(untaken, [&](const Diagnostic& branch) {
      return std::ranges::count(one.coverage->untaken, branch.at, &Diagnostic::at) == 0;
    });
  }
  if (unsettled > 0)
    lines.push_back(
        fmt::format("Coverage is not settled in {}; --json says why.", counted(unsettled, "case")));
  if (is_first) return lines;
  const std::string_view other = unsettled > 0 ? "other " : "";
  lines.push_back(untaken.empty() ? fmt::format("Coverage: each branch is taken in some {}case.", other)
                                  : fmt::format("Coverage: no {}case takes", other));
  for (const Diagnostic& branch : untaken) lines.push_back("  " + branch.brief());
  return lines;
}

}  // namespace

std::set<const CheckResult*> smallest_failures(const SweepResult& result) {
  std::set<const CheckResult*> all;
  for (const Group& group : groups_of(result, false)) {
    for (const CheckResult* one : smallest(violated_in(group))) all.insert(one);
  }
  return all;
}

std::vector<std::string> sweep_summary(const SweepResult& result) {
  std::vector<std::string> sentences;
  for (const Group& group : groups_of(result, false)) sentences.push_back(describe_group(group));
  const auto open = std::ranges::find(result.cases, Verdict::Inconclusive, &CheckResult::verdict);
  if (open != result.cases.end()) {
    const auto property =
        std::ranges::find(open->properties, Verdict::Inconclusive, &PropertyResult::verdict);
    if (property != open->properties.end())
      sentences.push_back(
          fmt::format("The first that is inconclusive, {}: {}.", population_of(&*open), property->how));
  }
  const auto is_weak = [](const PropertyResult& one) {
    return one.verdict == Verdict::Holds && !one.by_configurations;
  };
  const auto weak = std::ranges::count_if(
      result.cases, [&](const CheckResult& one) { return std::ranges::any_of(one.properties, is_weak); });
  if (result.options.start == Start::Any && result.verdict() == Verdict::Holds && weak == 0) {
    sentences.emplace_back("Each 'holds' is in the paper's sense, by configurations.");
  } else if (result.options.start == Start::Any && weak > 0) {
    sentences.push_back(fmt::format(
        "In {}, some 'holds' is not proved in the paper's sense, by configurations; --json says which.",
        counted(weak, "case")));
  }
  if (result.options.stabilization_time)
    sentences.push_back(fmt::format(
        "The stabilization time is that of {}, and counts the meetings at which no fair action is enabled.",
        listed(result.cases[0].stabilization->about)));
  if (result.unacceptable > 0) {
    const std::string sizes = result.empty_sizes.empty() ? ""
                                                         : fmt::format(", among them all those of {} agents",
                                                                       join(result.empty_sizes, ", "));
    sentences.push_back(
        fmt::format("Left out: {} that no schedule keeps{}.", counted(result.unacceptable, "vector"), sizes));
  }
  return sentences;
}

std::string describe_sweep(const SweepResult& result) {
  std::vector<std::string> parts{word(result.options.fairness) + " fairness",
                                 word(result.options.start) + " start"};
  if (!result.grid.common.design_for.empty())
    parts.push_back("designed for " + show_cover(result.grid.common.design_for));
  for (const std::string& init : result.grid.common.inits) parts.push_back("init " + init);
  if (!result.grid.common.legitimate.empty()) parts.push_back("legitimate " + result.grid.common.legitimate);
  if (!result.grid.common.target.empty()) parts.push_back("expected time until " + result.grid.common.target);
  std::ranges::move(describe_options(result.options), std::back_inserter(parts));
  if (!result.options.properties.empty()) parts.push_back("only " + listed(result.options.properties));
  return join(parts, ", ");
}

std::vector<std::string> sweep_remarks(const SweepResult& result) {
  std::vector<std::string> remarks =
      result.options.coverage ? coverage_remarks(result) : std::vector<std::string>();
  std::set<Cause> limits;
  for (const CheckResult& one : result.cases) limits.insert(one.limits.begin(), one.limits.end());
  if (const auto note = note_on_limits(limits)) remarks.push_back("Note: " + *note + ".");
  std::map<std::string, Group> warned;
  for (const CheckResult& one : result.cases) {
    for (const Diagnostic& warning : one.warnings) warned[warning.brief()].push_back(&one);
  }
  for (const auto& [warning, cases] : warned) {
    const std::string first(trim(population_of(cases[0]) + " " + parameters_of(cases[0])));
    remarks.push_back(
        cases.size() == result.cases.size()
            ? "Warning: " + warning
            : fmt::format("Warning: {} (in {}, from {} on)", warning, counted(cases.size(), "case"), first));
  }
  return remarks;
}

std::string sweep_text(const SweepResult& result, const Style& style) {
  std::string text = style.bold(result.model + ": " + describe_sweep(result)) + "\n\n";
  const bool has_grid = result.cases.size() > kMaxListed && !result.options.stabilization_time &&
                        result.grid.common.target.empty() && !result.cases[0].system.setup.cover.empty();
  for (const Group& group : has_grid ? groups_of(result, true) : std::vector<Group>())
    text += grid_text(group, style);
  std::size_t listed = 0;
  for (const CheckResult& one : result.cases) {
    if (!has_grid || (one.verdict() != Verdict::Holds && ++listed <= kMaxListed))
      text += case_line(one, style);
  }
  if (listed > kMaxListed)
    text += fmt::format("  and {} more; --csv and --json have every case\n", listed - kMaxListed);
  if (!text.ends_with("\n\n")) text += "\n";
  for (const std::string& sentence : sweep_summary(result)) text += wrapped(sentence);
  for (const std::string& remark : sweep_remarks(result)) text += printable(remark) + "\n";
  return text + fmt::format("It took {:.2f} s.\n", result.seconds);
}

}  // namespace popcheck
