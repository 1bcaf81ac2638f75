#include "output/words/sweep_cases.hpp"

#include "output/words/summary.hpp"
#include "support/text.hpp"
#include "system/schedule/cover_text.hpp"

namespace popcheck {

std::string population_of(const Setup& setup) {
  return setup.cover.empty() ? counted(setup.agents, "agent") : show_cover(setup.cover);
}

std::string parameters_of(const Setup& setup) { return join(definitions_of(setup), " "); }

std::string case_name(const Setup& setup) {
  return std::string(trim(population_of(setup) + " " + parameters_of(setup)));
}

std::vector<std::string> names_with(const CheckResult& result, Verdict verdict) {
  std::vector<std::string> names;
  for (const PropertyResult& property : result.properties) {
    if (property.verdict == verdict) names.push_back(property.name);
  }
  return names;
}

std::vector<CaseGroup> groups_of(const SweepResult& result, bool by_agents) {
  std::vector<CaseGroup> groups;
  for (const CheckResult& one : result.cases) {
    const Setup* last = groups.empty() ? nullptr : &setup_of(groups.back().back());
    if (last == nullptr || last->parameters != setup_of(&one).parameters ||
        (by_agents && last->agents != setup_of(&one).agents))
      groups.emplace_back();
    groups.back().push_back(&one);
  }
  return groups;
}

CaseGroup violated_in(CaseGroup group) {
  std::erase_if(group, [](const CheckResult* one) { return one->verdict() != Verdict::Violated; });
  return group;
}

CaseGroup smallest_of(CaseGroup failing) {
  if (failing.empty()) return failing;
  std::erase_if(failing, [fewest = setup_of(failing.front()).agents](const CheckResult* one) {
    return setup_of(one).agents > fewest;
  });
  CaseGroup least;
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

const CheckResult* smallest_uniform(const CaseGroup& failing) {
  const auto found = std::ranges::find_if(failing, [](const CheckResult* one) {
    const std::vector<int>& cover = setup_of(one).cover;
    return !cover.empty() && std::ranges::count(cover, cover[0]) == std::ssize(cover);
  });
  return found == failing.end() ? nullptr : *found;
}

}  // namespace popcheck
