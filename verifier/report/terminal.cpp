#include "report/terminal.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "decide/words.hpp"
#include "report/story.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr std::size_t kWidth = 110;

// Agents that start alike share a line.
std::string start_text(const Model& model, const Snapshot& initial) {
  std::vector<std::pair<std::string, std::vector<std::string>>> lines;
  for (int agent = 0; agent < model.agents(); ++agent) {
    const std::string state = state_of(model, agent, initial[agent]);
    if (lines.empty() || lines.back().first != state || model.is_base(agent - 1))
      lines.emplace_back(state, 0);
    lines.back().second.push_back(model.agent_name(agent));
  }
  std::string text;
  for (const auto& [state, names] : lines) {
    const std::string who = names.size() > 3 ? names.front() + " to " + names.back() : join(names, ", ");
    text += fmt::format("{:>9}  {}: {}\n", text.empty() ? "start" : "", who, state);
  }
  return text;
}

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

std::string idle_text(const Evidence& evidence, std::size_t begin, std::size_t end, char mark,
                      const Style& style) {
  std::vector<std::string> pairs;
  for (std::size_t i = begin; i < std::min(end, begin + 8); ++i) {
    const Step& step = evidence.trace().steps[i].step;
    pairs.push_back(evidence.model().agent_name(step.first) + "-" + evidence.model().agent_name(step.second));
  }
  if (end - begin > pairs.size()) pairs.emplace_back("...");
  return style.dim(fmt::format("{:>9}{} {} meetings change nothing ({})",
                               fmt::format("{}-{}", begin + 1, end), mark, end - begin, join(pairs, ", "))) +
         "\n";
}

std::string property_line(const PropertyResult& property, std::size_t name_width, const Style& style) {
  const std::string bound = describe_bound(property);
  std::string detail = property.verdict == Verdict::Inconclusive ? "" : property.how;
  if (property.verdict == Verdict::Violated && !property.evidence) detail = "never reached, " + detail;
  const std::string line = fmt::format(
      "  {} {:<{}}  {}{}", style.verdict(property.verdict, fmt::format("{:<12}", word(property.verdict))),
      property.name, name_width, bound.empty() || detail.empty() ? bound : bound + ", ", style.dim(detail));
  return line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
}

// Properties that are undecided for one reason share its paragraph.
std::string reasons_text(const CheckResult& result) {
  std::map<std::string, std::vector<std::string>> reasons;
  for (const PropertyResult& property : result.properties) {
    if (property.verdict == Verdict::Inconclusive) reasons[property.how].push_back(property.name);
  }
  std::string text;
  for (const auto& [reason, names] : reasons)
    text += wrapped(fmt::format("Inconclusive ({}): {}.", join(names, ", "), reason));
  return text;
}

}  // namespace

std::string Style::paint(std::string_view code, std::string_view text) const {
  return colour_ && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", code, printable(text)) : printable(text);
}

std::string wrapped(std::string_view paragraph, std::string_view indent) {
  std::string text;
  std::string line;
  for (const std::string& word : split(printable(paragraph), ' ')) {
    if (!line.empty() && indent.size() + line.size() + word.size() >= kWidth)
      text += std::string(indent) + std::exchange(line, "") + "\n";
    line += (line.empty() ? "" : " ") + word;
  }
  return text + std::string(indent) + line + "\n";
}

std::string trace_text(const Evidence& evidence, const Style& style, Captions captions) {
  const Trace& trace = evidence.trace();
  const std::vector<std::size_t>& counted_steps = evidence.moral().counted;
  caption_loops(trace, captions);
  std::size_t event_width = 0;
  for (const TraceStep& taken : trace.steps)
    event_width = std::max(event_width, event_of(evidence.model(), taken).size());
  const auto mark = [&](std::size_t i) {
    return trace.claim != Claim::Stabilization && std::ranges::binary_search(counted_steps, i) ? '*' : ' ';
  };
  const auto is_idle = [&](std::size_t i) {
    return trace.steps[i].step.is_meeting() && trace.at(i) == trace.at(i + 1);
  };

  std::string text = start_text(evidence.model(), trace.initial);
  for (std::size_t i = 0;;) {
    for (auto [caption, end] = captions.equal_range(i); caption != end; ++caption)
      text += "  " + style.bold("------- " + caption->second) + "\n";
    if (i == trace.steps.size()) break;
    std::size_t end = i;
    while (end < trace.steps.size() && is_idle(end) && mark(end) == mark(i) &&
           (end == i || !captions.contains(end)))
      ++end;
    // Counted steps are shown one by one, unless they are many.
    if (end > i + (mark(i) == '*' ? 8 : 1)) {
      text += idle_text(evidence, i, end, mark(i), style);
      i = end;
      continue;
    }
    const std::string rules = join(rules_of(evidence, i), ", ");
    const std::string changes = join(changes_of(evidence, i), " ");
    text += fmt::format("{:>9}{} {:<{}}  {}{}\n", i + 1, mark(i), event_of(evidence.model(), trace.steps[i]),
                        event_width, rules.empty() ? "" : style.dim(rules + ": "),
                        trace.steps[i].after.empty() ? style.verdict(Verdict::Violated, "error")
                                                     : (changes.empty() ? style.dim("no change") : changes));
    ++i;
  }
  const std::string moral = moral_of(evidence);
  return text + (evidence.fault() ? printable_lines(moral) + "\n" : wrapped(moral));
}

std::string warnings_text(const std::vector<Diagnostic>& warnings, const Style& style,
                          std::string_view indent) {
  std::string text;
  for (const Diagnostic& warning : warnings)
    text +=
        fmt::format("{}{}{}\n", indent, style.verdict(Verdict::Inconclusive, "Warning: "), warning.brief());
  return text;
}

std::string check_text(const CheckResult& result, const Style& style) {
  std::string text = style.bold(describe_system(result.system)) + "\n\n";
  std::string traces;
  std::size_t name_width = 0;
  for (const PropertyResult& property : result.properties) {
    name_width = std::max(name_width, property.name.size());
    if (property.verdict != Verdict::Violated || !property.evidence) continue;
    traces += style.bold(heading_of(*property.evidence) + ", replayed");
    traces += "\n" + trace_text(*property.evidence, style) + "\n";
  }
  // The verdicts come last, where the eye rests.
  text += traces;
  for (const PropertyResult& property : result.properties) text += property_line(property, name_width, style);
  text += "\n" + reasons_text(result);
  if (const std::string sense = describe_sense(result); !sense.empty()) text += wrapped(sense);
  if (result.stabilization) text += wrapped(describe_stabilization(*result.stabilization));
  if (result.expected) text += wrapped(describe_expected(result));
  for (const std::string& note : result.notes) text += wrapped("Note: " + note + ".");
  text += warnings_text(result.warnings, style);
  const std::string counts = describe_counts(result);
  return text +
         wrapped(fmt::format("{}{}It took {:.2f} s.", counts, counts.empty() ? "" : " ", result.seconds));
}

}  // namespace popcheck
