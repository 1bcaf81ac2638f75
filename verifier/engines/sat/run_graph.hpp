// The runs that a bound or a stabilization time counts along, as paths in a small graph that has no ages.
#pragma once

#include <vector>

#include "system/protocol/starts.hpp"

namespace popcheck::sat {

/// All that some starts reach under any schedule, on concrete agents. Their order depends on values alone.
struct Configurations {
  struct Arc {
    Step step;
    std::uint32_t target;
  };

  /// Each start stands for its orbit, but for the agents `apart`. Throws GaveUp if there are many.
  Configurations(Protocol& protocol, const Starts& starts, std::span<const int> apart);

  /// Whether so many are too many, whatever their steps.
  static bool are_many(const Protocol& protocol, double count);
  static void require_few(const Protocol& protocol, double count);

  std::uint32_t size() const { return numbers.size(); }

  Interner<LocalId> numbers;
  std::uint32_t initial = 0;           // the first so many are the starts
  std::vector<std::vector<Arc>> arcs;  // with no fault
};

/// A vertex is a configuration with one bit about the past. A run is a path to kEnd, and the best run is that
/// with the greatest sum of scores.
struct RunGraph {
  using Vertex = std::uint32_t;
  static constexpr Vertex kEnd = ~Vertex{0};

  struct Arc {
    Step step;
    std::uint32_t after;  // a configuration
    Vertex target;
    int score;
  };

  static Vertex vertex(std::uint32_t configuration, bool bit) { return 2 * configuration + (bit ? 1 : 0); }

  explicit RunGraph(const Configurations& all) : configurations(all), arcs(std::size_t{2} * all.size()) {}

  /// Comes last. Leaves out what leads to no end.
  void trim();
  /// Whether this one schedule, repeated, allows runs of any length whose scores do not fall without end. If
  /// it is too long to tell, they are taken not to exist.
  bool has_endless_run(const std::vector<Pair>& period) const;
  bool is_in_run(Vertex at) const { return !has_prelude || at == kEnd || at % 2 == 1; }

  const Configurations& configurations;
  std::vector<std::vector<Arc>> arcs;
  std::vector<Vertex> starts;  // where an execution begins, at zero ages
  /// Whether the bit says that the run has begun. If not, it begins with the execution.
  bool has_prelude = false;
  /// Whether a score is -1 for a counted step, and not 1.
  bool is_least = false;
  bool is_vacuous = false;  // no configuration lies in a run
};

/// `in_core`: the runs are those of executions with no beginning. Throws ConditionError.
RunGraph runs_of_bound(Protocol& protocol, const Configurations& all, const Property& property,
                       const std::vector<Value>& arguments, bool in_core);

}  // namespace popcheck::sat
