// A set of views covers a state if it has the view of each two mobile agents, with ages that are no greater.
// A step changes at most two agents. So a view either keeps its local states, or steps by itself, or meets
// one third agent, whose views with both of its agents the set has too. Closing the set under those steps
// thus covers all that is reached, at a cost that does not grow with the population.
//
// Most variables of a base station matter little at any one time, so thousands of its states have the same
// views and do the same to them. Equal sets are therefore shared, and each result is remembered.
#include "engines/views/view_steps.hpp"

#include <boost/container_hash/hash.hpp>

namespace popcheck::views {
namespace {

constexpr std::size_t kMostRemembered = 300'000'000;  // bytes; beyond that it forgets all

enum Operation : Word { kClose, kMove, kJoin, kCommon };

std::size_t key_of(const PairView& view) { return std::size_t{view.y} * (view.y + 1) / 2 + view.x; }

}  // namespace

void Neighbours::read(std::span<const PairView> views) {
  std::exchange(present_, {}).for_each([&](Mobile x) { beside_[x] = {}; });
  for (const PairView& view : views) {
    beside_[view.x].set(view.y);
    beside_[view.y].set(view.x);
    present_.set(view.x);
    present_.set(view.y);
  }
}

// An age that has no room to grow is still a lower bound.
PairView ViewSteps::older(PairView view) const {
  const auto grow = [&](std::uint16_t& age) { age += age < 0xFFFF ? tick_ : 0; };
  if (steps_.mobiles_all_meet()) grow(view.x_y);
  if (!has_base_ || !steps_.base_meets_all()) return view;
  grow(view.base_x);
  grow(view.base_y);
  return view;
}

// Returns whether the draft now covers more.
bool ViewSteps::lower(PairView view, const Mask& wanted) {
  if (view.x > view.y || (view.x == view.y && view.base_x > view.base_y))
    view = {view.y, view.x, view.base_y, view.base_x, view.x_y};
  const int cover_x = steps_.cover(view.x);
  const int cover_y = steps_.cover(view.y);
  if (view.base_x >= std::min(cover_x, steps_.base_cover()) ||
      view.base_y >= std::min(cover_y, steps_.base_cover()) || view.x_y >= std::min(cover_x, cover_y) ||
      !wanted[view.x] || !wanted[view.y])
    return false;
  const std::size_t key = key_of(view);
  if (key >= place_.size()) place_.resize(2 * key + 1);
  std::uint32_t& place = place_[key];
  if (place >= draft_.size() || draft_[place].x != view.x || draft_[place].y != view.y) {
    place = static_cast<std::uint32_t>(draft_.size());
    draft_.push_back(view);
    return true;
  }
  PairView& held = draft_[place];
  if (held.base_x <= view.base_x && held.base_y <= view.base_y && held.x_y <= view.x_y) return false;
  held = {view.x, view.y, std::min(held.base_x, view.base_x), std::min(held.base_y, view.base_y),
          std::min(held.x_y, view.x_y)};
  return true;
}

SharedViews ViewSteps::take_draft() {
  if (draft_.empty()) return nullptr;
  steps_.spend(draft_.size());
  Bits keys(place_.size());
  for (const PairView& view : draft_) keys.set(key_of(view));
  Views made{.serial = serials_++};
  made.all.reserve(draft_.size());
  std::size_t hash = 0;
  keys.for_each([&](std::uint32_t key) {
    const PairView& view = made.all.emplace_back(draft_[place_[key]]);
    made.present.set(view.x);
    made.present.set(view.y);
    boost::hash_combine(hash, ((Word{key} << 14U ^ view.base_x) << 14U ^ view.base_y) << 14U ^ view.x_y);
  });
  draft_.clear();
  for (auto [known, end] = memory_->by_hash.equal_range(hash); known != end; ++known) {
    if (known->second->all == made.all) return known->second;
  }
  memory_->bytes += sizeof(Views) + made.all.size() * sizeof(PairView);
  return memory_->by_hash.emplace(hash, std::make_shared<const Views>(std::move(made)))->second;
}

// The answer to question_.
SharedViews ViewSteps::recall(FunctionRef<void()> build) {
  steps_.spend(4);
  if (const auto known = memory_->questions.find(question_)) return memory_->answers[*known];
  if ((memory_->bytes += (question_.size() + 8) * sizeof(Word)) > kMostRemembered)
    memory_ = std::make_unique<Memory>();
  draft_.clear();
  build();
  SharedViews answer = take_draft();
  memory_->questions.intern(question_);
  return memory_->answers.emplace_back(std::move(answer));
}

SharedViews ViewSteps::make(std::span<const PairView> views, const Mask& wanted) {
  draft_.clear();
  for (const PairView& view : views) lower(view, wanted);
  return take_draft();
}

SharedViews ViewSteps::joined(const SharedViews& a, const SharedViews& b) {
  if (!a || !b || a == b) return a ? a : b;
  question_ = {kJoin, a->serial, b->serial};
  SharedViews both = recall([&, any = Mask::everything()] {
    for (const PairView& view : a->all) lower(view, any);
    for (const PairView& view : b->all) lower(view, any);
  });
  return both != a && both->all == a->all ? a : both;  // it may have been forgotten
}

SharedViews ViewSteps::common(const SharedViews& a, const SharedViews& b) {
  if (!a || !b) return nullptr;
  question_ = {kCommon, a->serial, b->serial};
  return recall([&, any = Mask::everything()] {
    for (const PairView& view : a->all) {
      const auto other = std::ranges::lower_bound(b->all, key_of(view), {}, key_of);
      if (other != b->all.end() && key_of(*other) == key_of(view)) lower(*other, any);
    }
  });
}

// A meeting of two other agents only makes the ages grow.
void ViewSteps::close_draft(const Mask& wanted) {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    neighbours_.read(draft_);
    std::size_t work = 0;
    for (std::size_t i = 0; i < draft_.size(); ++i) {
      const PairView view = draft_[i];
      const PairView later = older(view);
      const auto reach = [&](PairView next, Mobile x, Mobile y) {
        next.x = x;
        next.y = y;
        has_grown |= lower(next, wanted);
        ++work;
      };
      steps_.act(view.x, [&](int, Mobile x) { reach(view, x, view.y); });
      steps_.act(view.y, [&](int, Mobile y) { reach(view, view.x, y); });
      steps_.meet(view.x, view.y,
                  [&](Mobile x, Mobile y) { reach({.base_x = later.base_x, .base_y = later.base_y}, x, y); });
      const Mask third = steps_.spare(neighbours_[view.x] & neighbours_[view.y], {view.x, view.y});
      for (const auto& [x, by] : steps_.fates(view.x, third)) {
        if ((by & third).any()) reach(later, x, view.y);
      }
      for (const auto& [y, by] : steps_.fates(view.y, third)) {
        if ((by & third).any()) reach(later, view.x, y);
      }
    }
    steps_.spend(work);
  }
}

