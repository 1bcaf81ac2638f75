// Small random models. The choices lean toward what engines get wrong: symmetry with cycles, fair actions,
// tight and unequal cover times, and properties that are true about as often as not.
#include "generator.hpp"

#include <fmt/format.h>

#include "check/words.hpp"
#include "phrases.hpp"
#include "support/override.hpp"
#include "support/text.hpp"

namespace popcheck::testing {
namespace {

class Generator : Phrases {
 public:
  Generator(std::uint64_t seed, bool risky, bool for_views = false) : Phrases(seed), for_views_(for_views) {
    words.is_risky = risky;
  }

  RandomCase make() {
    for_views_ ? choose_system_for_views() : choose_system();
    declare_variables();
    declare_helpers();
    if (!for_views_) declare_graph();
    if (for_views_ && words.has_cover && !one_in(3)) add_timer();
    for (int rule = 1 + below(3); rule > 0; --rule) add_rule(rule);
    for (int action = below(3); action > 0; --action) add_action(action);
    in_property = true;
    may_fail = words.is_risky;
    add_inits();
    for (int property = 0; property < 5; ++property) add_property(property);
    add("property settles: eventually always " + condition({}));
    if (for_views_) add(fill("property few: always count(z | z.v == #k) <= 1 or base.v == #k", {}));
    if (for_views_ && made_.options.start == Start::Any && one_in(3)) made_.setup.legitimate = condition({});
    if (made_.options.start == Start::Any && one_in(3)) {
      made_.options.stabilization_time = true;
      if (one_in(2)) made_.options.properties = {"settles", "p0"};
    }
    return made_;
  }

 private:
  void add(const std::string& line) { made_.lines.push_back(line); }

  void choose_system() {
    static const std::vector<std::vector<int>> kCovers = {
        {1, 1},    {2, 5},       {3, 3, 3},    {3, 3, 3},       {4, 4, 4},   {4, 4, 4},
        {5, 5, 5}, {3, 5, 5},    {3, 4, 6},    {6, 3, 6},       {7, 3, 3},   {3, 7, 7},
        {4, 4, 9}, {6, 6, 6, 6}, {5, 8, 8, 8}, {4, 12, 12, 12}, {8, 5, 8, 8}};
    made_.options.fairness = static_cast<Fairness>(std::max(below(5) - 2, 0));
    made_.options.start = one_in(3) ? Start::Any : Start::Clean;
    made_.options.attain_bounds = true;
    made_.setup.cover = kCovers[below(static_cast<int>(kCovers.size()))];
    made_.setup.agents = static_cast<int>(made_.setup.cover.size());
    if (made_.options.fairness != Fairness::Cover && !one_in(4)) {
      made_.setup.cover.clear();
      made_.setup.agents = 2 + below(5);
    }
    const int agents = made_.setup.agents;
    words.has_base = one_in(2);
    words.has_cover = !made_.setup.cover.empty();
    if (agents < 5 && !one_in(3)) words.shape = static_cast<Shape>(1 + below(agents < 4 ? 5 : 2));
    const bool is_plain = words.shape == Shape::None;
    words.values = 2 + below(agents >= 4 ? (is_plain ? 2 : 1) : (is_plain ? 3 : 2));
    if (words.is_risky && one_in(4)) words.values = 10;  // too many to unroll
    words.has_flag = agents < 4 && one_in(is_plain ? 3 : 8);
    words.has_stamp = agents < 4 && one_in(is_plain ? 6 : 24);
    words.has_oracle = one_in(8);
    if (one_in(8)) made_.setup.parameters = {{"bias", "1"}};
  }

