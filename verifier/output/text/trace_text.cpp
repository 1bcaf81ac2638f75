#include "output/text/trace_text.hpp"

#include "output/words/story.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

void caption_loops(const Trace& trace, Captions& captions) {
  if (trace.core_loop && trace.loop != trace.core_loop->first) {
    captions.emplace(trace.core_loop->first, "a fair loop begins");
    captions.emplace_hint(
        captions.lower_bound(trace.core_loop->second), trace.core_loop->second,
        fmt::format("the loop ends: back to step {} as often as one likes", trace.core_loop->first + 1));
  }
  if (trace.loop) {
    captions.emplace(*trace.loop, "the loop begins");
    captions.emplace(trace.steps.size(),
                     fmt::format("the loop ends: back to step {}, for ever", *trace.loop + 1));
  }
}

void caption_waiting(const Evidence& evidence, Captions& captions) {
  const Property* property = evidence.model().find_property(evidence.trace().property);
  if (evidence.trace().claim != Claim::Violation || !property->waits_from_a_condition()) return;
  const std::string condition = "`" + one_line(property->state_at) + "`";
  const Moral& moral = evidence.moral();
  captions.emplace_hint(captions.lower_bound(moral.from), moral.from,
                        condition + " is true, and the wait begins");
  if (moral.ceased)
    captions.emplace_hint(captions.lower_bound(*moral.ceased), *moral.ceased,
                          condition + " has ceased to be true, unserved");
}

// For steps `begin` to `end` - 1, which change nothing that is shown.
std::string fold_text(const Evidence& evidence, std::size_t begin, std::size_t end, std::size_t counted,
                      const Style& style) {
  const Trace& trace = evidence.trace();
  std::vector<std::string> pairs;
  bool is_idle = true;
  for (std::size_t i = begin; i < end; ++i) {
    const Step& step = trace.steps[i].step;
    is_idle = is_idle && step.is_meeting() && trace.at(i) == trace.at(i + 1);
    const bool initiates = evidence.model().has_ordered_pairs && !evidence.model().is_base(step.first);
    if (pairs.size() < 8)
      pairs.push_back(evidence.model().agent_name(step.first) + (initiates ? ">" : "-") +
                      evidence.model().agent_name(step.second));
  }
  if (end - begin > pairs.size()) pairs.emplace_back("...");
  const std::string what =
      is_idle ? fmt::format("{} meetings change nothing ({})", end - begin, join(pairs, ", "))
              : fmt::format("{} steps change only hidden variables", end - begin);
  return style.dim(fmt::format(
             "{:>9}{} {}{}", fmt::format("{}-{}", begin + 1, end), counted > 0 ? '*' : ' ', what,
             counted > 0 && counted < end - begin ? fmt::format("; {} of them count", counted) : "")) +
         "\n";
}

}  // namespace

// Agents that are alike share a line.
std::string configuration_text(const Model& model, Viewer& viewer, const Snapshot& snapshot,
                               std::string_view label) {
  std::vector<std::vector<std::string>> states(model.agents() + 1);  // the last is about all
  const Viewer::Values values = viewer.values(snapshot);
  for (std::size_t i = 0; const Viewer::Item& item : viewer.items()) {
    states[item.agent < 0 ? model.agents() : item.agent].push_back(item.name + "=" +
                                                                   viewer.show(i, values[i]));
    ++i;
  }
  std::string text;
  const auto add_line = [&](const std::string& who, const std::vector<std::string>& state) {
    text += fmt::format("{:>9}  {}{}\n", text.empty() ? label : "", who, join(state, " "));
  };
  for (int begin = 0, end = 0; begin < model.agents(); begin = end) {
    std::vector<std::string> names;
    while (end < model.agents() && states[end] == states[begin] && model.is_base(end) == model.is_base(begin))
      names.push_back(model.agent_name(end++));
    add_line((names.size() > 3 ? names.front() + " to " + names.back() : join(names, ", ")) + ": ",
             states[begin]);
  }
  if (!states.back().empty()) add_line("", states.back());
  return text;
}

std::string effect_text(Viewer& viewer, const Snapshot& before, const Snapshot& after,
                        const std::vector<std::string>& rules, const Style& style) {
  if (after.empty()) return effect_text({style.verdict(Verdict::Violated, "error")}, true, rules, style);
  return effect_text(viewer.changes(viewer.values(before), viewer.values(after)), before != after, rules,
                     style);
}

