#include "protocol/random_starts.hpp"

#include <cmath>

#include "protocol/counted_start.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

using Visit = FunctionRef<bool(const Configuration&)>;

constexpr std::size_t kMostListed = 10'000'000;  // local states, in all orbits together

Configuration with_ranked_stamps(Protocol& protocol, const Configuration& configuration) {
  Snapshot stamps = protocol.model().stamps > 0 ? protocol.snapshot(configuration) : Snapshot();
  return renumber_stamps(protocol.model(), stamps) ? protocol.intern(stamps) : configuration;
}

// Each agent draws its own state, until all together satisfy `init`.
std::optional<Configuration> by_chance(Protocol& protocol, const StateLists& lists, Random& random) {
  const Model& model = protocol.model();
  Configuration drawn(model.agents());
  // A condition on pairs costs the square of the agents.
  for (int tries = std::clamp(40'000'000 / model.agents() / model.agents(), 8, 20'000); tries > 0; --tries) {
    limits::check();
    for (int agent = 0; agent < model.agents(); ++agent)
      drawn[agent] = (*lists[agent])[random.below(lists[agent]->size())];
    drawn = with_ranked_stamps(protocol, drawn);
    if (model.inits.empty()) return drawn;
    Configuration sorted = drawn;  // so that a quantifier takes equal agents at once
    if (model.agents() > kMaxAgents) std::sort(sorted.begin() + model.first_mobile(), sorted.end());
    if (protocol.stepper().satisfies_inits(sorted)) return drawn;
  }
  return std::nullopt;
}

// Agents that share a list have the same cover time and no ids, so `init` cannot tell them apart.
Symmetry alike(const StateLists& lists) {
  std::vector<int> firsts;
  for (const auto* list : lists)
    firsts.push_back(static_cast<int>(std::ranges::find(lists, list) - lists.begin()));
  return Symmetry(firsts);
}

// One initial configuration of each orbit, with equal agents side by side, until `visit` returns false.
void for_each_orbit(Protocol& protocol, const StateLists& lists, Random& random, Visit visit) {
  const Model& model = protocol.model();
  if (model.agents() > kMaxAgents) {
    for_each_counted_start(
        protocol, model.has_base ? *lists[0] : std::vector<LocalId>(), *lists.back(), random,
        [&](const Configuration& found) { return visit(with_ranked_stamps(protocol, found)); });
    return;
  }
  combine(
      protocol, lists, {.model = model, .symmetry = alike(lists), .conditions = model.inits},
      [&](const Configuration& found) { return !protocol.stepper().satisfies_inits(found) || visit(found); });
}

// In a large population all agents are alike to the scheduler too.
Configuration shuffled(const StateLists& lists, Configuration orbit, Random& random) {
  if (std::ssize(orbit) > kMaxAgents) return orbit;
  Configuration drawn(orbit.size());
  for (const Symmetry symmetry = alike(lists); const std::vector<int>& members : symmetry.classes()) {
    std::vector<int> places = members;
    random.shuffle(places);
    for (std::size_t i = 0; i < members.size(); ++i) drawn[places[i]] = orbit[members[i]];
  }
  return drawn;
}

Configuration by_search(Protocol& protocol, Random& random) {
  InitialStates initial(protocol);
  if (protocol.agents() <= kMaxAgents)
    initial.shuffle([&](std::vector<LocalId>& list) { random.shuffle(list); });
  Configuration found;
  for_each_orbit(protocol, initial.lists(), random, [&](const Configuration& one) {
    found = one;
    return false;
  });
  if (found.empty()) no_start(protocol.model());
  return shuffled(initial.lists(), found, random);
}

// Of the orbit's size, but for a term that all orbits share. Only agents that are alike can have equal
// states.
double log_size(Configuration orbit) {
  std::ranges::sort(orbit);
  double sum = 0;
  for (std::size_t i = 1, run = 1; i < orbit.size(); ++i) {
    run = orbit[i] == orbit[i - 1] ? run + 1 : 1;
    sum -= std::log(static_cast<double>(run));
  }
  return sum;
}

}  // namespace

Configuration random_start(Protocol& protocol, Random& random) {
  limits::begin_phase("looking for an initial configuration");
  const std::optional<Configuration> drawn = by_chance(protocol, InitialStates(protocol).lists(), random);
  return drawn ? *drawn : by_search(protocol, random);
}

RandomStarts::RandomStarts(Protocol& protocol) : protocol_(protocol), initial_(protocol) {
  Random probe(1);
  is_rare_ = !by_chance(protocol, initial_.lists(), probe);
}

void RandomStarts::list_orbits() {
  const std::scoped_lock lock(mutex_);
  if (orbits_) return;
  std::vector<Configuration> found;
  Random any(1);
  const std::size_t most = std::min<std::size_t>(kMostListed / protocol_.agents(), 200'000);
  try {
    for_each_orbit(protocol_, initial_.lists(), any, [&](const Configuration& one) {
      found.push_back(one);
      return found.size() <= most;
    });
  } catch (const GaveUp& end) {
    if (end.cause() != Cause::TooLarge) throw;
    found.clear();
  }
  if (found.size() > most) found.clear();
  std::ranges::transform(found, std::back_inserter(ends_), log_size);
  const double greatest = ends_.empty() ? 0 : std::ranges::max(ends_);
  for (double sum = 0; double& end : ends_) end = sum += std::exp(end - greatest);
  orbits_ = std::move(found);
}

Configuration RandomStarts::draw(Random& random) {
  if (auto drawn = is_rare_ ? std::nullopt : by_chance(protocol_, initial_.lists(), random)) return *drawn;
  list_orbits();
  if (ends_.empty()) {
    is_uniform_ = false;
    return by_search(protocol_, random);
  }
  const auto chosen = std::ranges::lower_bound(ends_, random.fraction() * ends_.back());
  return shuffled(initial_.lists(), (*orbits_)[chosen - ends_.begin()], random);
}

}  // namespace popcheck