  void choose_system_for_views() {
    static const std::vector<std::vector<int>> kCovers = {
        {3, 3, 3}, {3, 3, 3}, {4, 4, 4}, {4, 4, 4}, {3, 5, 5}, {3, 4, 6}, {6, 3, 6}, {7, 3, 3}, {3, 7, 7}};
    static const std::vector<std::vector<int>> kLarge = {{6, 6, 6, 6}, {5, 8, 8, 8}, {4, 12, 12, 12}};
    made_.options.fairness = static_cast<Fairness>(std::max(below(6) - 3, 0));
    made_.options.start = one_in(3) ? Start::Clean : Start::Any;
    made_.setup.agents = 3 + below(3);
    words.has_cover = made_.options.fairness == Fairness::Cover;
    if (words.has_cover) {
      const auto& covers = one_in(20) ? kLarge : kCovers;
      made_.setup.cover = covers[below(static_cast<int>(covers.size()))];
      made_.setup.agents = static_cast<int>(made_.setup.cover.size());
    }
    words.has_base = true;
    words.values =
        made_.setup.agents == 3 || (!words.has_cover && made_.setup.agents == 4) ? 2 + below(2) : 2;
    words.has_flag = made_.setup.agents == 3 && one_in(10);
  }

  // Between two turns of the timer, the base station may or may not be sure to have met everyone.
  void add_timer() {
    const int last = 2 + below(std::min(made_.setup.cover[0], 4));
    const std::string value = fill("#k", {});
    add(fmt::format("base {{ timer: 0..{} = 0 }}", last));
    add(
        fmt::format("rule tick(base, x) {{ base.timer = (base.timer + 1) % {}; if base.timer > 0 {{ x.v = {} "
                    "}} else {{ {} }} }}",
                    last + 1, value, body({"x", "base"})));
    add(fmt::format("property timely: always base.timer < {} or all(z | z.v == {})", last, value));
  }

  void declare_variables() {
    static const Names kShapes = {"",
                                  "0..1",
                                  "{red, green, blue}",
                                  "array[0..1] of 0..1",
                                  "record { p: 0..1, q: 0..1 }",
                                  "array[Colour] of record { p: 0..1 }"};
    static const Names kFirst = {"", "v % 2", "red", "0", "{ p = 0, q = v % 2 }", "{ p = 0 }"};
    const auto shape = static_cast<std::size_t>(words.shape);
    add(fmt::format("const top = {}", words.values - 1));
    add("param bias = 0");
    if (words.shape == Shape::ArrayOfRecords) add("type Colour = {green, red}");
    for (const std::string role : {"agent", "base"}) {
      if (role == "base" && !words.has_base) continue;
      add(role + " { v: 0..top = " + one_of({"0", "0", "any", "any of {0, top}"}) + " }");
      if (shape > 0)
        add(fmt::format("{} {{ w: {} = {} }}", role, kShapes[shape], one_in(4) ? "any" : kFirst[shape]));
      if (words.has_flag) add(role + " { fixed f: bool = " + one_of({"any", "false"}) + " }");
      if (words.has_stamp) add(role + " { t: stamp = never }");
    }
  }

  // Each may use those before it.
  void declare_helpers() {
    may_fail = false;
    const bool has_oracle = std::exchange(words.has_oracle, false);
    if (one_in(4)) {
      add(fill("param table: array[0..top] of 0..top = #k", {}));
      words.has_table = true;
    }
    if (one_in(2)) {
      add(fill("def level(u) = #e", {"u"}));
      add(fill("def fits(u, k: int) = #c or level(u) == k", {"u"}));
      if (words.shape >= Shape::Array) add("def parts(u) = u.w");
      words.has_defs = true;
    }
    words.has_oracle = has_oracle;
    may_fail = true;
    if (one_in(2)) {
      add(fill("proc act(u, k: 0..top) { " +
                   one_of({"u.v = k", "if k == #v { return }", "k = top - k; u.v = k"}) + "; #S }",
               {"u"}));
      words.has_proc = true;
    }
  }

  void declare_graph() {
    if ((has_ordered_pairs_ = one_in(6))) add("pairs ordered");
    const int mobiles = made_.setup.agents - (words.has_base ? 1 : 0);
    if (mobiles > 1 && one_in(has_ordered_pairs_ ? 2 : 6))
      add("graph(x, y) = " + one_of({"(x.id + 1) % mobiles == y.id", "x.id + 1 == y.id", "x.id == 0",
                                     "x.id > y.id", "x.id + y.id == 1"}));
    if (mobiles > 1 && words.has_base && one_in(8))
      add("graph(base, x) = " + one_of({"x.id == 0", "x.id > 0", "false"}));
  }

