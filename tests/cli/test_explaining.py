"""Why a trace fails, showing less of it, and coverage."""

import re
import unittest

from program import ProgramTest, entry, gate

COINS = """agent { coins: 0..4 = 1; gifts: 0..2 = 0 }
rule give(x, y) { if x.coins > 0 and x.gifts < 2 { x.coins -= 1; x.gifts += 1; y.coins += 1 } }
def poor(z) = z.coins <= most
const most = 2
"""
WEAK = "m.pop --agents 3 --fairness weak"
STARVING = "mutex --cover 3,10,10 --start any"
COUNTER = """base { met: 0..9 = 0 }
agent { v: bool = false }
rule tally(base, x) { base.met = min(base.met + 1, 9) }
property brief: at most 2 steps where meets(base) while base.met < 9
property endless: at most 20 steps where meeting while true
"""
BRANCHES = """param careful = false
agent { v: 0..3 = 0 }
proc unused(x) { x.v = 1 }
rule climb(x, y) {
  if x.v == y.v and x.v < 3 {
    x.v += 1
  } else if x.v == 3 {
    y.v = y.v
  }
  if careful { x.v = 0 }
  either { } or { choose k: 0..3 where k > x.v + 3 { x.v = k } }
}
action fall(x) when x.v == 3 { x.v = if x.v > 0 then 2 else 1 }
transitions v { 3, 3 -> 3, 3 }
property p: always true
"""


class Blame(ProgramTest):
    def reasons(self, condition):
        self.write("m.pop", f"{COINS}property p{condition}\n")
        blame = entry(self.report(f"check {WEAK}", 1), "p")["trace"]["blame"]
        return [(one["condition"], one["value"], one["for"], one["read"]) for one in blame[-1]["reasons"]]

    def test_the_conjunct_its_agent_and_its_values(self):
        sane = ": always sum(x | x.coins) == n and all(x | x.coins <= 2) and all(x | x.gifts <= 2)"
        self.assertEqual(self.reasons(sane), [("x.coins <= 2", False, {"x": "a1"}, {"a1.coins": "3"})])
        self.assertIn("`x.coins <= 2` is false for x = a1: a1.coins = 3.", self.popcheck(f"check {WEAK}", 1).stdout)

    def test_through_defs_and_negations(self):
        self.assertEqual(self.reasons(": always not some(x | not poor(x))"),
                         [("z.coins <= most", False, {"z": "a1"}, {"a1.coins": "3", "most": "2"})])

    def test_not_in_has_its_own_value(self):
        for condition in ("x.coins not in {3, 4}", "x.coins not in 3..4"):
            self.assertEqual(self.reasons(f": always all(x | {condition})"),
                             [(condition, False, {"x": "a1"}, {"a1.coins": "3"})])

    def test_a_value_argument_keeps_its_origin(self):
        self.assertEqual(self.reasons(": always all(x | low(x.coins))\ndef low(v: int) = v < 3"),
                         [("v < 3", False, {"x": "a1", "v": "3"}, {"a1.coins": "3"})])

    def test_the_condition_of_an_if(self):
        self.assertEqual(self.reasons(": always all(x | if x.coins == 3 then false else true)"),
                         [("x.coins == 3", True, {"x": "a1"}, {"a1.coins": "3"})])

    def test_a_guard_keeps_an_error_away(self):
        self.assertEqual([reason[0] for reason in self.reasons("(x): always x.coins > 0 and 4 / x.coins > 0")],
                         ["x.coins > 0"])

    def test_of_a_step(self):
        (_, _, _, read), = self.reasons("(x): every step next(x.coins) >= x.coins")
        self.assertEqual(read, {"next(a0.coins)": "0", "a0.coins": "1"})

    def test_a_count_that_falls_short_names_the_others(self):
        for condition in ("count(x | x.coins > 0) == n", "n <= rich\ndef rich = count(x | x.coins > 0)"):
            (_, _, _, read), = self.reasons(f": always {condition}")
            self.assertEqual({name: value for name, value in read.items() if ".coins" in name[:8]}, {"a0.coins": "0"})

    def test_a_goal_that_never_comes(self):
        for form in ("true leadsto", "eventually", "always eventually"):
            self.assertEqual(self.reasons(f": {form} n > 1 and sum(x | x.coins) == 0")[0][:2],
                             ("sum(x | x.coins) == 0", False))
            self.assertRegex(self.popcheck(f"check {WEAK}", 1).stdout, r"(At the start|After step \d+), `sum")

    def test_many_are_counted(self):
        self.write("m.pop", f"{COINS}property p: always all(x | x.coins == 0)\n")
        self.assertIn("There are 18 more", self.popcheck("check m.pop --agents 30 --fairness weak", 1).stdout)

    def test_an_error_names_its_agents(self):
        self.write("m.pop", COINS.replace("0..4", "0..1") + "property p: always true\n")
        self.assertIn("in the rule 'give', with x = a0 and y = a1", self.popcheck(f"check {WEAK}", 1).stdout)
        self.assertIn("y = a1", entry(self.report(f"check {WEAK}", 1), "no_errors")["trace"]["error_in"])

    def test_a_wait_that_ends_unserved(self):
        text = " ".join(self.popcheck(f"check {STARVING} --property lockout_freedom", 1).stdout.split())
        self.assertIn("For x = a1: `waiting(x)` is true at the start and ceases to be at step 36", text)
        self.assertRegex(text, r"36 a1 meets a2 sweep: a1.state=neutral ------- `waiting\(x\)` has ceased")


