#include "chances.hpp"

namespace popcheck::testing {
namespace {

using Chances = std::map<Snapshot, double>;

Chances with_roles(Evaluator& evaluator, const Rule& rule, const Snapshot& before, const Step& meeting, int x,
                   int y) {
  Snapshot work = before;
  const std::vector<const Value*> view = view_of(work);
  evaluator.begin(
      {view.data(), nullptr, meeting, false, {work[meeting.first].data(), work[meeting.second].data()}});
  Chances chances;
  do {
    for (const int agent : {meeting.first, meeting.second})
      std::ranges::copy(before[agent], work[agent].begin());
    for (int pass = 0; pass < (rule.roles == Roles::BothWays ? 2 : 1); ++pass) {
      evaluator.set(kFirstSlot, pass == 0 ? x : y);
      evaluator.set(kSecondSlot, pass == 0 ? y : x);
      evaluator.run(*rule.body);
    }
    chances[work] += evaluator.chance();
  } while (evaluator.another_way());
  return chances;
}

}  // namespace

Chances chances_after(const Model& model, const Snapshot& before, const Step& meeting) {
  Evaluator evaluator(model);
  Chances chances{{before, 1}};
  for (const Rule& rule : model.rules) {
    if (rule.with_base != model.is_base(meeting.first)) continue;
    for (const auto& [now, so_far] : std::exchange(chances, {})) {
      std::vector<Chances> kept{with_roles(evaluator, rule, now, meeting,
                                           rule.with_base ? meeting.second : meeting.first, meeting.second)};
      if (!rule.with_base && !model.has_ordered_pairs)
        kept.push_back(with_roles(evaluator, rule, now, meeting, meeting.second, meeting.first));
      const auto is_idle = [&now = now](const Chances& one) { return one.size() == 1 && one.contains(now); };
      if (rule.roles != Roles::Ordered && !std::ranges::all_of(kept, is_idle)) std::erase_if(kept, is_idle);
      for (const Chances& one : kept) {
        for (const auto& [after, chance] : one)
          chances[after] += so_far * chance / static_cast<double>(kept.size());
      }
    }
  }
  return chances;
}

RandomCase with_choices(RandomCase random, std::uint64_t seed) {
  std::erase_if(random.lines, [](const std::string& line) {
    return line.starts_with("property") || line.find("action ") != std::string::npos;
  });
  const bool has_base =
      std::ranges::any_of(random.lines, [](const auto& line) { return line.starts_with("base {"); });
  const std::string body = std::array{"choose k: 0..4 { if k == 0 { x.v = min(x.v + 1, top) } }",
                                      "either { } or { either { x.v = top } or { } or { x.v = top } }",
                                      "choose i: 0..top, j: 0..top where i <= j { x.v = max(x.v, j - i) }",
                                      "either { x.v = 0 } or { choose k: 0..2 { x.v = min(k, top) } }; "
                                      "either { x.v = top - x.v } or { } or { }"}[seed / 3 % 4];
  random.lines.push_back(has_base && seed % 5 < 3
                             ? "rule dice(base, x) { " + body + " }"
                             : "rule dice(x, y) " + std::string(seed % 7 == 0 ? "ordered" : "") + " { " +
                                   body + " }");
  random.options = {.fairness = Fairness::Global, .start = random.options.start};
  random.setup.legitimate.clear();
  return random;
}

}  // namespace popcheck::testing
