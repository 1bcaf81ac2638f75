// Whether a run that has not reached its target ever could.
#pragma once

#include <map>

#include "engines/space/space.hpp"

namespace popcheck {

/// What one search finds serves the later ones. For one thread.
class Prospects {
 public:
  Prospects(Protocol& protocol, const Property& target) : protocol_(protocol), target_(target) {}

  /// True only if all that the state leads to has been seen. `allowance` adds to the work that may be spent.
  bool is_hopeless(const State& state, double allowance);

 private:
  using Key = std::vector<std::uint32_t>;  // a configuration, and perhaps its ages

  std::optional<bool> can_arrive(Key from);
  void for_each_successor(const Key& from, FunctionRef<bool(Key)> visit);
  Key sorted(Key key) const;

  Protocol& protocol_;
  const Property& target_;
  std::map<Key, bool> known_;  // whether it can arrive
  double work_ = 1e7;          // in numbers written: some tenths of a second
};

}  // namespace popcheck
