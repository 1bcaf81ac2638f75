#include "report/story.hpp"

#include <fmt/format.h>

#include "decide/words.hpp"
#include "schedule/cover_text.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

// Source text on one line.
std::string quoted(const Location& at) {
  std::vector<std::string> lines;
  for (const std::string& line : split(at.text(), '\n'))
    lines.emplace_back(trim(line.substr(0, line.find("//"))));
  return "`" + join(lines, " ") + "`";
}

std::string moment(std::size_t taken) {
  return taken == 0 ? "at the start" : fmt::format("after step {}", taken);
}

std::string capitalized(std::string text) {
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string step_list(const std::vector<std::size_t>& steps) {
  std::vector<std::string> numbers;
  for (const std::size_t step : steps) numbers.push_back(std::to_string(step + 1));
  if (numbers.size() > 12) numbers = {numbers[0], numbers[1], numbers[2], "...", numbers.back()};
  return fmt::format("step{} {}", steps.size() == 1 ? "" : "s", join(numbers, ", "));
}

std::string bindings_of(const Evidence& evidence) {
  const Property* property = evidence.model().find_property(evidence.trace().property);
  std::vector<std::string> bound;
  for (std::size_t i = 0; property != nullptr && i < evidence.trace().arguments.size(); ++i) {
    const Parameter& parameter = property->parameters[i];
    bound.push_back(parameter.name + " = " +
                    evidence.model().show(evidence.trace().arguments[i], *parameter.binding.type));
  }
  return join(bound, ", ");
}

std::string moral_of_run(const Evidence& evidence, const Property& property) {
  const Trace& trace = evidence.trace();
  const Moral& moral = evidence.moral();
  if (trace.loop) {
    std::vector<std::size_t> looped = moral.counted;
    std::erase_if(looped, [&](std::size_t step) { return step < *trace.loop; });
    return fmt::format(
        "{} stays true throughout the loop, and each turn counts {} where {} ({}), so the count has no "
        "bound. "
        "Bounds ignore fairness: the loop may be left after any number of turns.",
        quoted(property.state_at), counted(looped.size(), "more step"), quoted(property.step_at),
        step_list(looped));
  }
  std::string text = fmt::format(
      "while {}, from {}, {} where {}{}", quoted(property.state_at),
      moral.from == 0 ? "the start" : fmt::format("step {}", moral.from + 1),
      moral.counted.size() == 1 ? "there is 1 step" : fmt::format("there are {} steps", moral.counted.size()),
      quoted(property.step_at), moral.counted.empty() ? "" : " (" + step_list(moral.counted) + ")");
  if (trace.claim != Claim::Violation || !moral.limit) return text + ".";
  return fmt::format("{}, but there must be at {} {}.", text,
                     property.form == Form::AtLeast ? "least" : "most", *moral.limit);
}

std::string moral_of_property(const Evidence& evidence, const Property& property) {
  const Trace& trace = evidence.trace();
  const Moral& moral = evidence.moral();
  const std::size_t culprit = moral.culprit.value_or(0);
  if (trace.claim == Claim::Stabilization && &property == evidence.model().convergence) {
    return fmt::format("{} has not yet been true {}; {} count.", quoted(property.state_at), moment(culprit),
                       counted(moral.counted.size(), "meeting"));
  }
  if (trace.claim == Claim::Stabilization) {
    return fmt::format("'{}' is still false {}; {} count.", property.name, moment(culprit),
                       counted(moral.counted.size(), "meeting"));
  }
  switch (property.form) {
    case Form::Always: return fmt::format("{}, {} is false.", moment(culprit), quoted(property.state_at));
    case Form::EveryStep: return fmt::format("{} is false of step {}.", quoted(property.step_at), culprit);
    case Form::Reachable: return fmt::format("{}, {} is true.", moment(culprit), quoted(property.state_at));
    case Form::Until:
      if (!trace.loop) {
        return fmt::format("{}, {} is false, though {} has been awaited {} and has not come.",
                           moment(culprit), quoted(property.meanwhile_at), quoted(property.goal_at),
                           moral.from == 0 ? "from the start" : fmt::format("since step {}", moral.from));
      }
      if (property.from_start) {
        return fmt::format(
            "{} never comes: it is false {} and from then on, and the loop is fair and never ends.",
            quoted(property.goal_at), moment(moral.from));
      }
      [[fallthrough]];
    case Form::LeadsTo:
      return fmt::format(
          "{} is true {}, but it waits for ever: {} is false from then on, and the loop is fair and never "
          "ends.",
          quoted(property.state_at), moment(moral.from), quoted(property.goal_at));
    case Form::EventuallyAlways:
      return fmt::format("{} is false {}, and again in every turn of the loop, which is fair and never ends.",
                         quoted(property.state_at), moment(culprit));
    case Form::AlwaysEventually:
      return fmt::format("{} is never true in the loop, which is fair and never ends.",
                         quoted(property.state_at));
    case Form::NoErrors:
    case Form::AtMost:
    case Form::Bounded:
    case Form::AtLeast: break;
  }
  return moral_of_run(evidence, property);
}

}  // namespace

