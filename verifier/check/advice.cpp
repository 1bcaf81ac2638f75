// What a user can do about what is left open.
#include "check/plan.hpp"
#include "check/request.hpp"
#include "check/stages.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "system/schedule/automaton.hpp"

namespace popcheck {
namespace {

// From bounds of Algorithm 1 at 4 and 5 agents; a factor of a few either way is to be expected.
constexpr double kBytesPerCell = 0.1;
constexpr double kCellsPerSecond = 1e9;
constexpr double kMostBytes = 1e13;

std::string duration(double seconds) {
  if (seconds < 90) return counted(static_cast<std::uint64_t>(seconds) + 1, "second");
  return seconds < 5400 ? counted(static_cast<std::uint64_t>(seconds / 60), "minute")
                        : counted(static_cast<std::uint64_t>(seconds / 3600), "hour");
}

// In the units that machines are sold in.
std::string rough_size(double bytes) {
  double amount = bytes / 1e6;
  for (const char* unit : {"MB", "GB", "TB", "PB", "EB"}) {
    if (amount < 999.5) return fmt::format("{:.{}f} {}", amount, amount < 9.95 ? 1 : 0, unit);
    amount /= 1000;
  }
  return format_estimate(std::min(bytes, 1e300)) + " bytes";
}

// With about as much slack for each pair, but no more than twice what it needs.
Setup with_fewer(const Protocol& protocol, int agents) {
  Setup setup = protocol.model().setup;
  setup.agents = agents;
  setup.cover.clear();
  if (protocol.model().setup.cover.empty()) return setup;
  const std::int64_t pairs = pair_count(agents) * (protocol.model().has_ordered_pairs ? 2 : 1);
  const std::int64_t scaled =
      std::ranges::max(protocol.model().setup.cover) * pairs / protocol.topology().size();
  setup.cover.assign(agents, static_cast<int>(std::clamp(scaled, pairs, 2 * pairs)));
  return setup;
}

}  // namespace

std::string Stages::remedy(const Symmetry& symmetry, const std::string& options) const {
  if (!has_ages() || case_.options.engine == "exact")
    return "With more time or memory, the exact engine would give the figure";
  const double rows = AgeAutomaton::estimate_rows(case_.protocol.topology(), symmetry);
  const std::optional<double> columns = columns_ ? columns_ : likely_columns_;
  const double cells = rows * std::max(columns.value_or(0), at_.least_columns);
  const double bytes = AgeAutomaton::bytes_for(rows) + cells * kBytesPerCell;
  if (rows > AgeAutomaton::kMaxRows || bytes > kMostBytes ||
      AgeAutomaton::usable(case_.protocol.topology(), case_.symmetry()).order() > 5040) {
    return fmt::format(
        "Only the exact engine would give the figure, and at some {} this is beyond it. Fewer agents "
        "or smaller cover times bring it within reach",
        rough_size(bytes));
  }
  return fmt::format("'--engine exact{}' would give the figure, for {} {} of memory and {} on one core",
                     options, columns ? "roughly" : "at least", format_bytes(bytes),
                     duration(cells / kCellsPerSecond));
}

void Stages::try_smaller() {
  constexpr int kMostAgents = 5;
  const Model& model = case_.protocol.model();
  std::vector<std::string> open;
  for (const Task& task : ledger_.tasks()) {
    if (ledger_.wants(task, Wanted::Open) && !task.is_of_assumptions() &&
        !has_item(open, task.property->name))
      open.push_back(task.property->name);
  }
  if (open.empty() || ledger_.all_violated() || !at_.tries_smaller || model.convergence != nullptr ||
      model.setup.graph.find_first_of("->") != std::string::npos || !std::exchange(may_try_smaller_, false))
    return;
  std::erase(open, kNoErrors);
  for (int agents = 3; agents <= std::min(model.agents(), kMostAgents) && !open.empty(); ++agents) {
    const Setup setup = with_fewer(case_.protocol, agents);
    if (agents == model.agents() &&
        (setup.cover.empty() || setup.cover[0] >= std::ranges::max(model.setup.cover)))
      break;
    std::vector<PropertyResult> results;
    try {
      limits::attempt([&] {
        const std::shared_ptr<const Model> small = instantiate(model.program, setup);
        if (case_.from_any() && local_meetings(*small) > at_.brief_survey) return;
        Case one(
            small,
            {.fairness = case_.options.fairness, .start = case_.options.start, .engine = kRefutingEngine},
            select_properties(*small, open));
        results = one.ledger.results(follow_plan(one));
      });
    } catch (const InputError&) {  // the model has no meaning there
      continue;
    }
    open.clear();
    for (const PropertyResult& result : results) {
      if (result.verdict == Verdict::Inconclusive || result.name == kNoErrors) continue;
      open.push_back(result.name);
      for (Task& task : ledger_.tasks()) {
        if (task.property->name != result.name) continue;
        task.fails_in_smaller |= result.verdict == Verdict::Violated;
        task.in_smaller = fmt::format("it {} with '--agents {}{}'",
                                      result.verdict == Verdict::Holds ? "holds" : "is violated", agents,
                                      setup.cover.empty() ? "" : fmt::format(" --cover {}", setup.cover[0]));
      }
    }
  }
}

void Stages::advise_on_ranges() {
  std::vector<std::string> names;
  std::string options;
  for (const PropertyResult& result : ledger_.results("")) {
    if (result.verdict == Verdict::Inconclusive || !result.bound || result.bound->infinite ||
        result.bound->exact())
      continue;
    names.push_back(result.name);
    options += " --property " + result.name;
  }
  std::vector<int> most_apart;
  for (const Task& task : ledger_.tasks()) {
    if (has_item(names, task.property->name) && task.agents.size() > most_apart.size())
      most_apart = task.agents;
  }
  if (names.empty()) return;
  case_.result.notes.push_back(fmt::format("the bound of {} is known only as a range. {}", listed(names),
                                           remedy(case_.symmetry().setting_apart(most_apart), options)));
}

}  // namespace popcheck
