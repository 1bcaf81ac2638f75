#include "output/formats/csv.hpp"

#include "check/words.hpp"
#include "output/words/measures.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

// A spreadsheet would run a cell that starts like a formula.
std::string csv_cell(const std::string& text) {
  const bool is_number = text.find_first_not_of("-0123456789") == std::string::npos;
  const std::string safe =
      !is_number && std::string_view("=+-@\t").find(text[0]) != std::string_view::npos ? "'" + text : text;
  if (safe.find_first_of(",\"\n") == std::string::npos) return printable(safe);
  return "\"" + printable_lines(replaced(safe, "\"", "\"\"")) + "\"";
}

std::string quantity_cell(const Quantity& figure) {
  return figure == Quantity() || figure == Quantity{0, 1} ? "" : describe_quantity(figure);
}

// Users' names give way to the table's own, and a param's to a property's.
std::vector<std::string> csv_columns(const SweepResult& result) {
  std::vector<std::string> last;
  if (result.options.stabilization_time)
    last = {"stabilization_time", "stabilization_time.at_least", "stabilization_time.total"};
  if (!result.grid.common.target.empty()) last.emplace_back("expected_time");
  if (result.options.coverage) last.emplace_back("untaken_branches");
  if (!result.grid.common.design_for.empty()) last.emplace_back("design_for");
  if (!result.grid.common.inits.empty()) last.emplace_back("init");
  if (!result.grid.common.legitimate.empty()) last.emplace_back("legitimate");
  if (result.options.stabilization_time) last.emplace_back("stabilization_time.counts");
  if (!result.grid.common.target.empty())
    last.insert(last.end(), {"expected_time.least", "expected_time.greatest"});
  std::vector<std::string> latest;
  if (!result.grid.common.target.empty()) latest = {"parallel_time.least", "parallel_time.greatest"};
  if (!result.grid.common.event.empty())
    latest.insert(latest.end(), {"probability.least", "probability.greatest"});
  if (!result.cases.front().system.setup.graph.empty()) latest.emplace_back("graph");
  std::set<std::string> taken{"agents", "cover", "verdict"};
  taken.insert(latest.begin(), latest.end());
  taken.insert(last.begin(), last.end());
  const auto unique = [&](std::string name, const std::string& kind) {
    while (!taken.insert(name).second) name = kind + "." + name;
    return name;
  };
  std::vector<std::string> verdicts{"verdict"};
  for (const PropertyResult& property : result.cases.front().properties) {
    const std::string name = verdicts.emplace_back(unique(property.name, "property"));
    if (!property.bound) continue;
    for (const char* end : {".lower", ".upper"}) verdicts.push_back(unique(name + end, "property"));
    if (result.options.start == Start::Clean) continue;
    for (const char* part : {".scope", ".from_any_start.lower", ".from_any_start.upper"})
      last.push_back(unique(name + part, "property"));
  }
  std::vector<std::string> columns{"agents", "cover"};
  for (const auto& [name, values] : result.grid.parameters) columns.push_back(unique(name, "param"));
  columns.insert(columns.end(), verdicts.begin(), verdicts.end());
  columns.insert(columns.end(), last.begin(), last.end());
  columns.insert(columns.end(), latest.begin(), latest.end());
  return columns;
}

// What the figures before them count, and those that belong beside them. They come last, since
// programs may know the other columns by their places.
void add_qualifiers(std::vector<std::string>& cells, const CheckResult& one) {
  if (one.stabilization) cells.emplace_back(kCountedMeetings);
  const auto add = [&](const Extremes& both) {
    cells.insert(cells.end(), {quantity_cell(both.least), quantity_cell(both.greatest)});
  };
  if (one.expected) add(one.expected->value);
  for (const PropertyResult& property : one.properties) {
    if (!property.bound || one.system.start == Start::Clean) continue;
    cells.push_back(scope_of_bounds(one.system));
    const Bound early = property.from_any_start.value_or(Bound());
    for (const std::optional<Value>& end : {early.lower, early.upper})
      cells.push_back(early.infinite ? "infinite" : (end ? std::to_string(*end) : ""));
  }
  if (one.expected) add(one.expected->parallel);
  if (one.probability) add(one.probability->value);
  if (!one.system.setup.graph.empty()) cells.push_back(one.system.setup.graph);
}

std::string csv_row(std::vector<std::string> cells) {
  std::ranges::transform(cells, cells.begin(), csv_cell);
  return join(cells, ",") + "\n";
}

}  // namespace

std::string sweep_csv(const SweepResult& result) {
  std::string text = csv_row(csv_columns(result));
  for (const CheckResult& one : result.cases) {
    const Setup& setup = one.system.setup;
    std::vector<std::string> cells{std::to_string(setup.agents), join(setup.cover, ",")};
    for (const auto& [name, value] : setup.parameters) cells.push_back(value);
    cells.push_back(word(one.verdict()));
    for (const PropertyResult& property : one.properties) {
      cells.push_back(word(property.verdict));
      if (!property.bound) continue;
      for (const std::optional<Value>& end : {property.bound->lower, property.bound->upper})
        cells.push_back(end ? std::to_string(*end) : "");
    }
    if (const std::optional<StabilizationTime>& time = one.stabilization) {
      for (const std::optional<Value>& figure : {time->counted, time->at_least, time->total})
        cells.push_back(figure ? std::to_string(*figure) : (time->settled ? "unbounded" : ""));
    }
    if (one.expected) cells.push_back(quantity_cell(one.expected->value.greatest));
    if (one.coverage)
      cells.push_back(one.coverage->obstacle.empty() ? std::to_string(one.coverage->untaken.size()) : "");
    if (!setup.design_for.empty()) cells.push_back(join(setup.design_for, ","));
    if (!setup.inits.empty()) cells.push_back(join(setup.inits, "; "));
    if (!setup.legitimate.empty()) cells.push_back(setup.legitimate);
    add_qualifiers(cells, one);
    text += csv_row(std::move(cells));
  }
  return text;
}

// A run that has not arrived has no time, so that none is taken into a mean.
std::string runs_csv(const Simulation& simulation) {
  constexpr std::array kOutcomes = {"arrived", "out of steps", "never", "error", "late", "cut"};
  std::string text = "estimate,run,outcome,meetings,at_least\n";
  const auto add = [&](std::string_view name, const Estimate& estimate) {
    for (std::size_t run = 0; estimate.each && run < estimate.each->size(); ++run) {
      const auto [kind, meetings] = (*estimate.each)[run];
      text += fmt::format("{},{},{},{},{}\n", name, run + 1, kOutcomes[static_cast<std::size_t>(kind)],
                          kind == RunTime::Kind::Arrived ? std::to_string(meetings) : "", meetings);
    }
  };
  if (simulation.until) add("until", *simulation.until);
  if (simulation.chance) add("probability", simulation.chance->runs);
  return text;
}

}  // namespace popcheck