SharedViews ViewSteps::closed(const SharedViews& views, const Mask& wanted) {
  question_ = {kClose, views->serial};
  question_.insert(question_.end(), wanted.words().begin(), wanted.words().end());
  return recall([&] {
    for (const PairView& view : views->all) lower(view, wanted);
    close_draft(wanted);
  });
}

SharedViews ViewSteps::moved(const SharedViews& views, const BaseMove& move, const Mask& wanted) {
  question_ = {kMove, views->serial, move.by_action ? 1U : 0U};
  question_.insert(question_.end(), wanted.words().begin(), wanted.words().end());
  for (const auto& [x, after] : move.met) question_.push_back(Word{x} << 16U | after);
  return recall([&] {
    neighbours_.read(views->all);
    Mask met;
    for (const auto& [x, after] : move.met) met.set(x);
    const auto afters = [&](Mobile x) {
      const auto first = std::ranges::lower_bound(move.met, x, {}, &std::pair<Mobile, Mobile>::first);
      return std::span(first,
                       std::find_if(first, move.met.end(), [&](const auto& one) { return one.first != x; }));
    };
    for (const PairView& view : views->all) {
      const PairView later = older(view);
      if (move.by_action) lower(view, wanted);
      if (met[view.x]) {
        for (const auto& [x, after] : afters(view.x))
          lower({after, view.y, 0, later.base_y, later.x_y}, wanted);
      }
      if (met[view.y]) {
        for (const auto& [y, after] : afters(view.y))
          lower({view.x, after, later.base_x, 0, later.x_y}, wanted);
      }
      if (steps_.spare(neighbours_[view.x] & neighbours_[view.y] & met, {view.x, view.y}).any())
        lower(later, wanted);
    }
    steps_.spend(2 * views->all.size());
  });
}

}  // namespace popcheck::views
