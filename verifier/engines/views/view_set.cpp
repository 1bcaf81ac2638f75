// A set of views covers a state if it has the view of each two mobile agents, with ages that are no greater.
// A step changes at most two agents. So a view either keeps its local states, or steps by itself, or meets
// one third agent, whose views with both of its agents the set has too. Closing the set under those steps
// thus covers all that is reached, at a cost that does not grow with the population.
#include "engines/views/view_set.hpp"

#include "support/limits.hpp"

namespace popcheck::views {

void Neighbours::read(std::span<const PairView> views) {
  std::exchange(present_, {}).for_each([&](Mobile x) { beside_[x] = {}; });
  for (const PairView& view : views) add(view.x, view.y);
}

// An age that has no room to grow is still a lower bound.
PairView ViewSet::older(PairView view) const {
  const auto grow = [&](std::uint16_t& age) { age += age < 0xFFFF ? tick_ : 0; };
  grow(view.x_y);
  if (!has_base_) return view;
  grow(view.base_x);
  grow(view.base_y);
  return view;
}

void ViewSet::open(Sheet& sheet) {
  wanted_ = filter_(sheet.base);
  for (std::uint32_t i = 0; i < sheet.views.size(); ++i)
    place_[sheet.views[i].y * (sheet.views[i].y + 1) / 2 + sheet.views[i].x] = i;
}

// Returns whether the open sheet now covers more.
bool ViewSet::lower(Sheet& sheet, PairView view) {
  if (view.x > view.y || (view.x == view.y && view.base_x > view.base_y))
    view = {view.y, view.x, view.base_y, view.base_x, view.x_y};
  const int cover_x = steps_.cover(view.x);
  const int cover_y = steps_.cover(view.y);
  if (view.base_x >= std::min(cover_x, steps_.base_cover()) ||
      view.base_y >= std::min(cover_y, steps_.base_cover()) || view.x_y >= std::min(cover_x, cover_y) ||
      !(*wanted_)[view.x] || !(*wanted_)[view.y])
    return false;
  const std::size_t key = view.y * (view.y + 1) / 2 + view.x;
  if (key >= place_.size()) place_.resize(2 * key + 1);
  std::uint32_t& place = place_[key];
  if (place >= sheet.views.size() || sheet.views[place].x != view.x || sheet.views[place].y != view.y) {
    place = static_cast<std::uint32_t>(sheet.views.size());
    sheet.views.push_back(view);
    return true;
  }
  PairView& held = sheet.views[place];
  if (held.base_x <= view.base_x && held.base_y <= view.base_y && held.x_y <= view.x_y) return false;
  held = {view.x, view.y, std::min(held.base_x, view.base_x), std::min(held.base_y, view.base_y),
          std::min(held.x_y, view.x_y)};
  return true;
}

void ViewSet::add(LocalId base, std::span<const PairView> views) {
  if (views.empty() || filter_(base) == nullptr) return;
  const auto [entry, is_new] = sheet_of_.try_emplace(base, sheets_.size());
  if (is_new) {
    sheets_.push_back({base});
    is_queued_.push_back(false);
  }
  Sheet& sheet = sheets_[entry->second];
  open(sheet);
  bool has_grown = false;
  for (const PairView& view : views) has_grown |= lower(sheet, view);
  steps_.spend(views.size());
  if (sheet.views.empty()) {
    sheet_of_.erase(entry);
    sheets_.pop_back();
    is_queued_.pop_back();
  } else if (has_grown && !is_queued_[entry->second]) {
    is_queued_[entry->second] = true;
    queue_.push_back(entry->second);
  }
}

// Under the steps that leave the base station out. A meeting of two other agents only makes the ages grow.
void ViewSet::close(Sheet& sheet) {
  open(sheet);
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    neighbours_.read(sheet.views);
    std::size_t work = 0;
    for (std::size_t i = 0; i < sheet.views.size(); ++i) {
      const PairView view = sheet.views[i];
      const PairView later = older(view);
      const auto reach = [&](PairView next, Mobile x, Mobile y) {
        next.x = x;
        next.y = y;
        has_grown |= lower(sheet, next);
        ++work;
      };
      steps_.act(view.x, [&](int, Mobile x) { reach(view, x, view.y); });
      steps_.act(view.y, [&](int, Mobile y) { reach(view, view.x, y); });
      steps_.meet(view.x, view.y,
                  [&](Mobile x, Mobile y) { reach({.base_x = later.base_x, .base_y = later.base_y}, x, y); });
      const Mask third = steps_.spare(neighbours_[view.x] & neighbours_[view.y], {view.x, view.y});
      (third & steps_.may_move(view.x)).for_each([&](Mobile z) {
        steps_.meet(view.x, z, [&](Mobile x, Mobile) { reach(later, x, view.y); });
      });
      (third & steps_.may_move(view.y)).for_each([&](Mobile z) {
        steps_.meet(view.y, z, [&](Mobile y, Mobile) { reach(later, view.x, y); });
      });
    }
    steps_.spend(work);
  }
}

