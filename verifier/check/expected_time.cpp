#include "check/expected_time.hpp"

#include <cmath>

#include "engines/chain/meeting_chain.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

// Agents that stand together with one state share a phrase.
std::string in_words(const Model& model, const Snapshot& snapshot) {
  std::vector<std::string> phrases;
  for (int first = 0, end = 0; first < model.agents(); first = end) {
    const auto variables = [&](int agent) { return std::span(snapshot[agent]).subspan(kFirstVariableSlot); };
    for (end = first + 1; end < model.agents() && !model.is_base(first); ++end) {
      if (!std::ranges::equal(variables(end), variables(first))) break;
    }
    const std::vector<Slot>& slots = model.role_of(first).slots;
    std::string phrase =
        model.agent_name(first) + (end > first + 1 ? " to " + model.agent_name(end - 1) : "") + ":";
    for (std::size_t i = kFirstVariableSlot; i < slots.size(); ++i)
      phrase += fmt::format(" {}={}", slots[i].name, model.show(snapshot[first][i], *slots[i].type));
    phrases.push_back(std::move(phrase));
  }
  return "[" + join(phrases, "; ") + "]";
}

ExpectedTime measure(Case& one) {
  Protocol& protocol = one.protocol;
  const Property& target = *protocol.model().target;
  const MeetingChain chain(
      protocol,
      one.from_any() ? Universe(protocol).all() : (one.starts ? *one.starts : clean_starts(protocol)),
      {&target, target.question.condition, {}});
  const std::vector<double> times = hitting_times(chain.chain());
  const auto [least, most] = std::ranges::minmax(std::span(times).first(chain.starts()));
  // Of the starts that tie but for rounding, the first.
  const auto start_with = [&](double wanted) {
    const auto start = std::ranges::find_if(
        times, [&](double time) { return time >= wanted * (1 - 1e-11) && time <= wanted * (1 + 1e-11); });
    return in_words(protocol.model(), protocol.snapshot(chain.configuration(start - times.begin())));
  };
  // No further digit is known to be right. Rounding to these again, when it is printed, changes nothing.
  const auto figure = [](double time) {
    return std::isinf(time) ? std::nullopt : std::optional(std::stod(format_time(time)));
  };
  ExpectedTime found{.settled = true,
                     .least = figure(least),
                     .meetings = figure(most),
                     .least_start = start_with(least),
                     .greatest_start = start_with(most)};
  if (!found.meetings)
    found.reason = "the meetings can lead from there to a configuration from which it is never true";
  return found;
}

}  // namespace

void require_chain(const Model& model, const CheckOptions& options) {
  if (options.fairness != Fairness::Global)
    throw InputError("--expected-time is about the random scheduler, so it needs '--fairness global'");
  if (model.actions.empty()) return;
  throw ModelError(model.actions[0].at,
                   "--expected-time takes no model with actions: nothing says how likely an action is, or "
                   "how long it takes");
}

ExpectedTime measure_expected_time(Case& one) {
  if (one.ledger.no_errors().verdict() == Verdict::Violated) return {.reason = "no_errors does not hold"};
  ExpectedTime time;
  if (const auto obstacle = limits::attempt([&] { time = measure(one); })) time.reason = obstacle->what();
  return time;
}

}  // namespace popcheck
