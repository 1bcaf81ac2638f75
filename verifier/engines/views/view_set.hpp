// Views, by the state of the base station.
#pragma once

#include <deque>
#include <functional>

#include "engines/views/view_steps.hpp"

namespace popcheck::views {

/// The views that have one state of the base station.
struct Sheet {
  LocalId base;
  SharedViews views;
  bool operator==(const Sheet&) const = default;
};

/// Stands for the base station in a model that has none.
constexpr LocalId kNoBase = ~LocalId{0};

/// A set of views that grows.
class ViewSet {
 public:
  /// For a state of the base station, the local states that are of interest beside it. Null if none is.
  using Filter = std::function<const Mask*(LocalId base)>;

  ViewSet(ViewSteps& steps, Filter filter) : steps_(steps), filter_(std::move(filter)) {}

  explicit ViewSet(ViewSteps& steps) : ViewSet(steps, [any = Mask::everything()](LocalId) { return &any; }) {}

  /// The filter must allow them.
  void add(LocalId base, const SharedViews& views);
  /// Under every step.
  void close_fully() { settle(true); }
  /// Closes the set under every step but the base station's meetings, and then takes its image under those.
  void advance();

  const std::vector<Sheet>& sheets() const { return sheets_; }
  SharedViews views_at(LocalId base) const {
    const auto found = sheet_of_.find(base);
    return found != sheet_of_.end() ? sheets_[found->second].views : nullptr;
  }

 private:
  void settle(bool meets_base);
  void leave(const Sheet& sheet, bool by_meetings, bool by_actions);

  ViewSteps& steps_;
  Filter filter_;
  std::vector<Sheet> sheets_;
  std::unordered_map<LocalId, std::uint32_t> sheet_of_;
  std::deque<std::uint32_t> queue_;
  std::vector<bool> is_queued_;
};

}  // namespace popcheck::views