std::vector<ViewSet::Target> ViewSet::targets_of(LocalId base, bool by_meetings, bool by_actions) {
  std::vector<Target> targets;
  const auto target = [&](LocalId to) -> Target& {
    const auto known = std::ranges::find(targets, to, &Target::base);
    return known != targets.end() ? *known : targets.emplace_back(Target{to});
  };
  if (by_actions) steps_.base_acts(base, [&](int, LocalId to) { target(to).by_action = true; });
  if (!by_meetings) return targets;
  neighbours_.present().for_each([&](Mobile x) {
    steps_.meet_base(base, x, [&](LocalId to, Mobile after) { target(to).moves.emplace_back(x, after); });
  });
  return targets;
}

// Adds what the base station's steps lead to. The neighbours must be the sheet's.
void ViewSet::leave(const Sheet& sheet, bool by_meetings, bool by_actions) {
  if (!has_base_) return;
  leaving_ = sheet.views;  // it may be its own target
  for (const auto& [base, by_action, moves] : targets_of(sheet.base, by_meetings, by_actions)) {
    if (filter_(base) == nullptr) continue;
    Mask met;
    for (const auto& [x, after] : moves) met.set(x);
    const auto afters = [&moves = moves](Mobile x) {
      const auto first = std::ranges::lower_bound(moves, x, {}, &std::pair<Mobile, Mobile>::first);
      return std::span(first,
                       std::find_if(first, moves.end(), [&](const auto& move) { return move.first != x; }));
    };
    arriving_.clear();
    for (const PairView& view : leaving_) {
      const PairView later = older(view);
      if (by_action) arriving_.push_back(view);
      if (met[view.x]) {
        for (const auto& [x, after] : afters(view.x))
          arriving_.push_back({after, view.y, 0, later.base_y, later.x_y});
      }
      if (met[view.y]) {
        for (const auto& [y, after] : afters(view.y))
          arriving_.push_back({view.x, after, later.base_x, 0, later.x_y});
      }
      if (steps_.spare(neighbours_[view.x] & neighbours_[view.y] & met, {view.x, view.y}).any())
        arriving_.push_back(later);
    }
    add(base, arriving_);
  }
}

void ViewSet::settle(bool meets_base) {
  while (!queue_.empty()) {
    const std::uint32_t next = queue_.front();
    queue_.pop_front();
    is_queued_[next] = false;
    close(sheets_[next]);
    leave(sheets_[next], meets_base, true);
    limits::add_states(1);
  }
}

void ViewSet::advance() {
  settle(false);
  sheet_of_.clear();
  is_queued_.clear();
  for (const Sheet& sheet : std::exchange(sheets_, {})) {
    neighbours_.read(sheet.views);
    leave(sheet, true, false);
  }
}

}  // namespace popcheck::views