std::string effect_text(const std::vector<std::string>& changes, bool has_effect,
                        const std::vector<std::string>& rules, const Style& style) {
  const std::string by = rules.empty() ? "" : style.dim(join(rules, ", ") + ": ");
  return by + (changes.empty() ? style.dim(has_effect ? "only hidden variables" : "no change")
                               : join(changes, " "));
}

std::string reasons_text(const std::vector<std::string>& reasons) {
  std::string text;
  for (const std::string& reason : reasons) text += "  " + wrapped(reason, "    ").substr(4);
  return text;
}

std::string why_text(const Why& why, const Snapshot& now, Viewer& viewer, const Style& style) {
  const auto place = [&](const Location& at) {
    return style.dim(fmt::format("{}:{}", at.source->name, at.line()));
  };
  std::string text;
  if (why.before != now || why.ways > 1) {
    text += fmt::format("  The earlier rules come first{}: {}\n",
                        why.ways > 1 ? fmt::format(", in way {} of {}", why.way + 1, why.ways) : "",
                        effect_text(viewer, now, why.before, {}, style));
  }
  for (const auto& [at, conjuncts] : why.tests) {
    const auto first =
        std::ranges::find_if(conjuncts, [](const Reason& reason) { return reason.value != true; });
    text += fmt::format("  {}: the condition {}\n", place(at),
                        first == conjuncts.end() ? "is true" : (first->value ? "is false" : "has an error"));
    for (const Reason& reason : conjuncts)
      text += "    " + wrapped(describe_reason(reason), "      ").substr(6);
  }
  if (why.more_tests > 0) text += fmt::format("  There are {} more tests.\n", with_commas(why.more_tests));
  for (const Location& row : why.rows)
    text += fmt::format("  {}: the row `{}` matches\n", place(row), printable(one_line(row)));
  for (std::size_t i = 0; i < why.after.size(); ++i)
    text += fmt::format("  {} {}\n",
                        i == 0 ? "So:" : "Or:", effect_text(viewer, why.before, why.after[i], {}, style));
  if (why.fault)
    return text + fmt::format("  There is an error in {}.\n{}\n", why.fault->within,
                              printable_lines(ModelError(why.fault->at, why.fault->message).what()));
  return why.after.empty() ? text + "  So it is not enabled.\n" : text;
}

std::string trace_text(const Evidence& evidence, const Style& style, const Lens& lens, Captions captions) {
  const Model& model = evidence.model();
  const Trace& trace = evidence.trace();
  Viewer viewer(model, lens);
  caption_loops(trace, captions);
  caption_waiting(evidence, captions);
  std::size_t event_width = 0;
  for (const TraceStep& taken : trace.steps)
    event_width = std::max(event_width, event_of(model, taken).size());
  const auto mark = [&](std::size_t i) {
    return trace.claim != Claim::Stabilization && std::ranges::binary_search(evidence.moral().counted, i)
               ? '*'
               : ' ';
  };
  const std::vector<bool> is_minor = viewer.minor_steps(trace);

  std::string text = configuration_text(model, viewer, trace.initial, "start");
  for (std::size_t i = 0;;) {
    for (auto [caption, end] = captions.equal_range(i); caption != end; ++caption)
      text += "  " + style.bold("------- " + caption->second) + "\n";
    if (i == trace.steps.size()) break;
    std::size_t end = i;
    std::size_t counted = 0;
    for (; end < trace.steps.size() && is_minor[end] && (end == i || !captions.contains(end)); ++end)
      counted += mark(end) == '*' ? 1 : 0;
    // Counted steps are shown one by one, unless they are many.
    if (counted > 0 && counted <= 8) {
      for (end = i, counted = 0; mark(end) != '*';) ++end;
    }
    if (end > i + 1) {
      text += fold_text(evidence, i, end, counted, style);
      i = end;
      continue;
    }
    text += fmt::format(
        "{:>9}{} {:<{}}  {}\n", i + 1, mark(i), event_of(model, trace.steps[i]), event_width,
        effect_text(viewer, trace.at(i), trace.at(i + 1), rule_names(model, evidence.rules(i)), style));
    ++i;
  }
  const std::string moral = moral_of(evidence);
  return text + (evidence.fault() ? printable_lines(moral) + "\n" : wrapped(moral)) +
         reasons_text(describe_blame(blame(evidence)));
}

}  // namespace popcheck
