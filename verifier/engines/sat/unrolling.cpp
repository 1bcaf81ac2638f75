// A variable says that a pair meets at a time, and each window as long as a pair's deadline must have one.
// Another says that the run is at a vertex then, with some score, and obliges it to go on by that time's
// meeting, or to end. Nothing is obliged after the last layer, so what has no solution has no run of any
// length. A window that begins before the execution does is waived, which is just what zero ages allow.
#include "engines/sat/unrolling.hpp"

#include <deque>

#include "support/limits.hpp"

namespace popcheck::sat {

Unrolling::Unrolling(const Topology& topology, const RunGraph& graph, std::size_t prelude,
                     Allowance& allowance)
    : topology_(topology),
      graph_(graph),
      prelude_(prelude),
      solver_(allowance),
      tail_(std::ranges::max(topology.cover())) {
  for (std::size_t time = 0; time < prelude; ++time) {
    unborn_.push_back(solver_.variable());
    if (time > 0) solver_.add({-unborn_[time], unborn_[time - 1]});
  }
  std::vector<Literal> clause{has_past_};
  if (prelude > 0) clause.push_back(unborn_[0]);
  for (const Vertex start : graph.starts) add_successors({start, 0}, 0, last_, clause);
  solver_.add(clause);
  clause = {-has_past_};
  for (Vertex at = 0; at < graph.arcs.size(); ++at) {
    if (!graph.is_in_run(at) && !graph.arcs[at].empty()) add_successors({at, 0}, 0, last_, clause);
  }
  solver_.add(clause);
  while (horizon_ < prelude + tail_) add_layer();
}

// With the best score to each, the vertex itself among them.
const std::vector<Unrolling::Point>& Unrolling::after_actions(Vertex from) {
  const auto [known, is_new] = after_actions_.try_emplace(from);
  if (!is_new) return known->second;
  std::map<Vertex, Value> best{{from, 0}};
  for (std::deque<Vertex> queue{from}; !queue.empty(); queue.pop_front()) {
    limits::check();
    if (queue.front() == RunGraph::kEnd) continue;
    const Value so_far = best[queue.front()];
    if (so_far > std::ssize(best))
      throw GaveUp(Cause::NotApplicable, "counted actions may go round and round with no meeting");
    for (const RunGraph::Arc& arc : graph_.arcs[queue.front()]) {
      if (arc.step.is_meeting()) continue;
      const auto [entry, is_first] = best.emplace(arc.target, so_far + arc.score);
      if (!is_first && entry->second >= so_far + arc.score) continue;
      entry->second = so_far + arc.score;
      queue.push_back(arc.target);
    }
  }
  return known->second = {best.begin(), best.end()};
}

void Unrolling::add_successors(Point from, std::size_t time, Layer& layer, std::vector<Literal>& clause) {
  for (const auto& [at, more] : after_actions(from.first)) {
    if (graph_.is_in_run(at) != (time >= prelude_)) continue;
    const Value score = from.second + more;
    Literal& literal = at == RunGraph::kEnd ? ends_[score] : layer[{at, score}];
    if (literal == 0) literal = solver_.variable();
    clause.push_back(literal);
  }
}

void Unrolling::add_meetings() {
  std::vector<Literal> clause;
  while (meets_.size() < horizon_ + tail_) {
    std::vector<Literal>& now = meets_.emplace_back();
    for (int pair = 0; pair < topology_.size(); ++pair) {
      const Literal meets = solver_.variable();
      for (const Literal other : now) solver_.add({-meets, -other});
      now.push_back(meets);
      if (std::ssize(meets_) < topology_.deadline(pair)) continue;
      const std::size_t first = meets_.size() - topology_.deadline(pair);
      clause.clear();
      if (first < prelude_) clause.push_back(unborn_[first]);
      for (std::size_t time = first; time < meets_.size(); ++time) clause.push_back(meets_[time][pair]);
      solver_.add(clause);
    }
    solver_.add(now);
  }
}

void Unrolling::add_layer() {
  const std::size_t time = horizon_++;
  add_meetings();
  Layer next;
  std::vector<std::vector<Literal>> clauses(topology_.size());
  for (const auto& [point, literal] : last_) {
    for (int pair = 0; pair < topology_.size(); ++pair) clauses[pair] = {-literal, -meets_[time][pair]};
    for (const RunGraph::Arc& arc : graph_.arcs[point.first]) {
      if (!arc.step.is_meeting()) continue;
      add_successors({arc.target, point.second + arc.score}, horizon_, next,
                     clauses[topology_.number(arc.step.first, arc.step.second)]);
    }
    for (const std::vector<Literal>& clause : clauses) solver_.add(clause);
  }
  if (time < prelude_) {
    std::vector<Literal> clause{-unborn_[time]};
    if (horizon_ < prelude_) clause.push_back(unborn_[horizon_]);
    for (const Vertex start : graph_.starts) add_successors({start, 0}, horizon_, next, clause);
    solver_.add(clause);
  }
  last_ = std::move(next);
}

void Unrolling::lengthen() {
  for (const std::size_t end = horizon_ + (horizon_ - prelude_ + 1) / 2; horizon_ < end;) add_layer();
}

void Unrolling::look_further() {
  tail_ *= 2;
  add_meetings();
}

std::optional<Timetable> Unrolling::solve(Value score, bool is_real) {
  std::vector<Literal> assumed;
  if (is_real) assumed.push_back(-has_past_);
  for (const auto& [reached, literal] : ends_) {
    if (reached < score) assumed.push_back(-literal);
  }
  for (const auto& [point, literal] : last_) {
    if (graph_.is_least && point.second < score) assumed.push_back(-literal);
  }
  if (!solver_.is_satisfiable(assumed)) return std::nullopt;
  const auto is_true = [&](Literal literal) { return solver_.value(literal); };
  Timetable found{.unborn = static_cast<std::size_t>(std::ranges::count_if(unborn_, is_true))};
  for (const std::vector<Literal>& now : std::span(meets_).first(horizon_))
    found.pairs.push_back(static_cast<int>(std::ranges::find_if(now, is_true) - now.begin()));
  return found;
}

}  // namespace popcheck::sat
