// The stabilization time of a small population whose steps are local, however many local states it has.
//
// Let layer k be the last that has unrest. Then k counted meetings can start before the last unrest, and one
// more if a state of that layer that leads to unrest can take one.
#include <deque>
#include <map>

#include "engines/space/path.hpp"
#include "engines/stabilization/layers.hpp"
#include "engines/stabilization/unrest.hpp"
#include "support/limits.hpp"

namespace popcheck {
namespace {

using Index = StepTables::Index;
using Digits = StepTables::Digits;

constexpr double kMaxRows = 2e6;

// Traces are on concrete agents.
struct Point {
  Digits digits;
  Row row;
  bool operator==(const Point&) const = default;
  bool operator<(const Point& other) const {
    return std::tie(digits, row) < std::tie(other.digits, other.row);
  }
};

struct Arrow {
  Point from;
  std::size_t step;
  Digits to;
};

class Measure {
 public:
  Measure(Protocol& protocol, StepTables& tables, const RowGraph& graph, const Unrest& unrest,
          const Bits& barred, bool counts_all)
      : protocol_(protocol),
        tables_(tables),
        graph_(graph),
        unrest_(unrest),
        layers_(tables, graph, barred, counts_all) {
    const std::vector<Layer>& all = layers_.all();
    // From the small end.
    for (last_ = all.size();
         last_ > 0 && !find_unrest(all[last_ - 1], last_ < all.size() ? &all[last_] : nullptr, false);)
      --last_;
    if (last_ == 0) {
      figure_ = 0;
    } else if (last_-- < all.size()) {
      figure_ = last_ + (find_unrest(layers_.before_a_count(all[last_]), nullptr, false) ? 1 : 0);
    }
  }

  std::optional<Value> figure() const { return figure_; }

  // For a figure above 0.
  Trace trace() {
    const Layer& layer = layers_.all()[last_];
    std::optional<Arrow> end = find_unrest(layer, nullptr, true);
    std::vector<Arrow> way{end ? *end : *find_unrest(layer, nullptr, false)};
    for (std::size_t k = last_; k > 0; --k) go_back(k, way);
    Path path;
    tables_.write(way.back().from.digits, path.start.agents);
    for (auto arrow = way.rbegin(); arrow != way.rend(); ++arrow)
      tables_.write(arrow->to, path.moves.emplace_back(Move{tables_.steps()[arrow->step]}).after.agents);
    return trace_of(protocol_, path);
  }

 private:
  bool is_meeting(std::size_t step) const { return step < static_cast<std::size_t>(graph_.pairs); }
  Row row_after(Row row, std::size_t step) const { return is_meeting(step) ? graph_.after(row, step) : row; }

  // It passes over what `calm` has too.
  std::optional<Arrow> find_unrest(const Layer& layer, const Layer* calm, bool must_count) {
    const std::span<const Stretch> passed = calm != nullptr ? std::span(*calm) : std::span<const Stretch>();
    auto known = passed.begin();
    for (const auto [begin, end, rows] : layer) {
      for (Index index = begin; index < end; ++index) {
        while (known != passed.end() && known->end <= index) ++known;
        if (known != passed.end() && known->begin <= index &&
            (known->rows == rows || !unrest_.has_conditions_on_steps()))
          continue;
        if (std::optional<Arrow> found = unrest_from(index, rows, must_count)) return found;
      }
    }
    return std::nullopt;
  }

  std::optional<Arrow> unrest_from(Index index, RowSets::Id rows, bool must_count) {
    limits::check();
    Stepper& stepper = protocol_.stepper();
    tables_.orbits().decode(index, digits_);
    tables_.write(digits_, before_);
    const bool is_bad = unrest_.is_in(stepper, before_);
    if (!is_bad && !unrest_.has_conditions_on_steps()) return std::nullopt;
    if (must_count && !layers_.counts_meetings(digits_)) return std::nullopt;
    for (std::size_t step = 0; step < tables_.steps().size() && (is_meeting(step) || !must_count); ++step) {
      if (is_meeting(step) && layers_.rows().after(rows, static_cast<int>(step)) == RowSets::kEmpty) continue;
      for (const Digits& to : tables_.after(step, digits_)) {
        tables_.write(to, after_);
        if (!is_bad && !unrest_.is_of(stepper, before_, tables_.steps()[step], after_)) continue;
        Row row = 0;
        while (!layers_.rows().contains(rows, row) || row_after(row, step) == RowGraph::kNone) ++row;
        return Arrow{{digits_, row}, step, to};
      }
    }
    return std::nullopt;
  }