  void add_inits() {
    if (one_in(5))
      add("init " + fill(one_of({"some(z | z.v == 0)", "#c or #c", "all(z | z.v == 0) or #c"}), {}));
    if (words.has_flag && one_in(2)) add("init count(z | z.f) <= 1");
  }

  std::string condition(const Names& agents) {
    if (one_in(25)) return one_of({"silent", "(not silent)"});
    if (!safe_actions_.empty() && !agents.empty() && one_in(8)) {
      const auto& [action, self] = safe_actions_[below(static_cast<int>(safe_actions_.size()))];
      return fmt::format("enabled({}, {})", action, self == "base" ? self : agents.back());
    }
    return fill(one_of({"#c", "#c", "(#c and #c)", "(#c or #c)", "not (#c)"}), agents);
  }

  std::string body(const Names& agents) { return fill("#S", agents); }

  void add_rule(int number) {
    if (words.has_base && !one_in(3))
      return add(fmt::format("rule r{}(base, x) {{ {} }}", number, body({"x", "base"})));
    if (one_in(6))
      return add(fill(
          "transitions v { #k, #k -> #k, #k weight #k; i, i -> i, #k for i: 0..top where i != #k }", {}));
    if (one_in(8))
      return add(fmt::format("rule r{}(x, y) {{ let old = x.v; x.v = y.v; y.v = old }}", number));
    const std::string roles = one_of({"", "", "", "both ways", "ordered"});
    add(fmt::format("rule r{}(x, y) {} {{ {} }}", number, roles, body({"x", "y"})));
  }

  void add_action(int number) {
    const std::string self = words.has_base && one_in(4) ? "base" : "x";
    const std::string head = fmt::format("{}action a{}({}", one_in(3) ? "" : "fair ", number, self);
    const std::string rest =
        one_of({") when #v == #k { #v = #k }", ") when #c { #s }", ") when #c weight #v { #s }",
                ") when #c { #S }", ") { #s }", ", k: 0..top) when #v > k { #v = k }"});
    // A property may ask whether it is enabled, and an error there would be a mistake in the model.
    const bool is_safe = words.is_risky || !one_in(3);
    const Override failing(may_fail, may_fail && (words.is_risky || !is_safe));
    add(head + fill(words.has_oracle && one_in(2) ? ", y) when y.v == #k { #v = y.v }" : rest, {self}));
    actions_.emplace_back(fmt::format("a{}", number), self);
    if (is_safe) safe_actions_.push_back(actions_.back());
  }

  std::string step_condition(const Names& agents) {
    Names options = {"meeting", "changed", "(meeting and changed)",
                     "some(z | z.v != next(z.v) and z.v == #k)", "(not changed)"};
    if (!agents.empty())
      options.insert(options.end(),
                     {"meets(#a)", "meets(#a)", "meets(#a, #a)", "next(#v) != #v", "next(#v) >= #v"});
    if (words.has_base) options.emplace_back("meets(base)");
    if (has_ordered_pairs_ && !agents.empty()) options.insert(options.end(), 2, "initiates(#a)");
    if (one_in(6)) options.emplace_back("next(silent)");
    for (const auto& [action, self] : actions_)
      options.push_back(fmt::format("took({}{})", action, agents.empty() ? "" : ", #a"));
    return fill(one_of(options), agents);
  }

