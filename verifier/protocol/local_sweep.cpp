#include "protocol/local_sweep.hpp"

#include <fmt/format.h>

#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr double kMaxLocalStates = 1U << kLocalIdBits;
constexpr double kMaxLocalSteps = 4e9;

class LocalSweep {
 public:
  LocalSweep(Protocol& protocol, const Configuration& family, const Step& step,
             FunctionRef<bool(const LocalState&)> is_new)
      : protocol_(protocol),
        family_(family),
        step_(step),
        firsts_(protocol, family[step.first]),
        seconds_(1) {
    if (!step.is_meeting()) return;
    const LocalSpace space(protocol, family[step.second]);
    const double steps = static_cast<double>(space.size()) * firsts_.size();
    if (steps > kMaxLocalSteps) {
      throw GaveUp(
          Cause::TooLarge,
          fmt::format("two agents can meet in {} pairs of local states, too many to try; use smaller "
                      "ranges or cover times",
                      format_estimate(steps)));
    }
    seconds_.clear();
    for (std::uint32_t i = 0; i < space.size(); ++i) {
      if (is_new(space.at(i))) seconds_.push_back(space.at(i));
    }
  }

  std::optional<Configuration> run(PerThread<std::vector<Arc>>* arcs) {
    const std::optional<std::size_t> first =
        find_first(seconds_.empty() ? 0 : firsts_.size(), [&](std::size_t i) {
          return first_fault(i, arcs != nullptr ? &arcs->local() : nullptr).has_value();
        });
    if (!first) return std::nullopt;
    Configuration faulty = family_;
    if (step_.is_meeting()) faulty[step_.second] = protocol_.intern(seconds_[*first_fault(*first, nullptr)]);
    faulty[step_.first] = protocol_.intern(firsts_.at(*first));
    return faulty;
  }

 private:
  std::optional<std::size_t> first_fault(std::uint32_t number, std::vector<Arc>* arcs) {
    CompiledSemantics& semantics = protocol_.stepper().compiled();
    const LocalState first = firsts_.at(number);
    std::vector<const Value*> view(family_.size(), first.data());
    std::vector<std::uint32_t> targets;

    for (std::size_t j = 0; j < seconds_.size(); ++j) {
      limits::check();
      if (step_.is_meeting()) view[step_.second] = seconds_[j].data();
      const std::size_t outcomes = semantics.take(view, step_);
      if (semantics.fault()) return j;
      for (std::size_t i = 0; i < outcomes; ++i) {
        const std::uint32_t target = firsts_.number_of(semantics.first(i));
        // A cycle has a meeting in it, so an action that changes nothing need not count as one.
        if (step_.is_meeting() || target != number) targets.push_back(target);
      }
    }
    limits::add_states(seconds_.size());
    std::ranges::sort(targets);
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
    for (std::size_t i = 0; arcs != nullptr && i < targets.size(); ++i)
      arcs->emplace_back(number, targets[i]);
    return std::nullopt;
  }

  Protocol& protocol_;
  const Configuration& family_;
  Step step_;
  LocalSpace firsts_;
  std::vector<LocalState> seconds_;
};

}  // namespace

LocalSpace::LocalSpace(const Protocol& protocol, LocalId shape)
    : shape_(protocol.state(shape).begin(), protocol.state(shape).end()),
      slots_((shape_[kIdSlot] == kBaseId ? protocol.model().base : protocol.model().mobile).slots) {
  double size = 1;
  for (const Slot& slot : slots_) size *= slot.fixed ? 1 : static_cast<double>(slot.type->size());
  if (size > kMaxLocalStates) {
    throw GaveUp(Cause::TooLarge,
                 fmt::format("one agent alone has {} local states, and at most {} can be listed; use smaller "
                             "ranges or cover times",
                             format_estimate(size), format_estimate(kMaxLocalStates)));
  }
  size_ = static_cast<std::uint32_t>(size);
}

LocalState LocalSpace::at(std::uint32_t number) const {
  LocalState state = shape_;
  for (std::size_t i = slots_.size(); i-- > 0;) {
    if (slots_[i].fixed) continue;
    state[i] = slots_[i].type->at(number % slots_[i].type->size());
    number /= slots_[i].type->size();
  }
  return state;
}

std::uint32_t LocalSpace::number_of(std::span<const Value> state) const {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (!slots_[i].fixed) number = number * slots_[i].type->size() + slots_[i].type->index_of(state[i]);
  }
  return static_cast<std::uint32_t>(number);
}

std::optional<Configuration> sweep_locally(Protocol& protocol, const Configuration& family, const Step& step,
                                           FunctionRef<bool(const LocalState&)> is_new,
                                           PerThread<std::vector<Arc>>* arcs) {
  return LocalSweep(protocol, family, step, is_new).run(arcs);
}

}  // namespace popcheck
