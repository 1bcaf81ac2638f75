"""The expected time, and its estimate from random runs."""

import csv
import io
import unittest

from program import ProgramTest, gate

EPIDEMIC = "classic/epidemic --fairness global"


class Expected(ProgramTest):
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

    def test_mistakes(self):
        self.refused(f"simulate {EPIDEMIC} --agents 3 --runs 5", "--until")
        self.refused(f"simulate {EPIDEMIC} --agents 3 --until dome", "--until:1:1", "done")


if __name__ == "__main__":
    unittest.main()
