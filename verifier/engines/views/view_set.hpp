// Views of two agents, and their steps. docs/views.md has the argument.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "engines/views/local_steps.hpp"

namespace popcheck::views {

/// The local states of two mobile agents beside the base station, with the least ages of the three pairs.
struct PairView {
  Mobile x, y;
  std::uint16_t base_x = 0, base_y = 0, x_y = 0;
  bool operator==(const PairView&) const = default;
};

/// The views that have one state of the base station.
struct Sheet {
  LocalId base;
  std::vector<PairView> views;  // x <= y
  bool operator==(const Sheet&) const = default;
};

/// For each local state, those that share a view with it.
class Neighbours {
 public:
  Neighbours() : beside_(kMaxMobiles) {}
  void read(std::span<const PairView> views);
  void add(Mobile x, Mobile y) {
    beside_[x].set(y);
    beside_[y].set(x);
    present_.set(x);
    present_.set(y);
  }
  const Mask& operator[](Mobile x) const { return beside_[x]; }
  const Mask& present() const { return present_; }

 private:
  std::vector<Mask> beside_;
  Mask present_;
};

/// Stands for the base station in a model that has none.
constexpr LocalId kNoBase = ~LocalId{0};

/// A set of views that grows.
class ViewSet {
 public:
  /// For a state of the base station, the local states that are of interest beside it. Null if none is.
  using Filter = std::function<const Mask*(LocalId base)>;

  ViewSet(LocalSteps& steps, Filter filter) : steps_(steps), filter_(std::move(filter)) {}

  void add(LocalId base, std::span<const PairView> views);
  /// Under every step.
  void close_fully() { settle(true); }
  /// Closes the set under every step but the base station's meetings, and then takes its image under those.
  void advance();

  const std::deque<Sheet>& sheets() const { return sheets_; }

 private:
  // Where a step of the base station leads.
  struct Target {
    LocalId base;
    bool by_action = false;
    std::vector<std::pair<Mobile, Mobile>> moves;  // of the agent that it meets
  };

  void settle(bool meets_base);
  void open(Sheet& sheet);
  bool lower(Sheet& sheet, PairView view);
  PairView older(PairView view) const;
  void close(Sheet& sheet);
  std::vector<Target> targets_of(LocalId base, bool by_meetings, bool by_actions);
  void leave(const Sheet& sheet, bool by_meetings, bool by_actions);

  LocalSteps& steps_;
  Filter filter_;
  bool has_base_ = steps_.protocol().model().has_base;
  std::uint16_t tick_ = steps_.protocol().has_ages() ? 1 : 0;  // what a meeting adds to an age

  std::deque<Sheet> sheets_;
  std::unordered_map<LocalId, std::uint32_t> sheet_of_;
  std::deque<std::uint32_t> queue_;
  std::vector<bool> is_queued_;

  // Of the sheet that is open.
  const Mask* wanted_ = nullptr;
  std::vector<std::uint32_t> place_;  // of a view in it; an entry may be stale

  Neighbours neighbours_;  // of the sheet that steps
  std::vector<PairView> arriving_, leaving_;
};

}  // namespace popcheck::views