std::string heading_of(const Evidence& evidence) {
  const Trace& trace = evidence.trace();
  const std::string bindings = bindings_of(evidence);
  const std::string subject = trace.property + (bindings.empty() ? "" : "(" + bindings + ")");
  const std::string length = counted(trace.steps.size(), "step");
  switch (trace.claim) {
    case Claim::Violation: return fmt::format("Counterexample to {}: {}", subject, length);
    case Claim::Witness: return fmt::format("Witness for {}: {}", subject, length);
    case Claim::Bound:
      return fmt::format("An execution in which {} counts {}: {}", subject, trace.figure, length);
    case Claim::Stabilization: return fmt::format("A slow way to stabilize: {}", length);
    default:
      return trace.figure > std::ssize(trace.steps)
                 ? fmt::format("The first {} of a run of {}", length, with_commas(trace.figure))
                 : "A run of " + length;
  }
}

std::string event_of(const Model& model, const TraceStep& taken) {
  const Step& step = taken.step;
  const char* verb = model.has_ordered_pairs && !model.is_base(step.first) ? " initiates with " : " meets ";
  if (step.is_meeting()) return model.agent_name(step.first) + verb + model.agent_name(step.second);
  const Action& action = model.actions[step.action];
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < taken.arguments.size(); ++i)
    arguments.push_back(model.show(taken.arguments[i], *action.parameters[i].binding.type));
  return fmt::format("{} does {}{}", model.agent_name(step.first), action.name,
                     arguments.empty() ? "" : "(" + join(arguments, ", ") + ")");
}

std::string state_of(const Model& model, int agent, const LocalState& state) {
  const std::vector<Slot>& slots = model.role_of(agent).slots;
  std::vector<std::string> values;
  for (std::size_t i = kFirstVariableSlot; i < slots.size(); ++i)
    values.push_back(slots[i].name + "=" + model.show(state[i], *slots[i].type));
  return join(values, " ");
}

std::vector<std::string> rules_of(const Evidence& evidence, std::size_t step) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < evidence.model().rules.size(); ++i) {
    if (evidence.rules(step)[i]) names.push_back(evidence.model().rules[i].name);
  }
  return names;
}

std::vector<std::string> changes_of(const Evidence& evidence, std::size_t step) {
  const Model& model = evidence.model();
  const Snapshot& before = evidence.trace().at(step);
  const Snapshot& after = evidence.trace().at(step + 1);
  std::vector<std::string> changes;
  for (int agent = 0; agent < std::ssize(after); ++agent) {
    const std::vector<Slot>& slots = model.role_of(agent).slots;
    for (std::size_t i = kFirstVariableSlot; i < slots.size(); ++i) {
      if (before[agent][i] == after[agent][i]) continue;
      changes.push_back(fmt::format("{}.{}={}", model.agent_name(agent), slots[i].name,
                                    model.show(after[agent][i], *slots[i].type)));
    }
  }
  return changes;
}

