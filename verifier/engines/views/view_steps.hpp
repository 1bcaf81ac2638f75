// Views of two agents, and their steps. docs/views.md has the argument.
#pragma once

#include <memory>
#include <unordered_map>

#include "engines/views/local_steps.hpp"

namespace popcheck::views {

/// The local states of two mobile agents beside the base station, with the least ages of the three pairs.
struct PairView {
  Mobile x, y;
  std::uint16_t base_x = 0, base_y = 0, x_y = 0;
  bool operator==(const PairView&) const = default;
};

/// Some views, whatever the state of the base station. They never change.
struct Views {
  std::vector<PairView> all;  // x <= y, in the order of y and then x
  Mask present;
  std::uint32_t serial;  // no others have it
};
using SharedViews = std::shared_ptr<const Views>;  // null for none

/// For each local state, those that share a view with it.
class Neighbours {
 public:
  Neighbours() : beside_(kMaxMobiles) {}
  void read(std::span<const PairView> views);
  const Mask& operator[](Mobile x) const { return beside_[x]; }
  const Mask& present() const { return present_; }

 private:
  std::vector<Mask> beside_;
  Mask present_;
};

/// The steps of the base station that lead from one of its states to another.
struct BaseMove {
  LocalId target;
  bool by_action = false;
  std::vector<std::pair<Mobile, Mobile>> met;  // what becomes of the agent that it meets, in order
};

/// Each result has only local states that are `wanted`.
class ViewSteps {
 public:
  explicit ViewSteps(LocalSteps& steps) : steps_(steps) {}

  LocalSteps& local() const { return steps_; }

  SharedViews make(std::span<const PairView> views, const Mask& wanted);
  /// Under the steps that leave the base station out.
  SharedViews closed(const SharedViews& views, const Mask& wanted);
  SharedViews moved(const SharedViews& views, const BaseMove& move, const Mask& wanted);
  SharedViews joined(const SharedViews& a, const SharedViews& b);
  /// They cover each state that both do.
  SharedViews common(const SharedViews& a, const SharedViews& b);

 private:
  struct Memory {
    Interner<Word> questions;
    std::vector<SharedViews> answers;
    std::unordered_multimap<std::size_t, SharedViews> by_hash;
    std::size_t bytes = 0;
  };

  SharedViews recall(FunctionRef<void()> build);
  SharedViews take_draft();
  bool lower(PairView view, const Mask& wanted);
  PairView older(PairView view) const;
  void close_draft(const Mask& wanted);

  LocalSteps& steps_;
  bool has_base_ = steps_.protocol().model().has_base;
  std::uint16_t tick_ = steps_.protocol().has_ages() ? 1 : 0;  // what a meeting adds to an age

  std::unique_ptr<Memory> memory_ = std::make_unique<Memory>();
  std::uint32_t serials_ = 0;
  std::vector<Word> question_;

  std::vector<PairView> draft_;
  std::vector<std::uint32_t> place_;  // of a view in the draft; an entry may be stale
  Neighbours neighbours_;
};

}  // namespace popcheck::views
