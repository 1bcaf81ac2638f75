"""Each figure means what its reader takes it to mean."""

import json
import re
import time
import unittest

from program import ProgramTest, entry, gate, verdicts

TWO = "--agents 2 --fairness global"
RANKING = ("agent { rank: 0..n-1 = 0 }\nrule collide(x, y) { if x.rank == y.rank { y.rank = (y.rank + 1) % n } }\n"
           "def legit = all(x, y | x == y or x.rank != y.rank)\n")


def words(text):
    return " ".join(text.split())


class Chances(ProgramTest):
    def assert_time(self, text, expected):
        self.write("m.pop", text + "\ndef done = some(z | z.v == 9)\nproperty p: always true\n")
        exact = self.report(f"check m.pop {TWO} --expected-time done")["expected_time"]
        self.assertAlmostEqual(exact, expected, 6, text)
        mean = self.report(f"simulate m.pop {TWO} --until done --runs 20000", 3)["until"]["mean"]
        self.assertAlmostEqual(mean / expected, 1, delta=0.04, msg=text)

    def test_candidates_are_equally_likely_whatever_they_do(self):
        for body, expected in (("choose f: 1..6 { if f == 6 { x.v = 9 } }", 6),
                               ("choose f: 1..6 { x.junk = f; if f == 6 { x.v = 9 } }", 6),
                               ("choose f: 1..40 where f % 2 == 0 { if f <= 4 { x.v = 9 } }", 10),
                               ("either { } or { } or { x.v = 9 }", 3),
                               ("either { } or { either { } or { } or { x.v = 9 } }", 6),
                               ("either { return } or { }; choose f: 1..4 { if f == 1 { x.v = 9 } }", 8)):
            self.assert_time(f"base {{ }}\nagent {{ v: 0..9 = 0; junk: 0..6 = 0 }}\nrule r(base, x) {{ {body} }}",
                             expected)

    def test_rules_in_sequence_multiply(self):
        self.assert_time("base { }\nagent { v: 0..9 = 0 }\nrule a(base, x) { either { x.v = 1 } or { } or { } }\n"
                         "rule b(base, x) { if x.v == 1 { either { x.v = 9 } or { x.v = 0 } } }", 6)

    def test_rows_and_assignments(self):
        agents = "agent { v: 0..9 = id }\n"
        self.assert_time(agents + "transitions v { 0, 1 -> 0, 1; 0, 1 -> 0, 1; 0, 1 -> 9, 1 }", 3)
        self.assert_time(agents + "rule r(x, y) ordered { if x.v == 0 { either { x.v = 9 } or { } or { } } }", 6)
        # Both assignments are kept, though one has three outcomes and the other one.
        self.assert_time(agents + "rule r(x, y) { if x.v == 0 { choose k: 7..9 { x.v = 9; y.v = k } }\n"
                         "else { x.v = 0; y.v = 1 } }", 2)


