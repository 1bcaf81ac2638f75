// The views cover every reachable configuration, but do not list them. So a condition is evaluated in
// intervals, once for each state of the base station. A quantifier tries each local state that shares a view
// with all the agents that are bound so far, which includes every one that a real configuration has there. A
// definite answer is thus true of all of them.
#include "engines/views/invariants.hpp"

#include "support/limits.hpp"
#include "support/lists.hpp"

namespace popcheck::views {
namespace {

using Values = std::vector<std::pair<Mobile, Value>>;

// The greatest of the values, and the greatest that a second agent can have when one has that.
std::pair<Value, Value> two_greatest(const Values& values, const Neighbours& neighbours) {
  const Value top = std::ranges::max(values, {}, &Values::value_type::second).second;
  Mask best;
  std::optional<Value> next;
  for (const auto& [x, value] : values) {
    if (value == top) best.set(x);
    if (value < top) next = std::max(value, next.value_or(value));
  }
  bool twice = false;
  best.for_each([&](Mobile x) { twice = twice || (neighbours[x] & best).any(); });
  return {top, twice ? top : next.value_or(top)};
}

}  // namespace

Reach::Reach(Protocol& protocol, const Starts& starts, double work)
    : steps_(protocol, work), before_(protocol.agents()), after_(before_) {
  limits::begin_phase("closing the views");
  const Model& model = protocol.model();
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Configuration start = starts[i];
    std::map<Mobile, int> counts;
    for (int agent = model.first_mobile(); agent < model.agents(); ++agent)
      ++counts[steps_.number(start[agent])];
    std::vector<PairView> views;
    for (const auto& [x, count] : counts) {
      for (auto y = count > 1 ? counts.find(x) : counts.upper_bound(x); y != counts.end(); ++y)
        views.push_back({x, y->first});
    }
    set_.add(model.has_base ? start[0] : kNoBase, view_steps_.make(views, Mask::everything()));
  }
  set_.close_fully();
}

Reach::Reach(const Seeds& seeds, double work)
    : steps_(seeds.steps),

      before_(steps_.protocol().agents()),
      after_(before_) {
  limits::begin_phase("closing the views");
  steps_.allow(work);
  std::map<std::uint32_t, SharedViews> fresh;
  for (const Sheet& sheet : seeds.sheets) {
    SharedViews& own = fresh[sheet.views->serial];
    const auto at_zero_ages = [](const PairView& view) { return PairView{view.x, view.y}; };
    if (!own) own = view_steps_.make(mapped(sheet.views->all, at_zero_ages), Mask::everything());
    set_.add(sheet.base, own);
  }
  set_.close_fully();
}

std::uint64_t Reach::views() const {
  std::uint64_t total = 0;
  for (const Sheet& sheet : set_.sheets()) total += sheet.views->all.size();
  return total;
}

StateRange Reach::range_of(LocalId id) const {
  const Value* state = steps_.protocol().state(id).data();
  return {state, state};
}

// One that can have this state and has none yet, or -1.
int Reach::free_agent(Mobile x) const {
  for (const int agent : steps_.agents_of(x)) {
    if (before_[agent].low == nullptr) return agent;
  }
  return -1;
}

int Reach::place(Mobile x, Mobile after) {
  const int agent = free_agent(x);
  before_[agent] = range_of(steps_.id(x));
  after_[agent] = range_of(steps_.id(after));
  possible_.push_back(possible_.back() & neighbours_[x]);
  return agent;
}

void Reach::remove(int agent) {
  before_[agent] = after_[agent] = {};
  possible_.pop_back();
}

// If no view has two agents with the greatest term, all but one have a lesser; and so with the least.
Crowd::Terms Reach::sum(FunctionRef<Interval(int agent)> term) {
  Values highs;
  Values lows;  // complemented, so that the least is the greatest
  Mask(possible_.back()).for_each([&](Mobile x) {
    if (free_agent(x) < 0) return;
    const int agent = place(x, x);
    const Interval value = term(agent);
    remove(agent);
    highs.emplace_back(x, value.high);
    lows.emplace_back(x, ~value.low);
  });
  // Either all agents are given, or no configuration has those that are.
  if (highs.empty()) return {};
  const Model& model = steps_.protocol().model();
  const Value left = model.agents() - model.first_mobile() - (std::ssize(possible_) - 1);
  const auto [high, next_high] = two_greatest(highs, neighbours_);
  const auto [low, next_low] = two_greatest(lows, neighbours_);
  // Each end of the second range bounds the sum by itself, so they may cross if no configuration is covered.
  const auto [least, most] = std::minmax({~next_low, next_high});
  return {{{{~low, high}, 1}, {{least, most}, left - 1}}};
}

bool Reach::is_so_of_steps(const Sheet& sheet, FunctionRef<bool(const Step&, bool changed)> test) {
  const bool has_base = sheet.base != kNoBase;
  bool all = true;
  const auto with_base = [&](LocalId after, const Step& step, bool changed) {
    after_[0] = range_of(after);
    all = all && test(step, changed || after != sheet.base);
    after_[0] = before_[0];
  };
  if (has_base)
    steps_.base_acts(sheet.base,
                     [&](int action, LocalId to) { with_base(to, Step::of_action(0, action), false); });
  neighbours_.present().for_each([&](Mobile x) {
    steps_.act(x, [&](int action, Mobile after) {
      const int agent = place(x, after);
      all = all && test(Step::of_action(agent, action), after != x);
      remove(agent);
    });
    if (!has_base) return;
    steps_.meet_base(sheet.base, x, [&](LocalId to, Mobile after) {
      const int agent = place(x, after);
      with_base(to, Step::meeting(0, agent), after != x);
      remove(agent);
    });
  });
  const Model& model = steps_.protocol().model();
  const auto initiate = [&](Mobile one, Mobile other) {
    steps_.initiate(one, other, [&](Mobile x, Mobile y) {
      const int first = place(one, x);
      const int second = place(other, y);
      all = all && test(meeting_of(model, first, second), x != one || y != other);
      remove(second);
      remove(first);
    });
  };
  for (const PairView& view : sheet.views->all) {
    initiate(view.x, view.y);
    if (model.has_ordered_pairs) initiate(view.y, view.x);
  }
  return all;
}

bool Reach::is_always(const Node& condition, bool on_steps, Certainty wanted) {
  limits::begin_phase("deciding the properties");
  RangeEvaluator evaluator(steps_.protocol().model());
  const auto test = [&](const Step& step, bool changed) {
    return evaluator.test(condition, *this, step, changed) == wanted;
  };
  return std::ranges::all_of(set_.sheets(), [&](const Sheet& sheet) {
    limits::check();
    neighbours_.read(sheet.views->all);
    possible_ = {neighbours_.present()};
    if (sheet.base != kNoBase) before_[0] = after_[0] = range_of(sheet.base);
    return on_steps ? is_so_of_steps(sheet, test) : test({}, false);
  });
}

}  // namespace popcheck::views
