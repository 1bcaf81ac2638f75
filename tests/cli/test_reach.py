"""Verdicts and figures beyond the exact engine: wide cuts, induction, the SAT solver, long runs, and advice."""

import unittest

from program import ROOT, SANITIZED, ProgramTest, entry, gate, verdicts

ANY = "--start any --property safety"
RING = ROOT / "bench/models/ring_rumour.pop"

COUNTER = """
param K = 3000
base { c: 0..K + 1 = 0 }
agent { b: bool = false }
rule t(base, x) { base.c = min(base.c + 1, K + 1) }
def counting = base.c > 0 and base.c <= K
property most: bounded steps where meeting while counting
property least: at least 1 steps where meeting while counting
property too_few: at most 2 * K steps where meeting while counting
"""

# The rumour begins only when agent 0 has had three meetings, so the ages are not 0 by then.
LATE_RUMOUR = """
import "models/parts/graphs/ring.pop"
agent { knows: bool = false; wait: 0..3 = if id == 0 then 3 else 0 }
rule share(x, y) both ways {
  if x.wait > 0 { x.wait -= 1; x.knows = x.wait == 0 } else if x.knows { y.knows = true }
}
def spreading = some(x | x.knows) and not all(x | x.knows)
property most: bounded steps where meeting while spreading
property least: at least 1 steps where meeting while spreading
"""

MAXIMUM = """
import "models/parts/graphs/line.pop"
agent { v: 0..1 = 0 }
rule share(x, y) { y.v = max(x.v, y.v) }
property agreed: eventually always all(x, y | x.v == y.v)
"""


def words(done):
    return " ".join(done.stdout.split())


class Variants(ProgramTest):
    def variant(self, *lines):
        return self.write("v.pop", "\n".join(['import "models/mutex.pop"', *lines]))

    def test_counters_that_no_one_state_resets(self):
        report = self.report("check variants/mutex_clock_last --agents 5 --cover 10 --start any "
                             "--property safety --property lockout_freedom")
        self.assertEqual({found["by_configurations"] for found in report["properties"]}, {True})
        self.assertLess(report["seeds"], 1000)

    def test_seeds_that_are_too_many_to_list(self):
        self.variant("replace def length(phase: int) = forever")
        report = self.report(f"check v.pop --agents 6 --cover 15 {ANY}")
        self.assertEqual((entry(report, "safety")["engine"], report["seeds"]), ("views", None))
        text = words(self.popcheck("check v.pop --agents 8 --cover 28 --start any --property used --engine views", 3))
        self.assertRegex(text, r"views leave more than [\d,]+ configurations .* differ in .*base\.req_ctr")

    def test_stale_clocks_that_take_a_second_round(self):
        self.assertLess(self.report(f"check mutex --cover 10,10,13,16,20 {ANY}")["seeds"], 100)

    def test_an_open_property_names_a_smaller_size(self):
        self.write("m.pop", "agent { v: 0..(if n > 4 then 1000000000 else 1) = any }\nproperty p: reachable true")
        self.assertIn("it holds with '--agents 4 --cover 12'",
                      words(self.popcheck("check m.pop --agents 5 --cover 30", 3)))
        self.popcheck("check m.pop --agents 4 --cover 12")


class Induction(ProgramTest):
    def test_a_large_population(self):
        report = self.report("check mutex --agents 32 --cover 992 --property safety")
        self.assertEqual({found["engine"] for found in report["properties"]}, {"induction"})

    def test_it_is_about_the_population_that_is_asked_for(self):
        self.write("m.pop", "agent { v: bool = false }\nrule r(x, y) { x.v = n == 300 }\nproperty p(x): always not x.v")
        self.popcheck("check m.pop --agents 299 --fairness weak")
        self.assertEqual(verdicts(self.report("check m.pop --agents 300 --fairness weak", 3))["p"], "inconclusive")

    def test_unequal_cover_times_are_not_taken_for_equal(self):
        self.write("m.pop", "agent { v: bool = false }\nrule r(x, y) { x.v = x.cv > 2 * y.cv }\n"
                            "property p(x): always not x.v")
        self.popcheck("check m.pop --cover 5,10,10 --engine induction")
        self.popcheck("check m.pop --cover 5,11,11 --engine induction", 3)

    def test_frozen_constants_are_not_taken_for_real(self):
        self.popcheck("check mutex --agents 4 --cover 30 --design-for 3,3,3 --property safety --engine induction", 3)

    def test_no_start_is_no_proof(self):
        self.write("m.pop", "agent { v: 0..1 = any }\ninit n < 5\nproperty p: always true")
        self.refused("check m.pop --agents 6 --fairness weak --engine induction", "no initial configuration")