  // Where agents have equal states, any of the renamings that sort them may have brought the state there.
  bool has(const Layer& layer, const Point& point) {
    const RowSets::Id rows = rows_at(layer, tables_.orbits().index(point.digits));
    for (std::size_t i = 0; rows != RowSets::kEmpty && i < renamings_.size(); ++i) {
      digits_ = point.digits;
      for (std::size_t agent = 0; agent < digits_.size(); ++agent)
        digits_[renamings_[i][agent]] = point.digits[agent];
      if (tables_.orbits().place(digits_).renaming == 0 &&
          layers_.rows().contains(rows, i == 0 ? point.row : graph_.after(point.row, graph_.pairs + i)))
        return true;
    }
    return false;
  }

  // The steps to this state: counted ones from layer k - 1, and others from layer k.
  std::vector<std::pair<Arrow, bool>> arrows_to(const Point& to, std::size_t k) {
    std::vector<std::pair<Arrow, bool>> arrows;
    for (std::size_t step = 0; step < tables_.steps().size(); ++step) {
      std::vector<Row> rows;
      for (Row row = 0; row < graph_.rows; ++row) {
        if (row_after(row, step) == to.row) rows.push_back(row);
      }
      for (const Digits& from : rows.empty() ? std::vector<Digits>() : tables_.before(step, to.digits)) {
        const bool counts = is_meeting(step) && layers_.counts_meetings(from);
        for (const Row row : rows) {
          if (has(layers_.all()[counts ? k - 1 : k], {from, row}))
            arrows.emplace_back(Arrow{{from, row}, step, to.digits}, counts);
        }
      }
    }
    return arrows;
  }

  // From where the way begins in layer k, back to the nearest counted meeting.
  void go_back(std::size_t k, std::vector<Arrow>& way) {
    std::map<Point, Arrow> onward;
    const Point end = way.back().from;
    for (std::deque<Point> queue{end};; queue.pop_front()) {
      limits::check();
      POPCHECK_ASSERT(!queue.empty());
      for (const auto& [arrow, counts] : arrows_to(queue.front(), k)) {
        if (!counts) {
          if (arrow.from != end && onward.emplace(arrow.from, arrow).second) queue.push_back(arrow.from);
          continue;
        }
        std::vector<Arrow> part{arrow};
        for (Point at = queue.front(); at != end; at = {part.back().to, row_after(at.row, part.back().step)})
          part.push_back(onward.at(at));
        way.insert(way.end(), part.rbegin(), part.rend());
        return;
      }
    }
  }

  Protocol& protocol_;
  StepTables& tables_;
  const RowGraph& graph_;
  const Unrest& unrest_;
  Layers layers_;
  std::size_t last_ = 0;  // layer with unrest
  std::optional<Value> figure_;
  Configuration before_, after_;
  Digits digits_;
  std::vector<Permutation> renamings_ = tables_.orbits().renamings();
};

Bits barred_in(Protocol& protocol, const StepTables& tables, const std::optional<Starts>& legitimate) {
  Bits barred(legitimate ? tables.size() : 0);
  const Symmetry none = Symmetry::none(protocol.agents());
  for (std::size_t i = 0; legitimate && i < legitimate->size(); ++i) {
    for_each_arrangement(protocol.symmetry(), none, (*legitimate)[i],
                         [&](const Configuration& configuration) {
                           if (const std::optional<Index> index = tables.index_of(configuration))
                             barred.set(*index);
                         });
  }
  return barred;
}

}  // namespace

Slowest slowest_by_tables(Protocol& protocol, Universe& universe, const Unrest& unrest) {
  std::optional<AgeAutomaton> automaton;
  if (protocol.has_ages())
    automaton.emplace(protocol.topology(), Symmetry::none(protocol.agents()), kMaxRows);
  std::optional<Starts> legitimate;
  if (unrest.legitimate()) legitimate = universe.satisfying(*unrest.legitimate());
  limits::begin_phase("measuring the stabilization time");
  Slowest slowest{.counted = 0, .total = 0};
  for (const Configuration& family : universe.families()) {
    StepTables tables(protocol, universe, family);
    const RowGraph graph(protocol.topology(), automaton ? &*automaton : nullptr, tables.orbits().renamings());
    const Bits barred = barred_in(protocol, tables, legitimate);
    std::optional<Measure> counted;
    std::optional<Value> total;
    const bool has_two = slowest.total && !fair_actions(protocol.model()).empty();
    parallel_for(has_two ? 2 : 1, 1, [&](std::size_t i) {
      if (i == 0) counted.emplace(protocol, tables, graph, unrest, barred, false);
      if (i == 1) total = Measure(protocol, tables, graph, unrest, barred, true).figure();
    });
    if (!counted->figure()) return {};
    if (!has_two) total = counted->figure();
    slowest.total = total && slowest.total ? std::max(total, slowest.total) : std::nullopt;
    if (counted->figure() <= slowest.counted) continue;
    slowest.counted = counted->figure();
    slowest.trace = counted->trace();
  }
  return slowest;
}

}  // namespace popcheck
