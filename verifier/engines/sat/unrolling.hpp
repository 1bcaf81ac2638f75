// Whether some schedule that keeps the cover times has a run with a given score, as a formula.
#pragma once

#include <map>
#include <optional>

#include "engines/sat/run_graph.hpp"
#include "engines/sat/solver.hpp"

namespace popcheck::sat {

/// The meetings of a solution. The run begins after `prelude` of them.
struct Timetable {
  std::vector<int> pairs;
  std::size_t unborn = 0;  // so many at its front come before the execution starts, and mean nothing
};

class Unrolling {
 public:
  /// It looks back `prelude` meetings from the beginning of a run.
  Unrolling(const Topology& topology, const RunGraph& graph, std::size_t prelude, Allowance& allowance);

  /// The meetings of a run with at least that score, or of one that is still under way after them all. If
  /// `is_real`, its execution starts within the prelude. With no solution, there is no such run of any
  /// length.
  std::optional<Timetable> solve(Value score, bool is_real);
  /// Follows the runs for half as long again.
  void lengthen();
  std::size_t length() const { return horizon_ - prelude_; }
  /// Doubles how long the cover times must be kept after that, to rule out more dead ends.
  void look_further();

 private:
  using Vertex = RunGraph::Vertex;
  using Point = std::pair<Vertex, Value>;  // with the score so far
  using Layer = std::map<Point, Literal>;  // that the run is there just before one meeting

  const std::vector<Point>& after_actions(Vertex from);
  void add_successors(Point from, std::size_t time, Layer& layer, std::vector<Literal>& clause);
  void add_meetings();
  void add_layer();

  const Topology& topology_;
  const RunGraph& graph_;
  std::size_t prelude_;
  Solver solver_;
  std::map<Vertex, std::vector<Point>> after_actions_;

  std::vector<std::vector<Literal>> meets_;  // by time and pair
  std::vector<Literal> unborn_;              // by time
  Literal has_past_ = solver_.variable();
  std::map<Value, Literal> ends_;  // by score
  Layer last_;
  std::size_t horizon_ = 0;  // the time of that layer
  std::size_t tail_;
};

}  // namespace popcheck::sat
