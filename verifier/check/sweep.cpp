#include "check/sweep.hpp"

#include <charconv>

#include <fmt/core.h>

#include "check/request.hpp"
#include "support/limits.hpp"
#include "support/parallel.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxCases = 10'000;
constexpr std::size_t kMaxVectors = 200'000;  // acceptable or not

[[noreturn]] void too_many() {
  throw InputError(fmt::format("that makes more than {} cases; use narrower ranges", with_commas(kMaxCases)));
}

using Choice = std::vector<std::pair<std::string, std::string>>;

std::vector<Choice> parameter_choices(const Grid& grid) {
  std::vector<Choice> choices(1);
  for (const auto& [name, values] : grid.parameters) {
    if (choices.size() * values.size() > kMaxCases) too_many();
    std::vector<Choice> longer;
    for (const Choice& choice : choices) {
      for (const std::string& value : values) longer.emplace_back(choice).emplace_back(name, value);
    }
    choices = std::move(longer);
  }
  return choices;
}

// From `alike` on, an agent is no faster than the last one before it that has the same range.
void for_each_vector(const std::vector<Range>& ranges, std::size_t alike, std::vector<int>& cover,
                     FunctionRef<void()> visit) {
  const std::size_t agent = cover.size();
  if (agent == ranges.size()) return visit();
  int low = ranges[agent].low;
  for (std::size_t other = alike; other < agent; ++other) {
    if (ranges[other].low == ranges[agent].low && ranges[other].high == ranges[agent].high)
      low = cover[other];
  }
  for (int time = low; time <= ranges[agent].high; ++time) {
    cover.push_back(time);
    for_each_vector(ranges, alike, cover, visit);
    cover.pop_back();
  }
}

void add_vectors(const std::shared_ptr<const Program>& program, Setup setup, std::vector<Range> ranges,
                 Fairness fairness, Cases& cases) {
  if (ranges.size() == 1) ranges.resize(setup.agents, Range{ranges[0]});
  std::vector<int> cover;
  for (const Range& range : ranges) cover.push_back(range.high);
  set_population(setup, setup.agents, std::exchange(cover, {}), fairness);
  const auto model = compile(program, setup);
  for_each_vector(ranges, model->reads_ids ? ranges.size() : model->first_mobile(), cover, [&] {
    if (cases.setups.size() >= kMaxCases || cases.unacceptable >= kMaxVectors) too_many();
    setup.cover = cover;
    const bool is_excluded = fairness == Fairness::Cover && examine(CoverTimes(cover)).acceptable == false;
    if (is_excluded) {
      ++cases.unacceptable;
    } else {
      cases.setups.push_back(setup);
    }
  });
}

}  // namespace

Range parse_range(std::string_view text, std::string_view what, int least, int most) {
  const auto number = [&](std::string_view digits) {
    digits = trim(digits);
    int value = 0;
    const auto [rest, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error == std::errc() && rest == digits.data() + digits.size() && least <= value && value <= most)
      return value;
    throw InputError(
        fmt::format("{} has '{}', but it takes a whole number from {} to {}, or a range such as 3..12", what,
                    trim(text), least, most));
  };
  const std::size_t dots = text.find("..");
  const Range range{number(text.substr(0, dots)),
                    number(dots == std::string_view::npos ? text : text.substr(dots + 2))};
  if (range.low > range.high)
    throw InputError(fmt::format("{} has the range '{}', which is empty", what, trim(text)));
  return range;
}

std::vector<Range> parse_cover_ranges(std::string_view text, std::string_view what) {
  std::vector<Range> ranges;
  for (const std::string& item : vector_items(text)) ranges.push_back(parse_range(item, what, 1, kMaxCover));
  return ranges;
}

Cases list_cases(const std::shared_ptr<const Program>& program, const Grid& grid, Fairness fairness) {
  const int given = grid.cover.size() > 1 ? static_cast<int>(grid.cover.size()) : 0;
  const Range agents = grid.agents.value_or(Range{given, given});
  Cases cases;
  for (Choice& choice : parameter_choices(grid)) {
    for (int count = agents.low; count <= agents.high; ++count) {
      std::vector<Range> ranges = grid.cover;
      if (count == 0 && !ranges.empty())
        throw InputError("one cover time or range for all agents needs the number of agents too");
      add_vectors(program, {count, {}, grid.design_for, choice, grid.inits}, std::move(ranges), fairness,
                  cases);
    }
  }
  if (cases.setups.empty())
    throw InputError(
        fmt::format("these cover times are not acceptable for {} agents: no schedule exists that keeps them "
                    "(see 'popcheck schedule')",
                    agents.low));
  return cases;
}

Verdict SweepResult::verdict() const {
  Verdict worst = Verdict::Holds;
  for (const CheckResult& result : cases) worst = std::max(worst, result.verdict());
  return worst;
}

SweepResult sweep(const std::shared_ptr<const Program>& program, const Grid& grid,
                  const CheckOptions& options) {
  const Stopwatch watch;
  const Cases cases = list_cases(program, grid, options.fairness);
  SweepResult result{program->name, options, std::vector<CheckResult>(cases.setups.size()),
                     cases.unacceptable};
  for (int size = grid.agents ? grid.agents->low : 0; grid.agents && size <= grid.agents->high; ++size) {
    if (std::ranges::count(cases.setups, size, &Setup::agents) == 0) result.empty_sizes.push_back(size);
  }
  std::vector<char> is_final(cases.setups.size());
  std::atomic<std::size_t> finished = 0;
  const auto run = [&](std::size_t i) {
    const std::uint64_t shortages = limits::memory_shortages();
    const CheckResult& found = result.cases[i] = check(compile(program, cases.setups[i]), options);
    const bool is_open =
        std::ranges::count(found.properties, Verdict::Inconclusive, &PropertyResult::verdict) > 0;
    is_final[i] = !is_open || shortages == limits::memory_shortages() ? 1 : 0;
    limits::count_cases(std::min<std::size_t>(++finished, is_final.size()), is_final.size());
  };
  limits::attempt([&] { parallel_for(is_final.size(), 1, run); });
  for (std::size_t i = 0; i < is_final.size(); ++i) {
    if (is_final[i] == 0 && (!result.cases[i].model || !limits::must_stop())) run(i);
  }
  result.seconds = watch.seconds();
  return result;
}

}  // namespace popcheck
