// A run may begin after any number of meetings, and a formula has only so many. So it is asked in two ways.
// For a proof, the prelude may begin anywhere at zero ages, which allows all that a real past does. For a
// witness, it must hold the start of the execution. While the two answers differ, the prelude is doubled.
#include "engines/sat/best_run.hpp"

#include <deque>

#include "engines/sat/unrolling.hpp"
#include "engines/space/path.hpp"
#include "support/limits.hpp"

namespace popcheck::sat {
namespace {

using Vertex = RunGraph::Vertex;

constexpr Allowance kAllowance{.literals = 2e7, .conflicts = 1.5e6};
constexpr Value kNoScore = -(Value{1} << 40U);
constexpr Value kAnyScore = -kNoScore;

// The best run along given meetings.
class Along {
 public:
  Along(const Topology& topology, const RunGraph& graph, const Timetable& times, std::size_t prelude,
        const std::vector<Vertex>& starts)
      : graph_(graph) {
    Layer now;
    for (const Vertex start : starts) offer(now, start, {});
    for (std::size_t time = times.unborn;; ++time) {
      act(now);
      std::erase_if(now,
                    [&](const auto& entry) { return graph.is_in_run(entry.first) != (time >= prelude); });
      if (const auto end = now.extract(RunGraph::kEnd); end && visits_[end.mapped()].score >= score())
        best_ = end.mapped();
      if (time == times.pairs.size()) break;
      for (const auto& [at, visit] : std::exchange(now, {})) {
        for (const RunGraph::Arc& arc : graph.arcs[at]) {
          if (arc.step.is_meeting() && topology.number(arc.step.first, arc.step.second) == times.pairs[time])
            offer(now, arc.target, {visit, &arc, visits_[visit].score + arc.score});
        }
      }
    }
  }

  Value score() const { return best_ ? visits_[*best_].score : kNoScore; }

  Path path() const {
    const auto state = [&](std::uint32_t number) {
      const ConfigurationView agents = graph_.configurations.numbers[number];
      return State{.agents = {agents.begin(), agents.end()}};
    };
    Path path;
    const Visit* visit = &visits_[best_.value()];
    for (; visit->arc != nullptr; visit = &visits_[visit->parent])
      path.moves.push_back({visit->arc->step, state(visit->arc->after)});
    std::ranges::reverse(path.moves);
    path.start = state(visit->at / 2);
    return path;
  }

 private:
  struct Visit {
    std::size_t parent = 0;
    const RunGraph::Arc* arc = nullptr;
    Value score = 0;
    Vertex at = 0;
  };
  using Layer = std::map<Vertex, std::size_t>;

  bool offer(Layer& layer, Vertex at, Visit visit) {
    const auto [entry, is_new] = layer.emplace(at, 0);
    if (!is_new && visits_[entry->second].score >= visit.score) return false;
    entry->second = visits_.size();
    visits_.emplace_back(visit).at = at;
    return true;
  }

  // Unrolling has seen to it that no cycle of these raises the score.
  void act(Layer& layer) {
    std::deque<Vertex> queue;
    for (const auto& [at, visit] : layer) queue.push_back(at);
    for (; !queue.empty(); queue.pop_front()) {
      limits::check();
      if (queue.front() == RunGraph::kEnd) continue;
      const std::size_t visit = layer[queue.front()];
      for (const RunGraph::Arc& arc : graph_.arcs[queue.front()]) {
        if (!arc.step.is_meeting() &&
            offer(layer, arc.target, {visit, &arc, visits_[visit].score + arc.score}))
          queue.push_back(arc.target);
      }
    }
  }

  const RunGraph& graph_;
  std::vector<Visit> visits_;
  std::optional<std::size_t> best_;
};

class Bisection {
 public:
  Bisection(Protocol& protocol, const RunGraph& graph, Range& range, Witness witness)
      : protocol_(protocol),
        graph_(graph),
        range_(range),
        witness_(witness),
        sign_(graph.is_least ? -1 : 1),
        attained_(range.attained ? sign_ * *range.attained : (graph.is_least ? kNoScore : 0)),
        proved_(range.proved ? sign_ * *range.proved : (graph.is_least ? 0 : kAnyScore)) {
    for (Vertex at = 0; at < graph.arcs.size(); ++at) {
      if (!graph.is_in_run(at) && !graph.arcs[at].empty()) pasts_.push_back(at);
    }
  }

  void run() {
    for (prelude_ = pasts_.empty() ? 0 : window_; attained_ < proved_; prelude_ *= 2) {
      if (prelude_ > (graph_.starts.empty() ? 4 * window_ : patience_)) break;
      Unrolling formula(protocol_.topology(), graph_, prelude_, allowance_);
      narrow(formula, pasts_.empty());
      if (!graph_.starts.empty() && !pasts_.empty()) narrow(formula, true);
    }
    publish();
  }

 private:
  void publish() {
    if (proved_ == kNoScore) range_ = {.has_no_run = true};
    if (proved_ != kNoScore && proved_ != kAnyScore) range_.proved = sign_ * proved_;
    if (attained_ != kNoScore) range_.attained = sign_ * attained_;
  }

  // Solutions are cheap and refutations dear, so it strides upward, and is timid once it has overshot.
  void narrow(Unrolling& formula, bool is_real) {
    Value low = attained_;
    Value high = proved_;
    for (Value stride = 1; low < high;) {
      const Value wanted = low == kNoScore ? low + 1 : std::min(low + stride, high);
      if (const std::optional<Value> found = find(formula, wanted, is_real)) {
        low = *found;
        stride *= 2;
      } else {
        high = wanted - 1;
        stride = std::max<Value>(1, (high - low + 1) / 2);
        if (!is_real || pasts_.empty()) proved_ = high;
      }
      publish();
    }
  }

  std::optional<Value> find(Unrolling& formula, Value wanted, bool is_real) {
    const Topology& topology = protocol_.topology();
    while (const std::optional<Timetable> times = formula.solve(wanted, is_real)) {
      const Along real(topology, graph_, *times, prelude_, graph_.starts);
      if (real.score() >= wanted && real.score() > attained_) {
        if (!witness_(trace_of(protocol_, real.path()))) {
          formula.look_further();
          continue;
        }
        attained_ = real.score();
      }
      Value score = real.score();
      if (!is_real && times->unborn == 0)
        score = std::max(score, Along(topology, graph_, *times, prelude_, pasts_).score());
      if (score >= wanted) return score;
      if (formula.length() > patience_)
        throw GaveUp(Cause::TooLarge, "the SAT solver finds no end to the runs");
      formula.lengthen();
    }
    return std::nullopt;
  }

  Protocol& protocol_;
  const RunGraph& graph_;
  Range& range_;
  Witness witness_;
  Value sign_;
  Value attained_, proved_;    // as scores
  std::vector<Vertex> pasts_;  // where a prelude may begin
  const std::size_t window_ = std::ranges::max(protocol_.topology().cover());
  // A run that makes any headway has passed every configuration by then, twice.
  const std::size_t patience_ = 2 * window_ * (graph_.configurations.size() + 1);
  std::size_t prelude_ = 0;
  Allowance allowance_ = kAllowance;
};

}  // namespace

void find_best_run(Protocol& protocol, const RunGraph& graph, Range& range, Witness witness) {
  limits::begin_phase("asking a SAT solver for the worst schedule");
  Bisection(protocol, graph, range, witness).run();
}

}  // namespace popcheck::sat
