// Each class shrinks to a vertex, so that nauty finds only what sorting the classes does not.
#include "system/schedule/turns.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <nauty/nauty.h>

#include "support/limits.hpp"

namespace popcheck {
namespace {

using Colour = std::pair<int, std::size_t>;

// nauty's callback takes no context. Its own state is for one thread too.
thread_local std::vector<Permutation> generators;

// Of the automorphisms that keep the first vertices in place. Returns how many those are.
double find_generators(std::vector<graph> rows, std::vector<Colour> colours, std::size_t kept) {
  limits::check();
  for (std::size_t vertex = 0; vertex < kept; ++vertex) colours[vertex].second = ~vertex;
  const auto size = static_cast<int>(colours.size());
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int vertex) { return colours[vertex]; });
  std::vector<int> goes_on(size);  // whether the next in that order has the same colour
  for (int i = 0; i + 1 < size; ++i) goes_on[i] = colours[order[i]] == colours[order[i + 1]] ? 1 : 0;
  DEFAULTOPTIONS_GRAPH(options);
  options.digraph = TRUE;
  options.defaultptn = FALSE;
  options.userautomproc = [](int, int* places, int*, int, int, int count) {
    generators.emplace_back(places, places + count);
  };
  generators.clear();
  std::vector<int> orbits(size);
  statsblk statistics;
  densenauty(rows.data(), order.data(), goes_on.data(), orbits.data(), &options, &statistics,
             SETWORDSNEEDED(size), size, nullptr);
  nauty_freedyn();
  nautil_freedyn();
  naugraph_freedyn();
  return statistics.grpsize1 * std::pow(10, statistics.grpsize2);
}

std::set<Permutation> generated() {
  std::set<Permutation> all(generators.begin(), generators.end());
  for (std::vector<Permutation> open = generators; !open.empty();) {
    const Permutation one = std::move(open.back());
    open.pop_back();
    for (const Permutation& generator : generators) {
      if (const auto [made, is_new] = all.insert(composed(generator, one)); is_new) open.push_back(*made);
    }
  }
  return all;
}

}  // namespace

Symmetry with_automorphisms(const Symmetry& symmetry, const std::vector<std::pair<int, int>>& arcs,
                            const std::vector<int>& colours) {
  const std::vector<std::vector<int>>& classes = symmetry.classes();
  std::vector<Colour> of_classes(classes.size());
  for (std::size_t i = 0; i < classes.size(); ++i)
    of_classes[i] = {colours[classes[i][0]], classes[i].size()};
  const std::size_t words = SETWORDSNEEDED(classes.size());
  std::vector<graph> rows(classes.size() * words);
  for (const auto& [from, to] : arcs)
    ADDONEARC(rows.data(), symmetry.class_of(from), symmetry.class_of(to), words);

  // The more are kept in place, the fewer are left.
  std::size_t least = 0;
  for (std::size_t most = classes.size(), kept = 0; least < most; kept = std::midpoint(least, most))
    find_generators(rows, of_classes, kept) > kMostTurns + 1.5 ? least = kept + 1 : most = kept;
  find_generators(rows, of_classes, least);
  std::vector<Permutation> turns;
  for (const Permutation& of_vertices : generated()) {
    if (std::ranges::is_sorted(of_vertices)) continue;
    Permutation& turn = turns.emplace_back(symmetry.agents());
    for (std::size_t vertex = 0; vertex < classes.size(); ++vertex) {
      for (std::size_t i = 0; i < classes[vertex].size(); ++i)
        turn[classes[vertex][i]] = classes[of_vertices[vertex]][i];
    }
  }
  return symmetry.with_turns(std::move(turns));
}

}  // namespace popcheck