std::string moral_of(const Evidence& evidence) {
  const Trace& trace = evidence.trace();
  if (const std::optional<Fault>& fault = evidence.fault()) {
    return fmt::format("Step {} has an error.\n{}", trace.steps.size(),
                       ModelError(fault->at, fault->message).what());
  }
  const Property* property = evidence.model().find_property(trace.property);
  if (trace.claim == Claim::Run || property == nullptr) return "It is an execution of the model.";
  const std::string bindings = bindings_of(evidence);
  std::string text = capitalized((bindings.empty() ? "" : "for " + bindings + ": ") +
                                 moral_of_property(evidence, *property));
  if (trace.core_loop && trace.loop != trace.core_loop->first) {
    text += fmt::format(
        " The fair loop of steps {} to {} can go on for as long as one likes before that, so waiting does "
        "not help.",
        trace.core_loop->first + 1, trace.core_loop->second);
  }
  return text;
}

std::string describe_system(const System& system) {
  const Setup& setup = system.setup;
  std::vector<std::string> parts{fmt::format("{} agents", setup.agents)};
  if (!setup.cover.empty()) {
    const bool is_long = setup.agents > 6 && std::ranges::count(setup.cover, setup.cover[0]) == setup.agents;
    parts.push_back(is_long ? fmt::format("cover time {}", setup.cover[0])
                            : "cover times " + show_cover(setup.cover));
  }
  if (system.fairness != Fairness::Cover) parts.push_back(word(system.fairness) + " fairness");
  parts.emplace_back(system.start == Start::Clean ? "clean start" : "any start");
  if (!setup.design_for.empty()) parts.push_back("designed for " + show_cover(setup.design_for));
  for (const auto& [name, value] : setup.parameters) parts.push_back(fmt::format("{}={}", name, value));
  for (const std::string& init : setup.inits) parts.push_back("init " + init);
  if (!setup.legitimate.empty()) parts.push_back("legitimate " + setup.legitimate);
  return system.model + ": " + join(parts, ", ");
}

std::vector<std::string> describe_options(const CheckOptions& options) {
  std::vector<std::string> parts;
  if (options.engine != CheckOptions().engine) parts.push_back("engine " + options.engine);
  if (!options.symmetry) parts.emplace_back("no symmetry");
  return parts;
}

std::string describe_bound(const PropertyResult& result) {
  if (!result.bound) return "";
  const Bound& bound = *result.bound;
  if (bound.infinite) return result.form == Form::AtLeast ? "no complete run" : "unbounded";
  if (const std::optional<Value> figure = bound.exact()) return fmt::format("exactly {}", *figure);
  if (bound.lower && bound.upper) return fmt::format("between {} and {}", *bound.lower, *bound.upper);
  if (bound.upper) return fmt::format("at most {}", *bound.upper);
  return bound.lower ? fmt::format("at least {}", *bound.lower) : "";
}

std::string describe_stabilization(const StabilizationTime& time) {
  std::string text = fmt::format("Stabilization time of {}: ", listed(time.about));
  if (!time.settled && time.at_least) {
    text += fmt::format(
        "at least {}, counting only those at which no fair action is enabled. The worst case is not known, "
        "because {}.",
        counted(*time.at_least, "meeting"), time.obstacle);
  } else if (!time.settled) {
    text += "not known, because " + time.obstacle + ".";
  } else if (!time.counted) {
    text += "unbounded.";
  } else if (time.total) {
    text += counted(*time.total, "meeting") + " in the worst case.";
    if (time.total != time.counted)
      text += fmt::format(" Counting only the meetings at which no fair action is enabled, it is {}.",
                          with_commas(*time.counted));
  } else {
    text += counted(*time.counted, "meeting") +
            " in the worst case, counting only those at which no fair action is enabled. The "
            "total has no bound, since an agent may put such an action off for any finite time.";
  }
  if (time.left_out.empty()) return text;
  return fmt::format(
      "{} This says nothing of {}: only 'always', 'eventually always' and 'every step' have such a time.",
      text, listed(time.left_out));
}