class Bounds(ProgramTest):
    def test_a_violation_just_exceeds_the_limit(self):
        self.write("m.pop", COUNTER)
        for system in ("--cover 3,3,3", "--cover 4,6,6 --start any", "--agents 3 --fairness weak"):
            report = self.report(f"check m.pop {system} --traces t --property endless", 1)
            self.assertTrue(entry(report, "endless")["infinite"])
            self.assertIn("there are 21 steps", " ".join(self.popcheck("replay t/endless.json").stdout.split()))
        report = self.report("check m.pop --cover 3,3,3 --traces t", 1)
        self.assertEqual(entry(report, "brief")["bound"], {"lower": 9, "upper": 9})
        self.assertIn("there are 3 steps", self.popcheck("replay t/brief.json").stdout)

    def test_the_gate_pins_the_maximum(self):
        self.write("m.pop", COUNTER)
        for expected, code in (('{ verdict = "violated", exactly = 9 }', 0),
                               ('{ verdict = "violated", exactly = 8 }', 1), ("9", 1),
                               ('{ verdict = "broken", exactly = 9 }', 2), ("{ exactly = 9, at_most = 9 }", 2)):
            self.write("popcheck.toml", gate('cover = "3,3,3"', f"expect = {{ brief = {expected} }}", model="m.pop"))
            self.popcheck("gate", code)

    def test_a_range_says_what_would_tighten_it(self):
        command = "check mutex --agents 4 --cover 8 --property bounded_exit"
        note, = self.report(command + " --engine envelope")["notes"]
        self.assertRegex(note, r"'--engine exact --property bounded_exit' .* roughly [\d.]+ MiB .* second")
        self.assertEqual(self.report(command + " --engine exact")["notes"], [])


class Lens(ProgramTest):
    def test_hidden_steps_fold(self):
        options = "--hide clock --hide '*ctr' --show tokens --show 'critical(x)'"
        text = self.popcheck(f"check {STARVING} --property safety --traces t {options}", 1).stdout
        self.assertNotIn("clock", text)
        self.assertIn("tokens=2", text)
        self.assertIn("critical(a1)=true", text)
        shown = re.findall(r"^ +(\d+)(?:-(\d+))?  ", text, re.M)
        self.assertLess(len(shown), 35)
        self.assertEqual([step for first, last in shown for step in range(int(first), int(last or first) + 1)],
                         list(range(1, 153)))
        self.assertIn("clock", self.read_json("t/safety.json")["initial"][0])
        self.assertIn("17 steps change only hidden variables", self.popcheck(f"replay t/safety.json {options}").stdout)

    def test_in_a_simulation_and_a_gate(self):
        self.write("m.pop", COINS.replace("most = 2", "most = 1") + "property p: always all(x | poor(x))\n")
        text = self.popcheck(f"simulate {WEAK} --hide gifts --show 'max(x | x.coins)' --show x.id", 1).stdout
        self.assertIn("max(x | x.coins)=2", text)
        self.assertIn("a2: coins=1 x.id=2", text)
        self.assertNotIn("gifts", text)
        self.write("popcheck.toml", gate("agents = 3", 'fairness = "weak"', 'hide = "gifts"', model="m.pop"))
        self.assertNotIn("gifts", self.popcheck("gate", 1).stdout)

    def test_mistakes(self):
        self.refused("check mutex --cover 3,3,3 --hide clok", "matches no variable", "'clock'")
        self.refused("check mutex --cover 3,3,3 --show token", "--show:1:1")
        self.refused("check oppnet --agents 2 --fairness weak --show x.queue", "array")
        self.refused("sweep mutex --cover 3,3,3 --hide clock", "--html")


class Coverage(ProgramTest):
    def lines(self, options):
        self.write("m.pop", BRANCHES)
        coverage = self.report(f"check m.pop {options} --coverage")["coverage"]
        self.assertTrue(coverage["settled"])
        return [branch["line"] for branch in coverage["untaken"]]

    def test_it_follows_the_population_and_the_start(self):
        self.assertEqual(self.lines("--agents 3 --fairness weak"), [3, 7, 10, 11, 13, 13, 13, 14])
        self.assertEqual(self.lines("--agents 4 --fairness weak"), [3, 10, 11, 13, 14])
        self.assertEqual(self.lines("--agents 3 --cover 3 --start any -D careful=true"), [3, 11, 13, 14])
        self.assertIn("m.pop:3:6: the proc 'unused'", self.popcheck(f"check {WEAK} --coverage").stdout)

    def test_it_follows_the_cover_times(self):
        self.write("m.pop", "base { last: -1..1 = -1 }\nagent { v: bool = false }\nproperty p: always true\n"
                   "rule r(base, x) { if base.last == x.id { x.v = true }; base.last = x.id }\n")
        for cover, untaken in (("3,3,3", 1), ("4,4,4", 0)):
            coverage = self.report(f"check m.pop --coverage --cover {cover}")["coverage"]
            self.assertEqual(len(coverage["untaken"]), untaken)

    def test_in_a_sweep_and_a_gate(self):
        self.write("m.pop", BRANCHES)
        text = self.popcheck("sweep m.pop --agents 3..4 --fairness weak -D careful=false,true --coverage").stdout
        self.assertEqual(re.findall(r"^  m.pop:(\d+)", text, re.M), ["3", "11", "13", "14"])
        for count, code in ((5, 0), (0, 1)):
            self.write("popcheck.toml",
                       gate("agents = 4", 'fairness = "weak"', f"untaken_branches = {count}", model="m.pop"))
            self.popcheck("gate", code)

    def test_it_is_not_claimed_beside_an_error(self):
        self.write("m.pop", COINS.replace("0..4", "0..1") + "property p: always true\n")
        self.assertFalse(self.report(f"check {WEAK} --coverage", 1)["coverage"]["settled"])


if __name__ == "__main__":
    unittest.main()