class Figures(ProgramTest):
    def test_an_expected_time_has_two_ends(self):
        self.write("m.pop", "base { k: 0..5 = any of {1, 3} }\nagent { }\nproperty p: always true\n"
                   "rule r(base, x) { base.k = min(base.k + 1, 5) }\n")
        report = self.report(f"check m.pop {TWO} --expected-time 'base.k == 5'")
        self.assertEqual((report["expected"]["least"], report["expected"]["greatest"], report["expected_time"]),
                         (2, 4, 4))
        text = words(self.popcheck(f"check m.pop {TWO} --expected-time 'base.k == 5'").stdout)
        self.assertIn("from 2 to 4 meetings", text)
        self.assertNotIn("worst", text)
        expected = self.report(f"check m.pop {TWO} --expected-time 'base.k == 2'")["expected"]
        self.assertEqual((expected["least"], expected["greatest"], expected["infinite"]), (1, None, True))

    def test_it_is_rounded_once(self):
        self.write("m.pop", "agent { state: {A, B, a, b} = any of {A, B} }\nproperty p: always true\n"
                   "transitions state { A, B -> a, b; A, b -> A, a; B, a -> B, b; a, b -> b, b }\n")
        done = self.popcheck("check m.pop --agents 5 --fairness global --expected-time silent")
        self.assertIn("79.8484848 ", done.stdout)

    def test_a_bound_from_any_start_is_no_time_to_converge(self):
        self.write("m.pop", RANKING + "property fast: at most 1 steps where meeting while not legit\n"
                   "property same: at most 1 steps where meeting and not legit while true\n"
                   "property own(x): bounded steps where meets(x) while x.rank == 0 and not legit\n")
        self.write("clean.pop", (self.here / "m.pop").read_text().replace("n-1 = 0", "n-1 = any"))
        clean = self.report("check clean.pop --agents 4 --cover 8", 1)
        for extra in ("", "--legitimate legit"):
            command = f"check m.pop --agents 4 --cover 8 --start any {extra}"
            report = self.report(command)
            self.assertEqual(report["warnings"], [])
            for name in ("fast", "same", "own"):
                self.assertEqual(entry(report, name)["from_any_start"],
                                 {**entry(clean, name)["bound"], "infinite": False})
            self.assertRegex(self.popcheck(command).stdout,
                             r"holds +fast +exactly 0 once stabilized \(exactly 22 from arb")
        self.write("popcheck.toml", gate("agents = 4", "cover = 8", 'start = "any"',
                                         "expect = { fast = 0 }", model="m.pop"))
        self.assertIn("once stabilized", self.report("gate")["checks"][0]["comparisons"][0]["message"])

    def test_warnings_from_any_start_are_true(self):
        self.write("m.pop", RANKING + "property back: not legit leadsto legit\n"
                   "property idle: at most 1 steps where meeting while some(x | x.rank > n)\n")
        back, idle = self.report("check m.pop --agents 3 --cover 4 --start any")["warnings"]
        self.assertIn("'back' stays false once the system has stabilized", back)
        self.assertIn("'idle' is never true", idle)

    def test_a_run_within_a_proof_starts_legitimate(self):
        self.write("m.pop", "base { ok: 0..1 = 0; pad: 1..450000 = 1 }\nagent { }\n"
                   "rule repair(base, x) { base.ok = 1 }\n"
                   "property safe: always base.ok == 1\nproperty whole: always 1 / base.ok == 1\n")
        for name in ("safe", "whole"):
            self.popcheck(f"check m.pop --cover 3,3,3 --start any --legitimate 'base.ok == 1' --property {name}")

    def test_advice_on_cover_times_works(self):
        self.write("m.pop", "pairs ordered\ngraph(x, y) = x.cv < y.cv or x.id + 1 == y.id\nagent { }\n"
                   "property p: always true\n")
        message = self.refused("check m.pop --cover 3,5,4", "not acceptable")
        self.assertNotIn("always do", message)
        self.popcheck("check m.pop --agents 3 --cover " + re.search(r"The cover time (\d+)", message)[1])


