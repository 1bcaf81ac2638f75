// Initial configurations, drawn at random.
#pragma once

#include <atomic>
#include <mutex>

#include "protocol/initial_states.hpp"
#include "support/random.hpp"

namespace popcheck {

/// For a single run. Where `init` is rarely true, some are likelier than others.
Configuration random_start(Protocol& protocol, Random& random);

/// For many runs, on any threads: each is as likely as any other, unless `init` is rarely true and yet too
/// many satisfy it to be listed.
class RandomStarts {
 public:
  explicit RandomStarts(Protocol& protocol);

  Configuration draw(Random& random);
  /// Of the draws so far.
  bool is_uniform() const { return is_uniform_; }

 private:
  void list_orbits();

  Protocol& protocol_;
  InitialStates initial_;
  bool is_rare_;
  std::atomic<bool> is_uniform_ = true;
  std::mutex mutex_;
  std::optional<std::vector<Configuration>> orbits_;  // empty if there are too many
  std::vector<double> ends_;                          // of their shares
};

}  // namespace popcheck
