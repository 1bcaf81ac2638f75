#include "analyses/explain/why.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kMaxTests = 40;

Snapshot with_outcome(Snapshot snapshot, const Step& step, const Outcomes& outcomes, std::size_t i) {
  std::ranges::copy(outcomes.first(i), snapshot[step.first].begin());
  std::ranges::copy(outcomes.second(i), snapshot[step.second].begin());
  return snapshot;
}

// Each way through a choice runs the code again, so a test may come many times.
void watch(const Model& model, Semantics& semantics, Why& why) {
  semantics.evaluator().on_mark =
      [&, seen = std::set<std::pair<Location, Facts>>()](const Outline::Mark& mark) mutable {
        if (mark.condition == nullptr) {
          if (mark.branch.what == "the row" && seen.emplace(mark.branch.at, Facts()).second)
            why.rows.push_back(mark.branch.at);
          return;
        }
        Why::Test test{mark.condition->at, conjuncts(model, semantics.evaluator(), *mark.condition)};
        Facts found;
        for (const Reason& reason : test.conjuncts) {
          found.insert(found.end(), reason.values.begin(), reason.values.end());
          found.emplace_back("", reason.value == true ? "true" : "false");
        }
        if (!seen.emplace(test.at, std::move(found)).second) return;
        if (why.tests.size() < kMaxTests) {
          why.tests.push_back(std::move(test));
        } else {
          ++why.more_tests;
        }
      };
}

void take_down(const Outcomes& outcomes, const Step& step, Why& why) {
  for (std::size_t i = 0; i < outcomes.size(); ++i)
    why.after.push_back(with_outcome(why.before, step, outcomes, i));
  why.fault = outcomes.fault();
}

}  // namespace

std::vector<Why> why_rule(const Model& model, const Snapshot& now, const Step& meeting, std::size_t rule,
                          int x) {
  Semantics semantics(model);
  const Outcomes& earlier = semantics.take_until(view_of(now), meeting, rule);
  if (earlier.size() == 0) return {{.before = now, .ways = 0, .fault = earlier.fault()}};
  std::vector<Why> all;
  for (std::size_t i = 0; i < earlier.size(); ++i)
    all.push_back({.before = with_outcome(now, meeting, earlier, i), .way = i, .ways = earlier.size()});
  for (Why& why : all) {
    watch(model, semantics, why);
    take_down(semantics.take_rule(view_of(why.before), meeting, rule, x), meeting, why);
  }
  return all;
}

Why why_action(const Model& model, const Snapshot& now, const Step& action,
               const std::vector<Value>* arguments) {
  Semantics semantics(model);
  Why why{.before = now};
  watch(model, semantics, why);
  take_down(semantics.take(view_of(now), action, arguments), action, why);
  return why;
}

}  // namespace popcheck