  void add_property(int number) {
    const int arity = std::min(below(3), below(4));
    const Names agents = arity == 0 ? Names() : (arity == 1 ? Names{"x"} : Names{"x", "y"});
    const std::string p = condition(agents);
    const std::string q = condition(agents);
    const std::string s = step_condition(agents);
    const int k = below(4);
    const std::string run = fmt::format("steps where {} while {}", s, p);
    const std::string form = one_of(
        {fmt::format("always {} or {}", p, q), fmt::format("every step {} or {}", s, p), "reachable " + p,
         p + " leadsto " + q, p + " leadsto not " + p, one_of({"eventually (" + p + ")", p + " until " + q}),
         fmt::format("{} leadsto {} until {}", p, condition(agents), q), "eventually always " + p,
         "always eventually " + p, fmt::format("at most {} {}", k, run), "bounded " + run,
         fmt::format("at least {} {}", k, run)});
    add(fmt::format("property p{}({}): {}", number, join(agents, ", "), form));
  }

  bool for_views_;
  RandomCase made_;
  std::vector<std::pair<std::string, std::string>> actions_, safe_actions_;  // each with "x" or "base"
  bool has_ordered_pairs_ = false;
};

}  // namespace

std::string RandomCase::text() const {
  std::string header = fmt::format("// check: --agents {} --fairness {} --start {}", setup.agents,
                                   word(options.fairness), word(options.start));
  if (options.where) header += " (prove: --where '" + *options.where + "')";
  if (!setup.cover.empty()) header += " --cover " + join(setup.cover, ",");
  if (options.stabilization_time) header += " --stabilization-time";
  if (!setup.target.empty()) header += " --expected-time '" + setup.target + "'";
  if (!setup.event.empty()) header += " --probability '" + setup.event + "'";
  if (options.within) header += " --within " + std::to_string(*options.within);
  if (!setup.legitimate.empty()) header += " --legitimate '" + setup.legitimate + "'";
  for (const auto& [name, value] : setup.parameters) header += " -D " + name + "=" + value;
  for (const std::string& name : options.properties) header += " --property " + name;
  return header + "\n" + join(lines, "\n") + "\n";
}

RandomCase random_case(std::uint64_t seed, bool risky) { return Generator(seed, risky).make(); }

RandomCase random_case_for_views(std::uint64_t seed) { return Generator(seed, false, true).make(); }

RandomCase on_a_graph(RandomCase random, std::uint64_t seed) {
  Random draw(seed);
  std::erase_if(random.lines, [](const std::string& line) { return line.starts_with("graph(x"); });
  std::vector<int> edges{1};
  for (int pair = 0; pair < 25; ++pair) {
    if (draw.below(3) == 0) edges.push_back(pair / 5 * 10 + pair % 5);
  }
  const std::string any = fmt::format("10 * x.id + y.id in {{{}}}", join(edges, ", "));
  const std::string ring = "(x.id + 1) % mobiles == y.id";
  const std::array<std::string, 10> graphs = {any,
                                              any,
                                              any,
                                              ring,
                                              ring,
                                              ring + " or (y.id + 1) % mobiles == x.id",
                                              "x.id + 1 == y.id",
                                              "x.id == 0",
                                              "x.id % 2 != y.id % 2",
                                              "x.id < 2 and (y.id < 2 or y.id % 2 == x.id)"};
  random.lines.push_back("graph(x, y) = " + graphs[draw.below(graphs.size())]);
  const auto sometimes = [&](unsigned one_in, const char* line) {
    const bool is_added = draw.below(one_in) == 0;
    if (is_added) random.lines.emplace_back(line);
    return is_added;
  };
  sometimes(4, "property near: always eventually all(x, y | adjacent(x, y) implies x.v == y.v)");
  sometimes(6, "property far(x): always eventually all(y | x.v == y.v or adjacent(x, y))");
  sometimes(8, "fair action copy(x) when all(y | adjacent(x, y) implies y.v != x.v) { x.v = 0 }");
  sometimes(12, "init all(x, y | adjacent(x, y) implies x.v <= y.v)");
  if (sometimes(10, "agent { fixed is_marked: bool = id % 2 == 0 }") ||
      sometimes(10, "agent { is_marked: bool = id == 1 }"))
    random.lines.emplace_back("rule by_mark(x, y) { if x.is_marked { y.v = x.v } }");
  return random;
}

}  // namespace popcheck::testing
