// Starts, drawn at random.
#pragma once

#include <atomic>
#include <mutex>

#include "support/function_ref.hpp"
#include "support/random.hpp"
#include "system/protocol/protocol.hpp"
#include "system/protocol/starts.hpp"

namespace popcheck {

/// For any threads. Each start is as likely as any other, unless `init` is rarely true and yet too many
/// configurations satisfy it to be listed.
class RandomStarts {
 public:
  RandomStarts(Protocol& protocol, Start start);

  Configuration draw(Random& random);
  /// Of the draws so far.
  bool is_uniform() const { return is_uniform_; }

 private:
  void prepare_inputs();
  Configuration draw_declared(Random& random);
  Configuration scrambled(const Configuration& declared, Random& random);
  void list_orbits();

  Protocol& protocol_;
  Start start_;
  InitialStates initial_;
  bool is_rare_ = false;
  bool favours_some_inputs_ = false;          // a uniform clean start would
  std::optional<Configuration> only_inputs_;  // a clean start, if all have the same
  std::vector<double> stamp_ends_;            // by the number of times that stamps are drawn from
  std::atomic<bool> is_uniform_ = true;
  std::mutex mutex_;
  std::optional<std::vector<Configuration>> orbits_;  // empty if there are too many
  std::vector<double> ends_;                          // of their shares
};

/// In counted_start.cpp, for a population that is too large to be put together agent by agent.
/// Visits, in a random order, the configurations that satisfy every `init` and have the mobile agents sorted
/// by their states, until `visit` returns false. The base station, if there is one, takes one of `base`, and
/// every other agent one of `mobile`. Throws GaveUp if that takes too long.
void for_each_counted_start(Protocol& protocol, std::span<const LocalId> base,
                            std::span<const LocalId> mobile, Random& random,
                            FunctionRef<bool(const Configuration&)> visit);

}  // namespace popcheck
