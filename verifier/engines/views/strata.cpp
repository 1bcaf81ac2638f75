// Any cut is sound. A good one has few states, and leaves little. Where the base station resets all its
// variables at once, one state will do. Where it does not, there is as a rule still a variable that takes
// some value once in each round, such as a phase, and the cut is at all the states in which it has just done
// so.
#include "engines/views/strata.hpp"

#include <map>

#include "support/components.hpp"

namespace popcheck::views {
namespace {

constexpr std::size_t kCutOneByOne = 64;  // states
constexpr std::size_t kMostCutsTried = 12;
constexpr std::size_t kMostCutsKept = 3;

// If a list is given, the vertices are places in it.
std::vector<Stratum> strata_of(const Digraph& graph, const Stratum* listed, const Bits& left_out) {
  const std::vector<std::uint32_t> component = lean_components(
      graph.size(), [&](std::uint32_t vertex) { return !left_out[vertex]; },
      [&](std::uint32_t vertex, std::uint32_t& done) {
        for (const std::span<const std::uint32_t> targets = graph.from(vertex); done < targets.size();) {
          if (const std::uint32_t to = targets[done++]; !left_out[to]) return to;
        }
        return kNoVertex;
      });
  std::map<std::uint32_t, Stratum> strata;
  for (std::uint32_t from = 0; from < graph.size(); ++from) {
    const auto stays = [&](std::uint32_t to) { return component[to] == component[from]; };
    if (!left_out[from] && std::ranges::any_of(graph.from(from), stays))
      strata[component[from]].push_back(listed != nullptr ? (*listed)[from] : from);
  }
  std::vector<Stratum> all;
  for (auto& [number, stratum] : strata) all.push_back(std::move(stratum));
  return all;
}

// For each variable and each of its values, the places at which it can just have taken that. Few places
// come first, and variables with few values.
std::vector<std::vector<std::uint32_t>> arrivals(const LocalSpace& space, const Stratum& stratum,
                                                 const Digraph& part) {
  std::vector<std::pair<std::uint32_t, std::vector<std::uint32_t>>> all;
  std::uint32_t weight = space.size();
  std::vector<std::uint32_t> digits(stratum.size());
  for (const std::uint32_t radix : space.radices()) {
    limits::check();
    weight /= radix;
    std::ranges::transform(stratum, digits.begin(),
                           [&](std::uint32_t number) { return number / weight % radix; });
    Bits has_arrived(stratum.size());
    for (std::uint32_t from = 0; from < part.size(); ++from) {
      for (const std::uint32_t to : part.from(from)) {
        if (digits[to] != digits[from]) has_arrived.set(to);
      }
    }
    std::map<std::uint32_t, std::vector<std::uint32_t>> by_value;
    has_arrived.for_each([&](std::uint32_t place) { by_value[digits[place]].push_back(place); });
    for (auto& [value, places] : by_value) all.emplace_back(radix, std::move(places));
  }
  // A counter has many values, each of which says little.
  std::ranges::stable_sort(all, {}, [](const auto& one) { return one.second.size() * one.first; });
  std::vector<std::vector<std::uint32_t>> sorted;
  for (auto& [radix, places] : all) sorted.push_back(std::move(places));
  return sorted;
}

}  // namespace

std::vector<Stratum> Strata::of_all() const { return strata_of(graph_, nullptr, {}); }

std::vector<Stratum> Strata::among(const Stratum& states) { return strata_of(inside(states), &states, {}); }

Digraph Strata::inside(const Stratum& states) {
  for (std::uint32_t place = 0; place < states.size(); ++place) place_[states[place]] = place;
  Digraph part;
  for (const std::uint32_t from : states) {
    for (const std::uint32_t to : graph_.from(from)) {
      if (place_[to] != kNoVertex) part.targets.push_back(place_[to]);
    }
    part.end_vertex();
  }
  for (const std::uint32_t state : states) place_[state] = kNoVertex;
  steps_.spend(states.size() + part.targets.size());
  return part;
}

Cut Strata::cut_at(const Stratum& stratum, const Digraph& part, const Bits& places) {
  steps_.spend(stratum.size() + part.targets.size());
  Cut cut{.rest = strata_of(part, &stratum, places)};
  places.for_each([&](std::uint32_t place) { cut.states.push_back(stratum[place]); });
  return cut;
}

std::vector<Cut> Strata::cuts(const Stratum& stratum, bool prefers_wide) {
  const Digraph part = inside(stratum);
  const auto halves = [&](const Cut& cut) {
    return std::ranges::all_of(cut.rest,
                               [&](const Stratum& one) { return one.size() <= stratum.size() / 2; });
  };
  std::vector<std::uint32_t> entries(stratum.size());  // a reset leads there from many states
  for (const std::uint32_t to : part.targets) ++entries[to];
  Bits places(stratum.size());
  places.set(std::ranges::max_element(entries) - entries.begin());
  std::vector<Cut> found;
  Cut single = cut_at(stratum, part, places);
  if (prefers_wide || (stratum.size() > kCutOneByOne && !halves(single))) {
    std::size_t tried = 0;
    for (const std::vector<std::uint32_t>& some : arrivals(space_, stratum, part)) {
      if (++tried > kMostCutsTried || found.size() == kMostCutsKept) break;
      places = Bits(stratum.size());
      for (const std::uint32_t place : some) places.set(place);
      if (Cut cut = cut_at(stratum, part, places); halves(cut)) found.push_back(std::move(cut));
    }
  }
  if (found.empty()) found.push_back(std::move(single));
  return found;
}

}  // namespace popcheck::views
