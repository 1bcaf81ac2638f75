#include "sized_models.hpp"

#include <fmt/format.h>

#include "phrases.hpp"
#include "support/text.hpp"

namespace popcheck::testing {
namespace {

class SizedModel : Phrases {
 public:
  explicit SizedModel(std::uint64_t seed) : Phrases(seed) {}

  RandomCase make() {
    made_.options.fairness = static_cast<Fairness>(std::max(below(6) - 3, 0));
    made_.options.start = one_in(4) ? Start::Any : Start::Clean;
    words.has_cover = made_.options.fairness == Fairness::Cover;
    words.has_base = !one_in(4);
    words.values = one_in(3) ? 3 : 2;
    made_.options.where =
        one_of({"", "", "n >= 3", words.has_cover ? "n >= 3 and cv_min == cv_max" : "n >= 4"});
    add(fmt::format("const top = {}", words.values - 1));
    add("param bias = 0");
    add("agent { v: 0..top = " + one_of({"0", "0", "0", "any", "any of {0, top}"}) + " }");
    if (words.has_base) add("base { v: 0..top = " + one_of({"0", "0", "any"}) + " }");
    if (one_in(12)) add("pairs ordered");
    if (!words.has_base) {
      add_clock();
    } else {
      words.has_cover && !one_in(3) ? add_timer() : add_census();
    }
    may_fail = one_in(3);
    for (int rule = below(2) + below(2); rule > 0; --rule) add_rule(rule);
    if (one_in(3))
      add(fill(one_of({"", "fair "}) + "action go(x) when " + one_of({"x.v == #k", "#c"}) + " { #s }",
               {"x"}));
    if (one_in(4)) add_trap();
    in_property = true;
    may_fail = false;
    if (one_in(8))
      add("init " + fill(one_of({"some(z | z.v == 0)", "count(z | z.v == top) <= 1",
                                 "all(z | z.v == 0) or #c", "n <= 3"}),
                         {}));
    add_property();
    return made_;
  }

 private:
  void add(const std::string& line) { made_.lines.push_back(line); }
  std::string size() {
    return words.has_cover ? one_of({"cv_max", "cv_max", "cv_max", "cv_min", "cv_max - 1", "cv_max + 1", "n"})
                           : one_of({"n", "mobiles", "2 * n"});
  }

  // Between two turns, the base station may or may not be sure to have met everyone.
  void add_timer() {
    const std::string value = fill("#k", {});
    add("const last = max(1, " + size() + " - bias)");
    add("base { c: 0..last = 0 }");
    add(fill("rule tick(base, x) { if base.c < last { base.c += 1; x.v = " + value +
                 " } else { base.c = 0; #s } }",
             {"x", "base"}));
    claims_ = {"base.c < last or all(z | z.v == " + value + ")", "base.c < last or x.v == " + value,
               "base.c == 0 or some(z | z.v == " + value + ")", "base.c == 0"};
  }

  // The base station counts the agents that it has marked, rightly or not.
  void add_census() {
    add("const last = " + one_of({"mobiles", "mobiles", "n", "mobiles - bias", "max(1, mobiles - 1)"}));
    add("base { c: 0..last = 0 }");
    const std::string rise = one_of({"base.c += 1", "base.c = min(base.c + 1, last)",
                                     "base.c = min(base.c + 1, last)", "base.c = (base.c + 1) % (last + 1)"});
    add("rule mark(base, x) { if x.v == 0 { x.v = top; " + rise + " }" +
        one_of({"", "", " else if x.v == top and base.c > bias { x.v = 0; base.c -= 1 }"}) + " }");
    claims_ = {"base.c == count(z | z.v == top)",
               "base.c <= count(z | z.v != 0)",
               "base.c < mobiles or all(z | z.v == top)",
               "x.v == top",
               "base.c == last",
               "base.c > 0 or x.v != top"};
  }

  // With no base station, each agent has a counter.
  void add_clock() {
    add("const last = " + size());
    add("agent { c: 0..last = 0 }");
    add(fill(one_of({"rule age(x, y) { if x.v == #k { x.c = min(x.c + 1, last) } else { x.c = bias } }",
                     "rule age(x, y) { if x.v == 0 and y.v == 0 { y.v = top; x.c = min(x.c + y.c + 1, last); "
                     "y.c = bias } }",
                     "rule age(x, y) both ways { x.c = max(x.c, y.c); if x.v == 0 { x.v = top; x.c = min(x.c "
                     "+ 1 + bias, last) } }"}),
             {"x", "y"}));
    claims_ = {"x.c == 0 or x.v == #k",
               "count(z | z.v == 0) <= 1",
               "some(z | z.v == 0)",
               "x.c < n",
               "sum(z | z.c) <= count(z | z.v == top)",
               "x.v == top"};
  }

  void add_rule(int number) {
    const std::string guard = one_of(
        {"", "",
         fmt::format("if {}.c {} ", words.has_base ? "base" : "x", one_of({"== 0", "== last", "> 1"}))});
    const bool with_base = words.has_base && (!guard.empty() || one_in(3));
    const std::string body = fill(one_in(3) ? "#S" : "if #c { #s }", {"x", with_base ? "base" : "y"});
    add(fmt::format("rule r{}({}) {} {{ {} }}", number, with_base ? "base, x" : "x, y",
                    with_base ? "" : one_of({"", "", "both ways", "ordered"}),
                    guard.empty() ? body : guard + "{ " + body + " }"));
  }

  // It may do harm or not.
  void add_trap() {
    const bool is_of_time = words.has_cover && one_in(2);
    const int threshold = one_in(8) ? (is_of_time ? 500 : 50) : (is_of_time ? 17 + below(8) : 6 + below(3));
    const std::string counter = words.has_base ? "base.c" : "x.c";
    const std::string test = one_of({is_of_time ? "cv_max >= {}" : "n >= {}",
                                     is_of_time ? "x.cv == {}" : "mobiles == {}", counter + " == {}"});
    add(fmt::format(
        "rule trap({}) {{ if {} {{ {} }} }}", words.has_base ? "base, x" : "x, y",
        fmt::format(fmt::runtime(test), threshold),
        fill(one_of({"x.v = #k", "x.v = #k", "x.v = top - x.v", counter + " = 0", "x.v += 1"}), {"x"})));
    const int agents = is_of_time ? 3 : threshold + (words.has_base ? 1 : 0);
    made_.setup.agents = agents;
    if (words.has_cover) made_.setup.cover.assign(agents, is_of_time ? threshold : pair_count(agents));
  }

  void add_property() {
    const auto condition = [&] {
      return "(" + fill(one_in(4) ? one_of({"#c", "#c or #c"}) : one_of(claims_), {"x"}) + ")";
    };
    const std::string p = condition();
    const std::string q = condition();
    const std::string step = fill(one_of({"meeting", "not changed", "next(x.v) >= x.v", "next(x.v) == x.v",
                                          "not meets(x)", "all(z | next(z.v) <= z.v)"}),
                                  {"x"});
    const std::string form =
        one_of({"always " + p, "always " + p, "always " + p, "always " + p + " or " + q,
                "every step " + step + " or " + p, "eventually always " + p, "always eventually " + p,
                p + " leadsto " + q,
                one_of({"eventually " + p, p + " until " + q, p + " leadsto " + p + " until " + q})});
    add(fmt::format("property p{}: {}", form.find('x') != std::string::npos ? "(x)" : "", form));
  }

  RandomCase made_;
  Names claims_;
};

}  // namespace

RandomCase random_case_for_proofs(std::uint64_t seed) { return SizedModel(seed).make(); }

}  // namespace popcheck::testing
