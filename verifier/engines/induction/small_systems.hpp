// The small populations that a search takes its guesses from.
#pragma once

#include "engines/induction/sizes.hpp"
#include "engines/induction/small_system.hpp"

namespace popcheck::proof {

class SmallSystems {
 public:
  struct Population {
    std::vector<int> cover;
    bool is_claimed;  // or else it only adds variety, and is left out if it spoils the proof
    std::unique_ptr<SmallSystem> system;
  };

  SmallSystems(const Theorem& theorem, const Encoder& encoder, Session& session, bool reads_cover);

  std::vector<Population> all;  // the smallest first
  bool has_unequal = false;     // cover times

  /// Null if the model has no meaning there, or too many states.
  SmallSystem* system_of(Population& population);
  /// The largest with equal cover times. It is claimed, if any is.
  SmallSystem* to_observe();

 private:
  const Theorem& theorem_;
};

}  // namespace popcheck::proof
