#include "engines/views/view_set.hpp"

#include "support/limits.hpp"

namespace popcheck::views {

void ViewSet::add(LocalId base, const SharedViews& views) {
  if (!views) return;
  const auto [entry, is_new] = sheet_of_.try_emplace(base, sheets_.size());
  if (is_new) {
    sheets_.push_back({base});
    is_queued_.push_back(false);
  }
  SharedViews& held = sheets_[entry->second].views;
  const SharedViews before = std::exchange(held, steps_.joined(held, views));
  if (before == held || is_queued_[entry->second]) return;
  is_queued_[entry->second] = true;
  queue_.push_back(entry->second);
}

// Adds what the base station's steps lead to.
void ViewSet::leave(const Sheet& sheet, bool by_meetings, bool by_actions) {
  if (sheet.base == kNoBase) return;
  LocalSteps& local = steps_.local();
  std::vector<BaseMove> moves;
  const auto move_to = [&](LocalId to) -> BaseMove& {
    const auto known = std::ranges::find(moves, to, &BaseMove::target);
    return known != moves.end() ? *known : moves.emplace_back(BaseMove{to});
  };
  if (by_actions) local.base_acts(sheet.base, [&](int, LocalId to) { move_to(to).by_action = true; });
  if (by_meetings) {
    sheet.views->present.for_each([&](Mobile x) {
      local.meet_base(sheet.base, x,
                      [&](LocalId to, Mobile after) { move_to(to).met.emplace_back(x, after); });
    });
  }
  for (const BaseMove& move : moves) {
    local.spend(4 * move.met.size());
    if (const Mask* wanted = filter_(move.target)) add(move.target, steps_.moved(sheet.views, move, *wanted));
  }
}

void ViewSet::settle(bool meets_base) {
  while (!queue_.empty()) {
    const std::uint32_t next = queue_.front();
    queue_.pop_front();
    is_queued_[next] = false;
    Sheet& sheet = sheets_[next];
    sheet.views = steps_.closed(sheet.views, *filter_(sheet.base));
    leave(Sheet(sheet), meets_base, true);  // it may be its own target
    limits::add_states(1);
  }
}

void ViewSet::advance() {
  settle(false);
  sheet_of_.clear();
  is_queued_.clear();
  for (const Sheet& sheet : std::exchange(sheets_, {})) leave(sheet, true, false);
}

}  // namespace popcheck::views