std::string show_figure(double number) { return fmt::format("{:.9g}", number); }

std::string describe_expected(const CheckResult& result) {
  const ExpectedTime& time = *result.expected;
  const std::string head = fmt::format("Expected time until `{}`: ", result.system.setup.target);
  if (!time.settled) return head + "not known, because " + time.reason + ".";
  if (!time.meetings)
    return fmt::format("{}infinite from {}, because {}.", head, time.worst_start, time.reason);
  return fmt::format("{}{} meetings from the worst start, which is {}.", head, show_figure(*time.meetings),
                     time.worst_start);
}

std::string describe_sense(const CheckResult& result) {
  const bool is_given = !result.system.setup.legitimate.empty();
  std::vector<std::string> strong;
  std::vector<std::string> weak;
  for (const PropertyResult& property : result.properties) {
    if (result.system.start == Start::Any && property.verdict == Verdict::Holds &&
        property.form != Form::NoErrors && (!is_given || property.name != kConvergence))
      (property.by_configurations ? strong : weak).push_back(property.name);
  }

  const auto subject = [&](const std::vector<std::string>& names) {
    return strong.empty() || weak.empty() ? "Here 'holds'" : fmt::format("For {}, 'holds'", listed(names));
  };
  std::vector<std::string> sentences;
  if (!strong.empty()) {
    sentences.push_back(
        fmt::format("{} is in the paper's sense: every fair execution reaches a {}configuration from which "
                    "the property holds, "
                    "whatever the schedule was before.",
                    subject(strong), is_given ? "legitimate " : ""));
  }
  if (!weak.empty() && is_given) {
    sentences.push_back(subject(weak) +
                        " is about the legitimate configurations, as if they were a clean start. "
                        "That alone is no proof of self-stabilization.");
  } else if (!weak.empty()) {
    sentences.push_back(
        subject(weak) +
        " means that every fair execution reaches a state from which the property holds as "
        "the schedule goes on. The paper's sense, in which it may start afresh, is not proved.");
  }
  const auto is_bound = [](const PropertyResult& one) { return one.bound && one.by_configurations; };
  if (!is_given && result.system.fairness == Fairness::Cover &&
      std::ranges::any_of(result.properties, is_bound))
    sentences.emplace_back(
        "The figure of a bound is that of the long run, which a fresh schedule may pass at first.");
  const auto refutes_proof = [](const PropertyResult& one) {
    return one.verdict == Verdict::Violated && one.form != Form::NoErrors;
  };
  if (is_given && std::ranges::any_of(result.properties, refutes_proof)) {
    sentences.emplace_back(
        "'violated' refutes the proof with these legitimate configurations. The protocol may self-stabilize "
        "all the same.");
  }
  return join(sentences, " ");
}

std::string describe_counts(const CheckResult& result) {
  std::vector<std::string> sentences;
  const bool is_given = !result.system.setup.legitimate.empty();
  const bool is_core = result.system.start == Start::Any && !is_given;
  if (result.covered)
    sentences.push_back(
        fmt::format("An arbitrary start covers {}.", counted(result.covered->decimal(), "configuration")));
  if (result.seeds)
    sentences.push_back(fmt::format("Views narrow them to {}.", counted(*result.seeds, "seed")));
  if (result.views) sentences.push_back(fmt::format("There are {}.", counted(*result.views, "view")));
  if (result.configurations && result.states && result.stored_states) {
    sentences.push_back(
        fmt::format("{} {} and {} ({} stored).",
                    is_core ? "The core has" : (is_given ? "The legitimate ones reach" : "Reached"),
                    counted(result.configurations->decimal(), "configuration"),
                    counted(result.states->decimal(), "state"), with_commas(*result.stored_states)));
  } else if (result.envelope_nodes) {
    sentences.push_back(fmt::format("The envelope{} has {}.", is_core ? " of the core" : "",
                                    counted(*result.envelope_nodes, "node")));
  }
  return join(sentences, " ");
}

}  // namespace popcheck
