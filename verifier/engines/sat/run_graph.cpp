#include "engines/sat/run_graph.hpp"

#include "engines/space/path.hpp"
#include "support/digraph.hpp"
#include "support/limits.hpp"

namespace popcheck::sat {

// Each is a clause for every meeting of a run.
constexpr double kMostSteps = 100'000;

bool Configurations::are_many(const Protocol& protocol, double count) {
  return count * protocol.topology().size() > kMostSteps;
}

void Configurations::require_few(const Protocol& protocol, double count) {
  limits::check();
  if (are_many(protocol, count))
    throw GaveUp(Cause::NotApplicable, "there are too many configurations for a SAT solver");
}

Configurations::Configurations(Protocol& protocol, const Starts& starts, std::span<const int> apart) {
  require_few(protocol, static_cast<double>(starts.size()));
  for (const Configuration& start : in_order(protocol, starts, protocol.symmetry().setting_apart(apart)))
    numbers.intern(start);
  initial = size();

  std::vector<Step> steps = all_meetings(protocol.topology());
  for (const Step& action : all_actions(protocol.model())) steps.push_back(action);
  Stepper& stepper = protocol.stepper();
  Configuration after;
  for (std::uint32_t from = 0; from < size(); ++from) {
    std::vector<Arc>& own = arcs.emplace_back();
    for (const Step& step : steps) {
      for (const Outcome& outcome : stepper.outcomes(numbers[from], step)) {
        after.assign(numbers[from].begin(), numbers[from].end());
        stepper.apply(after, step, outcome);
        if (!after.empty()) own.push_back({step, numbers.intern(after).id});
      }
      require_few(protocol, size());
    }
  }
}

void RunGraph::trim() {
  const auto end = static_cast<Vertex>(arcs.size());
  std::vector<popcheck::Arc> backward;
  for (Vertex from = 0; from < end; ++from) {
    for (const Arc& arc : arcs[from]) backward.emplace_back(std::min(arc.target, end), from);
  }
  const std::vector<std::uint32_t> distance = distances_from(Digraph::of(end + 1, backward), end);
  const auto is_lost = [&](Vertex at) { return distance[std::min(at, end)] == kNoVertex; };
  for (std::vector<Arc>& own : arcs) std::erase_if(own, [&](const Arc& arc) { return is_lost(arc.target); });
  std::erase_if(starts, is_lost);
}

// A point is a vertex with a time in the period.
bool RunGraph::has_endless_run(const std::vector<Pair>& period) const {
  constexpr std::size_t kMostPoints = 2'000'000;
  const std::size_t times = period.size();
  const std::size_t end = arcs.size() * times;
  if (end > kMostPoints || times < 2) return false;
  const std::size_t begin = end + 1;
  std::vector<popcheck::Arc> forward;
  std::vector<popcheck::Arc> lasting;
  for (std::size_t from = 0; from < end; ++from) {
    limits::check();
    const std::size_t time = from % times;
    if (starts.empty() && !is_in_run(from / times)) forward.emplace_back(begin, from);
    for (const Arc& arc : arcs[from / times]) {
      if (arc.step.is_meeting() && Pair{arc.step.first, arc.step.second} != period[time]) continue;
      const std::size_t later = arc.step.is_meeting() ? (time + 1) % times : time;
      forward.emplace_back(from, arc.target == kEnd ? end : arc.target * times + later);
      if (is_in_run(from / times) && arc.score >= 0) lasting.push_back(forward.back());
    }
  }
  for (const Vertex start : starts) {
    for (std::size_t time = 0; time < times; ++time) forward.emplace_back(begin, start * times + time);
  }
  const std::vector<std::uint32_t> ahead = distances_from(Digraph::of(begin + 1, forward), begin);
  for (auto& [from, to] : forward) std::swap(from, to);
  const std::vector<std::uint32_t> behind = distances_from(Digraph::of(begin + 1, forward), end);
  const std::vector<std::uint32_t> component = strong_components(Digraph::of(begin + 1, lasting));
  return std::ranges::any_of(lasting, [&](const popcheck::Arc& arc) {
    const auto [from, to] = arc;
    return ahead[from] != kNoVertex && behind[from] != kNoVertex && component[from] == component[to] &&
           from % times != to % times;
  });
}

// A longest run begins as early as it can, and may as well end with a counted step.
RunGraph runs_of_bound(Protocol& protocol, const Configurations& all, const Property& property,
                       const std::vector<Value>& arguments, bool in_core) {
  const Question& asked = property.question;
  const Condition region{&property, asked.region, arguments};
  const Condition counted{&property, asked.counted, arguments};
  Stepper& stepper = protocol.stepper();
  std::vector<bool> is_inside;
  for (std::uint32_t at = 0; at < all.size(); ++at)
    is_inside.push_back(stepper.holds(region, all.numbers[at]));

  RunGraph graph(all);
  graph.has_prelude = true;
  graph.is_least = asked.is_least;
  graph.is_vacuous = std::ranges::count(is_inside, true) == 0;
  for (std::uint32_t from = 0; from < all.size(); ++from) {
    const bool may_enter = !is_inside[from] || (in_core && !asked.is_least);
    std::vector<RunGraph::Arc>& before = graph.arcs[RunGraph::vertex(from, false)];
    std::vector<RunGraph::Arc>& during = graph.arcs[RunGraph::vertex(from, true)];
    for (const auto& [step, to] : all.arcs[from]) {
      before.push_back({step, to, RunGraph::vertex(to, false), 0});
      if (may_enter && is_inside[to]) before.push_back({step, to, RunGraph::vertex(to, true), 0});
      if (!is_inside[from]) continue;
      const bool counts = stepper.holds(counted, all.numbers[from], step, all.numbers[to]);
      const int score = counts ? (asked.is_least ? -1 : 1) : 0;
      if (is_inside[to]) during.push_back({step, to, RunGraph::vertex(to, true), score});
      if (asked.is_least ? !is_inside[to] : counts) during.push_back({step, to, RunGraph::kEnd, score});
    }
    if (from >= all.initial || in_core) continue;
    graph.starts.push_back(RunGraph::vertex(from, false));
    if (is_inside[from] && !asked.is_least) graph.starts.push_back(RunGraph::vertex(from, true));
  }
  graph.trim();
  return graph;
}

}  // namespace popcheck::sat
