
#include "check/stages.hpp"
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

}  // namespace

std::string Stages::remedy(const Symmetry& symmetry, const std::string& options) const {
  if (!has_ages() || case_.options.engine == "exact")
    return "With more time or memory, the exact engine would give the figure";
  const double rows = AgeAutomaton::estimate_rows(case_.protocol.topology(), symmetry);
  const std::optional<double> columns = columns_ ? columns_ : likely_columns_;
  const double cells = rows * std::max(columns.value_or(0), at_.least_columns);
  const double bytes = AgeAutomaton::bytes_for(rows) + cells * kBytesPerCell;
  if (rows > AgeAutomaton::kMaxRows || bytes > kMostBytes || case_.protocol.symmetry().order() > 5040) {
    return fmt::format(
        "Only the exact engine would give the figure, and at some {} this is beyond it. Fewer agents "
        "or smaller cover times bring it within reach",
        rough_size(bytes));
  }
  return fmt::format("'--engine exact{}' would give the figure, for {} {} of memory and {} on one core",
                     options, columns ? "roughly" : "at least", format_bytes(bytes),
                     duration(cells / kCellsPerSecond));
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
  case_.result.notes.push_back(
      fmt::format("the bound of {} is known only as a range. {}", listed(names),
                  remedy(case_.protocol.symmetry().setting_apart(most_apart), options)));
}

}  // namespace popcheck
