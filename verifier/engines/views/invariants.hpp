// Invariants, proved by the views of all that some starts reach.
#pragma once

#include "engines/views/seeds.hpp"
#include "system/instance/range_evaluator.hpp"
#include "system/protocol/starts.hpp"

namespace popcheck::views {

class Reach final : private Crowd {
 public:
  /// Throws GaveUp unless it shows that no step has a fault. `work` is in steps of a view.
  Reach(Protocol& protocol, const Starts& starts, double work);
  /// From all that their views cover, at zero ages.
  Reach(const Seeds& seeds, double work);

  std::uint64_t views() const;
  /// Whether the condition surely has that value in every reachable configuration, or of every step from one.
  bool is_always(const Node& condition, bool on_steps, Certainty wanted);

 private:
  std::span<const StateRange> before() const override { return before_; }
  std::span<const StateRange> after() const override { return after_; }
  Terms sum(FunctionRef<Interval(int agent)> term) override;

  StateRange range_of(LocalId id) const;
  int free_agent(Mobile x) const;
  int place(Mobile x, Mobile after);
  void remove(int agent);
  bool is_so_of_steps(const Sheet& sheet, FunctionRef<bool(const Step&, bool changed)> test);

  LocalSteps steps_;
  ViewSteps view_steps_{steps_};
  ViewSet set_{view_steps_};
  Neighbours neighbours_;
  std::vector<StateRange> before_, after_;
  std::vector<Mask> possible_;  // for one more agent: at first, and after each that has been placed
};

}  // namespace popcheck::views
