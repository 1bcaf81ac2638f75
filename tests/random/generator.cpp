// Small random models. The choices lean toward what engines get wrong: symmetry with cycles, fair actions,
// tight and unequal cover times, and properties that are true about as often as not.
#include "generator.hpp"

#include <fmt/format.h>

#include "check/words.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace popcheck::testing {
namespace {

using Names = std::vector<std::string>;

// Text is put together piece by piece, since the order in which arguments are evaluated is not fixed.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  RandomCase make() {
    choose_system();
    declare_variables();
    for (int rule = 1 + below(3); rule > 0; --rule) add_rule(rule);
    for (int action = below(3); action > 0; --action) add_action(action);
    for (int property = 0; property < 5; ++property) add_property(property);
    add("property settles: eventually always " + condition({}));
    if (made_.options.start == Start::Any && one_in(3)) {
      made_.options.stabilization_time = true;
      if (one_in(2)) made_.options.properties = {"settles", "p0"};
    }
    return made_;
  }

 private:
  int below(int limit) { return static_cast<int>(random_.below(limit)); }
  bool one_in(int chances) { return below(chances) == 0; }
  std::string one_of(const Names& options) { return options[random_.below(options.size())]; }
  void add(const std::string& line) { made_.lines.push_back(line); }

  // Fills in a pattern, left to right: #c is a condition, #v a variable, #k a value, #a an agent, #s a
  // statement.
  std::string fill(const std::string& pattern, const Names& agents) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      const char code = pattern[i] == '#' ? pattern[++i] : '\0';
      if (code == 'c') text += atom(agents);
      if (code == 'v') text += one_of(agents) + ".v";
      if (code == 'k') text += std::to_string(below(values_));
      if (code == 'a') text += one_of(agents);
      if (code == 's') text += assignment(agents);
      if (code == '\0') text += pattern[i];
    }
    return text;
  }

  void choose_system() {
    static const std::vector<std::vector<int>> kCovers = {
        {1, 1},    {2, 5},       {3, 3, 3},    {3, 3, 3},       {4, 4, 4},   {4, 4, 4},
        {5, 5, 5}, {3, 5, 5},    {3, 4, 6},    {6, 3, 6},       {7, 3, 3},   {3, 7, 7},
        {4, 4, 9}, {6, 6, 6, 6}, {5, 8, 8, 8}, {4, 12, 12, 12}, {8, 5, 8, 8}};
    made_.options.fairness = static_cast<Fairness>(std::max(below(5) - 2, 0));
    made_.options.start = one_in(3) ? Start::Any : Start::Clean;
    made_.options.attain_bounds = true;
    made_.setup.cover = kCovers[random_.below(kCovers.size())];
    made_.setup.agents = static_cast<int>(made_.setup.cover.size());
    if (made_.options.fairness != Fairness::Cover && !one_in(4)) {
      made_.setup.cover.clear();
      made_.setup.agents = 2 + below(5);
    }
    has_base_ = one_in(2);
    values_ = 2 + below(made_.setup.agents >= 4 ? 2 : 3);
    has_flag_ = made_.setup.agents < 4 && one_in(4);
    has_stamp_ = made_.setup.agents < 4 && one_in(12);
    has_oracle_ = one_in(8);
  }

  void declare_variables() {
    add(fmt::format("const top = {}", values_ - 1));
    for (const std::string role : {"agent", "base"}) {
      if (role == "base" && !has_base_) continue;
      add(role + " { v: 0..top = " + one_of({"0", "0", "any", "any of {0, top}"}) + " }");
      if (has_flag_) add(role + " { fixed f: bool = " + one_of({"any", "false"}) + " }");
      if (has_stamp_) add(role + " { t: stamp = never }");
    }
    if (one_in(6)) add("init some(z | z.v == 0)");
    if (has_flag_ && one_in(2)) add("init count(z | z.f) <= 1");
  }

  std::string atom(Names agents) {
    if (is_property_ && has_base_ && one_in(3)) agents.emplace_back("base");
    if (agents.empty() || ((is_property_ || has_oracle_) && one_in(5))) {
      return fill(one_of({"some(z | z.v == #k)", "all(z | z.v != #k)", "count(z | z.v == #k) <= 1",
                          "sum(z | z.v) % 2 == 0", "all(z, w | z == w or z.v != w.v or z.v == #k)"}),
                  {});
    }
    Names options = {"#v == #k", "#v == #k", "#v != #k", "#v < top", "#v == #v", "#v < #v"};
    if (has_flag_) options.emplace_back("#a.f");
    if (has_stamp_) options.emplace_back("#a.t < #a.t");
    if (!made_.setup.cover.empty() && one_in(3)) options.emplace_back("#a.cv <= #a.cv");
    if (agents.front() == "x" && one_in(12)) options.emplace_back("x.id == 0");
    return fill(one_of(options), agents);
  }

  std::string condition(const Names& agents) {
    return fill(one_of({"#c", "#c", "(#c and #c)", "(#c or #c)", "not (#c)"}), agents);
  }

  std::string assignment(const Names& agents) {
    Names options = {"#v = #k",
                     "#v = #k",
                     "#v = #v",
                     "#v = (#v + 1) % (top + 1)",
                     "#v = min(#v + 1, top)",
                     "#v = max(#v - 1, 0)"};
    if (one_in(25)) options = {"#v += 1", "assert #c"};
    if (has_stamp_) options.insert(options.end(), {"#a.t = now()", "#a.t = #a.t"});
    return fill(one_of(options), agents);
  }

  std::string body(const Names& agents) {
    return fill(one_of({"if #c { #s }", "if #c and #c { #s; #s }", "if #c { #s } else if #c { #s }",
                        "if #c { #s; #s }", "#s", "if #c { either { #s } or { #s } }",
                        "if #c { choose k: 0..top where k != #v { #v = k } }"}),
                agents);
  }

  void add_rule(int number) {
    if (has_base_ && !one_in(3))
      return add(fmt::format("rule r{}(base, x) {{ {} }}", number, body({"x", "base"})));
    if (one_in(6))
      return add(fill("transitions v { #k, #k -> #k, #k; i, i -> i, #k for i: 0..top where i != #k }", {}));
    if (one_in(8))
      return add(fmt::format("rule r{}(x, y) {{ let old = x.v; x.v = y.v; y.v = old }}", number));
    const std::string roles = one_of({"", "", "", "both ways", "ordered"});
    add(fmt::format("rule r{}(x, y) {} {{ {} }}", number, roles, body({"x", "y"})));
  }

  void add_action(int number) {
    const std::string self = has_base_ && one_in(4) ? "base" : "x";
    const std::string head = fmt::format("{}action a{}({}", one_in(3) ? "" : "fair ", number, self);
    const std::string rest = one_of({") when #v == #k { #v = #k }", ") when #c { #s }", ") when #c { #s }",
                                     ") { #s }", ", k: 0..top) when #v > k { #v = k }"});
    add(head + fill(has_oracle_ && one_in(2) ? ", y) when y.v == #k { #v = y.v }" : rest, {self}));
    actions_.push_back(fmt::format("a{}", number));
  }

  std::string step_condition(const Names& agents) {
    Names options = {"meeting", "changed", "(meeting and changed)",
                     "some(z | z.v != next(z.v) and z.v == #k)", "(not changed)"};
    if (!agents.empty())
      options.insert(options.end(),
                     {"meets(#a)", "meets(#a)", "meets(#a, #a)", "next(#v) != #v", "next(#v) >= #v"});
    if (has_base_) options.emplace_back("meets(base)");
    for (const std::string& action : actions_)
      options.push_back(fmt::format("took({}{})", action, agents.empty() ? "" : ", #a"));
    return fill(one_of(options), agents);
  }

  void add_property(int number) {
    is_property_ = true;
    const int arity = std::min(below(3), below(4));
    const Names agents = arity == 0 ? Names() : (arity == 1 ? Names{"x"} : Names{"x", "y"});
    const std::string p = condition(agents);
    const std::string q = condition(agents);
    const std::string s = step_condition(agents);
    const int k = below(4);
    const std::string run = fmt::format("steps where {} while {}", s, p);
    const std::string form = one_of(
        {fmt::format("always {} or {}", p, q), fmt::format("every step {} or {}", s, p), "reachable " + p,
         p + " leadsto " + q, p + " leadsto not " + p, "eventually always " + p, "always eventually " + p,
         fmt::format("at most {} {}", k, run), "bounded " + run, fmt::format("at least {} {}", k, run)});
    add(fmt::format("property p{}({}): {}", number, join(agents, ", "), form));
  }

  Random random_;
  RandomCase made_;
  int values_ = 2;
  bool has_base_ = false, has_flag_ = false, has_stamp_ = false, has_oracle_ = false;
  bool is_property_ = false;
  Names actions_;
};

}  // namespace

std::string RandomCase::text() const {
  std::string header = fmt::format("// check: --agents {} --fairness {} --start {}", setup.agents,
                                   word(options.fairness), word(options.start));
  if (!setup.cover.empty()) header += " --cover " + join(setup.cover, ",");
  if (options.stabilization_time) header += " --stabilization-time";
  for (const std::string& name : options.properties) header += " --property " + name;
  return header + "\n" + join(lines, "\n") + "\n";
}

RandomCase random_case(std::uint64_t seed) { return Generator(seed).make(); }

}  // namespace popcheck::testing