class Times(ProgramTest):
    def bound(self, command, name="time", code=0):
        found = entry(self.report(f"check {command}", code), name)["bound"]
        self.assertEqual(found["lower"], found["upper"])
        return found["lower"]

    def test_a_range_is_closed_and_its_witness_replays(self):
        self.assertEqual(self.bound(f"'{RING}' --agents 8 --cover 16 --traces out"), 59)
        self.assertIn("continuation", self.read_json("out/time.json"))
        self.popcheck("replay out/time.json")
        self.assertEqual(self.bound(f"'{ROOT}/bench/models/gathering.pop' --cover 15,10,20,20,20"), 23)

    def test_a_violation_that_only_the_worst_schedule_has(self):
        for limit, code in ((58, 1), (59, 0)):
            self.write("m.pop", RING.read_text().replace("bounded", f"at most {limit}"))
            self.popcheck("check m.pop --agents 8 --cover 16 --traces out", code)
            self.popcheck("replay out/time.json")

    def test_runs_that_begin_late(self):
        self.write("m.pop", LATE_RUMOUR)
        for name in ("most", "least"):
            by_sat, exact = (self.bound(f"m.pop --agents 5 --cover 6 --engine {engine}", name)
                             for engine in ("sat", "exact"))
            self.assertEqual(by_sat, exact)

    def test_the_stabilization_time_on_a_graph(self):
        self.write("m.pop", MAXIMUM)
        command = "check m.pop --start any --stabilization-time"
        by_sat, exact = (self.report(f"{command} --agents 5 --cover 7 --engine {engine}", None)["stabilization_time"]
                         for engine in ("sat", "exact"))
        self.assertEqual(by_sat, exact)
        # The first edge waits for 16 meetings, and each of the others for 15.
        report = self.report(f"{command} --agents 7 --cover 16")
        self.assertEqual((report["verdict"], report["stabilization_time"]), ("holds", 16 + 5 * 15))

    def test_no_time_is_given_for_what_may_never_stabilize(self):
        self.write("m.pop", "agent { v: bool = false }\nfair action idle(x) { x.v = x.v }\nproperty p(x): always x.v")
        report = self.report("check m.pop --cover 3,3,3 --start any --stabilization-time --engine sat", 3)
        self.assertIsNone(report["stabilization_time"])

    @unittest.skipIf(SANITIZED, "it is slow there")
    def test_long_runs(self):
        """Of any five meetings, two to four are the base station's."""
        self.write("m.pop", COUNTER)
        self.assertEqual(self.bound("m.pop --cover 5,5,5 --property most", "most"), 7500)
        self.assertEqual(self.bound("m.pop --cover 5,5,5 --property least", "least"), 3750)
        self.popcheck("check m.pop --cover 5,5,5 -D K=400 --property too_few --traces out", 1)
        self.popcheck("replay out/too_few.json")

    def test_an_error_that_only_weak_fairness_reaches(self):
        self.write("m.pop", """graph(x, y) = abs(x.id - y.id) == 1
            agent { c: 0..40 = 0 }
            rule r(x, y) { if x.id == 1 { x.c = if y.id == 0 then min(x.c + 1, 40) else 0 } }
            property p: always all(x | 100 / (40 - x.c) >= 0)""")
        self.popcheck("check m.pop --agents 3 --cover 5")
        self.popcheck("check m.pop --agents 3 --cover 5 --engine sat", 3)

    def test_the_gate_takes_the_engines(self):
        self.write("popcheck.toml", gate("agents = 8", "cover = 16", 'engine = "sat"', model=str(RING)))
        self.popcheck("gate popcheck.toml")


if __name__ == "__main__":
    unittest.main()