class Simulation(ProgramTest):
    def until(self, text, arguments, code=3):
        self.write("m.pop", text + "\nproperty p: always true\n")
        self.last = self.report(f"simulate m.pop {arguments}", code)
        return self.last["until"]

    def test_every_run_tests_the_properties(self):
        self.write("m.pop", "base { ticket: 0..99 = any; bad: bool = false }\nagent { }\n"
                   "rule tick(base, x) { if base.ticket == 7 { base.bad = true } }\n"
                   "property fine: always not base.bad\nproperty calm: every step not changed\n")
        one, two = (self.report(f"simulate m.pop {TWO} --until base.bad --runs 1000 --steps 50 --threads {threads} "
                                "--traces t", 1) for threads in (1, 2))
        self.assertEqual(verdicts(one), {"fine": "violated", "calm": "violated", "no_errors": "inconclusive"})
        self.assertEqual(one["properties"], two["properties"])
        self.popcheck("replay t/fine.json")

    def test_a_leap_passes_over_no_violation(self):
        self.write("m.pop", "agent { odd: bool = any }\ninit count(x | x.odd) == 2\n"
                   "property apart: every step count(x | x.odd and meets(x)) < 2\n")
        self.popcheck("simulate m.pop --agents 3000 --fairness global --until false --runs 1 --traces t", 1)
        self.popcheck("replay t/apart.json")

    def test_an_action_that_is_never_enabled_changes_nothing(self):
        text = ("agent { v: 0..1 = 0; ready: bool = false }\naction wake(x) when not x.ready { x.ready = true }\n"
                "rule mark(x, y) both ways { if x.ready { x.v = 1 } }\n")
        for model in (text, text.replace("action wake(x) when not x.ready", "rule wake(x, y)")):
            arguments = "--agents 8 --fairness global --until 'all(x | x.v == 1)'"
            self.assertEqual(self.until(model, arguments),
                             self.until(model + "action no(x) when x.v == 2 { }", arguments))
        self.assertIn("if it has enabled actions", str(self.last["notes"]))

    def test_runs_differ_under_tight_cover_times(self):
        text = ("agent { last: 0..9 = 9; streak: 0..2 = 0 }\nrule r(x, y) both ways {\n"
                "x.streak = if x.last == y.id then min(x.streak + 1, 2) else 0; x.last = y.id }")
        until = self.until(text, f"--cover 27{',90' * 7} --until 'some(x | x.streak == 2)' --runs 1000 --traces t")
        self.assertEqual(until["unfinished"], 0)
        self.assertTrue(40 < until["mean"] < 90, until)
        self.popcheck("replay t/random-run.json")

    def test_arbitrary_starts_are_uniform(self):
        def share(text, condition):
            until = self.until(text, f"{TWO} --start any --until '{condition}' --steps 0 --runs 20000")
            self.assertTrue(until["uniform_starts"])
            return 1 - until["unfinished"] / 20000

        inputs = "base { }\nagent { fixed f: bool = any; free: 0..9 = any; v: 0..9 = if f then free else 0 }\n"
        self.assertAlmostEqual(share(inputs + "init all(x | x.f or x.free == 0)", "all(x | x.f)"), 1 / 2, delta=0.015)
        # Two stamps have six orders: never and never, one of them never, equal, or one the earlier.
        self.assertAlmostEqual(share("agent { t: stamp = never }", "all(x | x.t == never)"), 1 / 6, delta=0.015)

    def test_unfinished_runs_leave_no_mean(self):
        until = self.report("simulate classic/epidemic --agents 9 --fairness global --until done "
                            "--runs 2000 --steps 20", 3)["until"]
        self.assertEqual((until["mean"], until["interval"], until["quantiles"]["95"], until["never"]),
                         (None, None, None, 0))
        self.assertTrue(17 < until["mean_at_least"] < 20)
        self.assertEqual(until["quantile_intervals"]["95"], [20, None])

    def test_runs_that_can_never_get_there(self):
        lottery = ("base { ticket: 0..1 = any; k: 0..50 = 0 }\nagent { }\n"
                   "rule r(base, x) { base.k = (base.k + 1) % (40 + 11 * base.ticket) }")
        for agents in (2, 2000):
            until = self.until(lottery, f"--agents {agents} --fairness global --until 'base.k == 50' "
                                        "--steps 200000 --runs 20")
            self.assertEqual((until["never"], until["mean"]), (until["unfinished"], None))
            self.assertGreater(until["never"], 0)
            self.assertNotIn("--steps", str(self.last["notes"]))
        # Only the cover times keep a pair from meeting twice in a row.
        twice = "base { last: 0..2 = 2; again: bool = false }\nagent { }\nrule o(x, y) { }\n" \
                "rule r(base, x) { base.again = base.last == x.id; base.last = x.id }"
        self.assertEqual(self.until(twice, "--cover 3,3,3 --until base.again")["never"], 100)

    def test_no_interval_is_claimed_without_ground(self):
        text = ("base { ticket: 0..199 = any; wait: 0..2001 = 0 }\nagent { }\n"
                "rule r(base, x) { base.wait = if base.ticket == 0 then min(base.wait + 1, 2001) else 2001 }")
        for seed in range(1, 9):
            until = self.until(text, f"{TWO} --until 'base.wait == 2001' --seed {seed}")
            self.assertIsNone(until["interval"])
            self.assertLess(until["mean_at_least"], 11)
        few = self.report("simulate classic/epidemic --agents 5 --fairness global --until done --runs 5", 3)["until"]
        self.assertIsNone(few["interval"])

    def test_runs_share_their_scheduler(self):
        """Building it for each would take minutes."""
        command = "simulate classic/epidemic --cover 5,14,14,14 --until done --runs 10000 --threads 1 --timeout 10s"
        report = self.report(command, 3)
        self.assertEqual((report["limits"], report["until"]["runs"], report["until"]["unfinished"]), ([], 10000, 0))

    def test_a_limit_keeps_the_finished_runs(self):
        command = "simulate classic/epidemic --agents 300 --fairness global --until done --runs 10000000"
        timed = self.report(command + " --timeout 3s", 3)["until"]
        process = self.start(command + " --json out.json --traces begun")
        time.sleep(3)
        self.interrupt(process, "begun")
        process.wait()
        for until in (timed, json.loads((self.here / "out.json").read_text())["until"]):
            self.assertTrue(0 < until["runs"] < until["runs_wanted"])
            self.assertAlmostEqual(until["quantiles"]["50"] / 1850, 1, delta=0.2)


if __name__ == "__main__":
    unittest.main()
