// One small population, from which the search takes its guesses. No verdict rests on it.
#pragma once

#include <boost/container_hash/hash.hpp>

#include "kernel/proof/certificate.hpp"
#include "support/random.hpp"

namespace popcheck::proof {

/// Local states are numbered. Any mobile agent may have the cover time of any other.
class SmallSystem {
 public:
  using Agents = std::vector<int>;  // the base station, or nobody, and then the mobile ones
  using Moves = std::vector<std::pair<int, int>>;

  /// Throws InputError if the model has no meaning in this population.
  SmallSystem(const Theorem& theorem, const std::vector<int>& cover);

  const Model& model() const { return *model_; }
  int mobiles() const { return model_->agents() - model_->first_mobile(); }
  /// n, cv_min and cv_max.
  const std::vector<Value>& sizes() const { return sizes_; }
  /// The cover time, and then the variables.
  const std::vector<Value>& slots(int state) const { return slots_[state]; }
  Snapshot snapshot(const Agents& agents) const;

  /// With the first as the initiator, if that matters. A way with a fault is left out.
  const Moves& meetings(int first, int second);
  const std::vector<int>& actions(int state, bool only_fair = false);

  /// Clean ones, or any that agree with such in their fixed variables. They are drawn, so a rare one may be
  /// missing.
  std::vector<Agents> starts(bool from_any, double most);
  /// With the same fixed variables.
  int scrambled(int state);
  double states_of(bool base) const;

  Random random{1};

 private:
  int number(std::span<const Value> state);
  bool is_base(int state) const { return states_[state][kIdSlot] == kBaseId; }

  std::shared_ptr<const Model> model_;
  Semantics semantics_;
  std::vector<Value> sizes_;
  std::deque<LocalState> states_, slots_;
  std::unordered_map<LocalState, int, boost::hash<LocalState>> numbers_;
  std::array<std::vector<int>, 2> initial_;  // of the base station, and of mobile agents
  std::unordered_map<std::uint64_t, Moves> meetings_;
  std::unordered_map<int, std::vector<int>> actions_;
};

}  // namespace popcheck::proof
