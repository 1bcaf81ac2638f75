"""The expected time, and its estimate from random runs."""

import csv
import io
import unittest

from program import ProgramTest, gate

EPIDEMIC = "classic/epidemic --fairness global"


class Expected(ProgramTest):
    def test_a_long_walk(self):
        self.write("m.pop", "base { k: 0..5000 = 0 }\nagent { v: bool = false }\nproperty p: always true\n"
                   "rule r(base, x) { choose d: 0..1 { base.k = min(5000, max(0, base.k + 2 * d - 1)) } }\n")
        report = self.report("check m.pop --agents 2 --fairness global --expected-time 'base.k == 5000'")
        self.assertAlmostEqual(report["expected_time"] / (5000 * 5001), 1, 8)

    def test_an_init_with_max_is_not_tried_in_every_configuration(self):
        self.write("m.pop", "agent { v: 0..9 = any }\ninit max(x | x.v) == 0\nproperty p: always true\n")
        self.assertEqual(self.report("check m.pop --agents 60 --fairness global --timeout 60s")["configurations"], 1)

    def test_a_sweep_gives_the_known_figures(self):
        text = self.popcheck(f"sweep {EPIDEMIC} --agents 2..40 --expected-time done --csv -").stdout
        rows = list(csv.DictReader(io.StringIO(text)))
        self.assertEqual(len(rows), 39)
        for row in rows:
            others = int(row["agents"]) - 1
            self.assertAlmostEqual(float(row["expected_time"]), sum(others / k for k in range(1, others + 1)), 5)

    def test_the_gate_compares_the_figure(self):
        system = ('agents = 3', 'fairness = "global"', 'until = "done"')
        for figure, code in (("3", 0), ("3.001", 1), ('"infinite"', 1)):
            self.write("popcheck.toml", gate(*system, f"expected_time = {figure}", model="classic/epidemic"))
            self.popcheck("gate", code)
        self.write("popcheck.toml", gate(*system, model="classic/epidemic"))
        self.refused("gate", "needs the figure")

    def test_it_needs_the_random_scheduler(self):
        self.refused("check classic/epidemic --cover 3,3,3 --expected-time done", "--fairness global")


class Runs(ProgramTest):
    def test_they_agree_with_the_exact_figure_on_any_threads(self):
        for system, until in ((f"{EPIDEMIC} --agents 9", "done"),
                              ("classic/leader_elimination --fairness global --agents 12", "silent")):
            exact = self.report(f"check {system} --expected-time {until}")["expected_time"]
            one, two = (self.report(f"simulate {system} --until {until} --runs 4000 --threads {threads}", 3)["until"]
                        for threads in (1, 2))
            self.assertEqual(one, two)
            low, high = one["interval"]
            self.assertLess(abs(exact - one["mean"]), high - low)
            self.assertLess(high - low, exact / 10)

    def test_those_that_do_not_get_there_are_counted(self):
        until = self.report(f"simulate {EPIDEMIC} --agents 9 --until done --runs 50 --steps 7", 3)["until"]
        self.assertEqual((until["unfinished"], until["mean"]), (50, None))

    def test_starts_are_uniform_where_init_is_rarely_true(self):
        # Of 24 starts, the 8 in which the one lit agent has a low id are done at once.
        self.write("m.pop", "agent { lit: bool = any }\ninit count(x | x.lit) == 1\nproperty p: always true\n"
                   "def done = some(x | x.lit and x.id < 8)\n")
        until = self.report("simulate m.pop --fairness global --agents 24 --until done --runs 3000 --steps 1",
                            3)["until"]
        self.assertTrue(until["uniform_starts"])
        self.assertAlmostEqual(until["unfinished"] / 3000, 2 / 3, delta=0.04)
        # Orbits count by their sizes: one start has no lit agent, and each of the others has one.
        for agents in (40, 1500):
            self.write("m.pop", "agent { lit: bool = any }\ninit count(x | x.lit) <= 1\nproperty p: always true\n")
            until = self.report(f"simulate m.pop --fairness global --agents {agents} --until 'some(x | x.lit)' "
                                "--runs 2000 --steps 1", 3)["until"]
            self.assertAlmostEqual(until["unfinished"] / 2000, 1 / (agents + 1), delta=0.015)

    def test_starts_that_cannot_be_uniform_are_owned_up_to(self):
        self.write("m.pop", "agent { v: 0..1 = any; w: 0..9 = any }\ninit count(x | x.v == 1) == 0\n"
                   "property p: always true\n")
        report = self.report("simulate m.pop --fairness global --agents 200 --until true --runs 2", 3)
        self.assertFalse(report["until"]["uniform_starts"])
        self.assertIn("not drawn uniformly", str(report["notes"]))

    def test_an_error_in_any_run_is_a_violation(self):
        self.write("m.pop", "base { k: 0..12000 = 0 }\nagent { v: bool = false }\n"
                   "rule r(base, x) { base.k = base.k + 1 }\nproperty p: always true\n")
        for system in ("--agents 3 --fairness global", "--cover 3,3,3"):
            self.popcheck(f"simulate m.pop {system} --until 'base.k < 0' --runs 3 --steps 90000 --traces t", 1)
            self.assertIn("Counterexample to no_errors", self.popcheck("replay t/no_errors.json").stdout)

    def test_a_hundred_thousand_agents(self):
        n = 100000
        for system, exact in ((f"{EPIDEMIC} --until done", sum((n - 1) / k for k in range(1, n))),
                              ("classic/leader_elimination --fairness global --until silent", (n - 1) ** 2)):
            until = self.report(f"simulate {system} --agents {n} --runs 12", 3)["until"]
            self.assertEqual(until["unfinished"], 0)
            self.assertAlmostEqual(until["mean"] / exact, 1, delta=0.6 if "silent" in system else 0.1)

    def test_ordered_pairs_and_a_base_station_in_a_large_population(self):
        self.write("m.pop", "pairs ordered\nbase { met: bool = false }\nagent { v: bool = false }\n"
                   "rule r(base, x) { base.met = true }\nproperty p: reachable base.met\n")
        for agents in (50, 1200):  # one edge in so many has the base station
            until = self.report(f"simulate m.pop --fairness global --agents {agents} --until base.met --runs 2000", 3)
            self.assertAlmostEqual(until["until"]["mean"] / (agents - 1), 1, delta=0.1)

    def test_a_violation_in_a_large_population_replays(self):
        self.write("m.pop", 'import "models/classic/leader_elimination.pop"\n'
                   "property many: always count(x | x.role == F) < 3\n")
        self.popcheck("simulate m.pop --fairness global --agents 5000 --traces t", 1)
        self.popcheck("replay t/many.json")

    def test_what_a_large_population_needs(self):
        self.refused("simulate classic/epidemic --fairness weak --agents 1001", "--fairness global")
        self.refused(f"simulate {EPIDEMIC} --agents 100001", "100000")
        self.refused(f"check {EPIDEMIC} --agents 1001", "1000")
        self.refused("simulate classic/israeli_jalfon --fairness global --agents 1001", "graph", "1,000")
        self.refused("simulate classic/dijkstra_ring --fairness global --agents 1001", "'id'", "1,000")
        self.refused(f"simulate {EPIDEMIC} --agents 2000 --init 'count(x | x.informed) == 2'", "no initial")

    def test_mistakes(self):
        self.refused(f"simulate {EPIDEMIC} --agents 3 --runs 5", "--until")
        self.refused(f"simulate {EPIDEMIC} --agents 3 --until dome", "--until:1:1", "done")


if __name__ == "__main__":
    unittest.main()
