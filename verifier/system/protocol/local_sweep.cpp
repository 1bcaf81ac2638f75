#include "system/protocol/local_sweep.hpp"

#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr double kMaxLocalSteps = 4e9;
constexpr std::uint32_t kStepsPerPart = 16'384;

// Tries the local states from `begin` to `end`, and adds a vertex for each.
std::optional<Faulty> sweep_part(Protocol& protocol, std::span<const Trial> trials, const LocalSpace& space,
                                 std::uint32_t begin, std::uint32_t end, Digraph& part) {
  CompiledSemantics& semantics = protocol.stepper().compiled();
  std::vector<const Value*> view(protocol.agents());
  std::vector<std::uint32_t> targets;
  LocalState first;
  for (std::uint32_t number = begin; number < end; ++number) {
    space.write(number, first);
    targets.clear();
    for (const auto& [family, step, seconds] : trials) {
      for (const LocalState& second : seconds) {
        limits::check();
        view[step.second] = second.data();
        view[step.first] = first.data();
        const std::size_t outcomes = semantics.take(view, step);
        if (semantics.fault()) {
          Faulty faulty{*family, step};
          if (step.is_meeting()) faulty.first[step.second] = protocol.intern(second);
          faulty.first[step.first] = protocol.intern(first);
          return faulty;
        }
        for (std::size_t i = 0; i < outcomes; ++i) {
          const std::uint32_t target = space.number_of(semantics.first(i));
          // A cycle has a meeting in it, so an action that changes nothing need not count as one.
          if (step.is_meeting() || target != number) targets.push_back(target);
        }
      }
    }
    std::ranges::sort(targets);
    std::unique_copy(targets.begin(), targets.end(), std::back_inserter(part.targets));
    part.end_vertex();
  }
  limits::add_states(end - begin);
  return std::nullopt;
}

}  // namespace

LocalSpace::LocalSpace(const Protocol& protocol, LocalId shape, double most)
    : shape_(protocol.state(shape).begin(), protocol.state(shape).end()) {
  const std::vector<Slot>& slots =
      (shape_[kIdSlot] == kBaseId ? protocol.model().base : protocol.model().mobile).slots;
  double size = 1;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (slots[i].fixed) continue;
    size *= static_cast<double>(slots[i].type->size());
    digits_.push_back({i, slots[i].type, static_cast<std::uint32_t>(slots[i].type->size())});
  }
  if (size > most) {
    throw GaveUp(Cause::TooLarge,
                 "one agent alone has {} local states, and at most {} can be listed; use smaller "
                 "ranges or cover times",
                 format_estimate(size), format_estimate(most));
  }
  size_ = static_cast<std::uint32_t>(size);
}

std::vector<std::uint32_t> LocalSpace::radices() const { return mapped(digits_, &Digit::radix); }

LocalState LocalSpace::at(std::uint32_t number) const {
  LocalState state;
  write(number, state);
  return state;
}

void LocalSpace::write(std::uint32_t number, LocalState& state) const {
  state = shape_;
  for (auto digit = digits_.rbegin(); digit != digits_.rend(); ++digit) {
    state[digit->slot] = digit->type->at(number % digit->radix);
    number /= digit->radix;
  }
}

std::uint32_t LocalSpace::number_of(std::span<const Value> state) const {
  std::uint64_t number = 0;
  for (const auto& [slot, type, radix] : digits_) number = number * radix + type->index_of(state[slot]);
  return static_cast<std::uint32_t>(number);
}

double local_meetings(const Model& model) {
  double count = 1;
  for (const Role* role : {&model.mobile, &model.role_of(0)}) {
    for (const Slot& slot : role->slots) count *= slot.fixed ? 1 : static_cast<double>(slot.type->size());
  }
  return count;
}

void require_few_meetings(const LocalSpace& first, const LocalSpace& second) {
  const double steps = static_cast<double>(first.size()) * second.size();
  if (steps <= kMaxLocalSteps) return;
  throw GaveUp(Cause::TooLarge,
               "two agents can meet in {} pairs of local states, too many to try; use smaller "
               "ranges or cover times",
               format_estimate(steps));
}

std::optional<Faulty> sweep_locally(Protocol& protocol, std::span<const Trial> trials, Digraph* graph) {
  const LocalSpace space(protocol, (*trials[0].family)[trials[0].step.first]);
  std::size_t steps = 1;
  for (const Trial& trial : trials) steps += trial.seconds.size();
  const auto length = static_cast<std::uint32_t>(kStepsPerPart / steps + 1);
  std::vector<Digraph> parts((space.size() - 1) / length + 1);
  const auto sweep = [&](std::size_t i) {
    Digraph part;
    const auto begin = static_cast<std::uint32_t>(i * length);
    auto faulty = sweep_part(protocol, trials, space, begin, std::min(space.size(), begin + length), part);
    if (graph != nullptr) parts[i] = part;  // a copy has no spare room
    return faulty;
  };
  if (const auto i = find_first(parts.size(), [&](std::size_t k) { return sweep(k).has_value(); }))
    return sweep(*i);
  if (graph == nullptr) return std::nullopt;

  std::size_t arcs = 0;
  for (const Digraph& part : parts) arcs += part.targets.size();
  if (arcs >= kNoVertex) throw GaveUp(Cause::TooLarge, "the base station has too many moves to list");
  graph->first.reserve(space.size() + 1);
  graph->targets.reserve(arcs);
  for (const Digraph& part : parts) {
    const std::uint32_t offset = graph->first.back();
    for (const std::uint32_t end : std::span(part.first).subspan(1)) graph->first.push_back(offset + end);
    graph->targets.insert(graph->targets.end(), part.targets.begin(), part.targets.end());
  }
  return std::nullopt;
}

}  // namespace popcheck
