"""Self-stabilization: views, the paper's sense, --legitimate and the stabilization time."""

import csv
import io
import json
import unittest

from program import SANITIZED, ProgramTest, entry, gate, verdicts

ANY = "--cover 3,3,3 --start any"
PROOF = f"mutex_proof {ANY} --legitimate legitimate"
TIMED = "--stabilization-time --property safety --property one_token"

# The base station meets each agent between two turns of its timer, but only if the schedule goes on as it began.
STATES_ONLY = """
base { timer: 0..2 = 0 }
agent { met: bool = false }
rule count(base, x) { x.met = true; base.timer = 0 }
rule apart(x, y) { x.met = false; y.met = false }
property apart_once: at most 1 steps where meets(base) while some(x | x.met) and not all(x | x.met)
"""

# The one meeting that counts avoids the violation, which an action reaches without it.
SHORTCUT = """
base { s: 0..2 = 2 }
agent { v: bool = false }
rule rest(base, x) { base.s = 2 }
action slip(base) when base.s == 0 { base.s = 1 }
fair action mend(base) when base.s == 1 { base.s = 2 }
property ok: always base.s != 1
"""

COUNTDOWN = """
base { left: 0..3 = 0 }
agent { v: bool = false }
rule count(base, x) { if base.left > 0 { base.left -= 1 } }
property convergence: always base.left <= 1
property closed: every step base.left == 0 implies next(base.left) == 0
"""


class Sense(ProgramTest):
    def test_algorithm_1_holds_in_the_papers_sense_beyond_the_exact_engine(self):
        report = self.report("check mutex --agents 6 --cover 15 --start any")
        self.assertEqual({found["by_configurations"] for found in report["properties"]}, {True})
        self.assertEqual(report["seeds"], 6)
        self.assertIn("in the paper's sense", self.popcheck(f"check mutex {ANY}").stdout)

    def test_what_holds_only_of_states_says_so(self):
        self.write("m.pop", STATES_ONLY)
        command = f"check m.pop {ANY}"
        self.assertIsNone(entry(self.report(command), "apart_once")["by_configurations"])
        self.assertIn("is not proved", " ".join(self.popcheck(command).stdout.split()))

    def test_the_figure_of_a_bound_is_not_claimed_for_a_fresh_schedule(self):
        self.assertIn("that of the long run", " ".join(self.popcheck(f"check mutex {ANY}").stdout.split()))

    def test_a_property_with_no_arguments_to_take_holds_in_every_sense(self):
        self.write("m.pop", COUNTDOWN + "property p(i: 1..0): true leadsto false\nproperty q(i: 1..0): reachable false")
        report = self.report(f"check m.pop {ANY}")
        self.assertEqual({found["by_configurations"] for found in report["properties"]}, {True})

    def test_a_clean_start_has_no_such_sense(self):
        self.assertNotIn("by_configurations", entry(self.report("check mutex --cover 3,3,3"), "safety"))


class Views(ProgramTest):
    def test_they_prove_safety_and_no_more_than_they_can(self):
        report = self.report("check mutex --agents 8 --cover 28 --engine views", 3)
        self.assertEqual((entry(report, "safety")["engine"], report["views"]), ("views", 159_339))
        self.assertEqual(verdicts(report)["clock_steps"], "holds")
        self.assertEqual(verdicts(report)["one_token"], "inconclusive")

    def test_they_prove_nothing_of_a_protocol_that_is_too_hasty(self):
        report = self.report("check mutex --cover 5,5,5 --design-for 3,3,3 --engine views --property safety", 3)
        self.assertEqual(verdicts(report)["safety"], "inconclusive")

    def test_they_say_where_they_do_not_apply(self):
        for command, reason in (("classic/leader_oracle --agents 3 --fairness weak", "reads other agents"),
                                (f"timeout_token {ANY}", "need a base station"),
                                ("mutex --cover 3,3", "two mobile agents")):
            self.assertIn(reason, self.report(f"check {command} --engine views", 3)["properties"][0]["how"])


class Legitimate(ProgramTest):
    def test_both_halves_of_a_proof_have_traces_that_replay(self):
        for command, name in (("mutex_proof --cover 3,10,10 --start any --legitimate legitimate", "convergence"),
                              (f"mutex {ANY} --legitimate 'base.clock == 2 and base.event_ctr == 1'", "safety")):
            report = self.report(f"check {command} --property safety --traces t", 1)
            self.assertEqual([found for found, verdict in verdicts(report).items() if verdict != "holds"], [name])
            self.assertIsNone(entry(report, "safety")["by_configurations"])
            self.popcheck(f"replay t/{name}.json")
            self.assertIn("refutes the proof", self.popcheck(f"check {command} --property safety", 1).stdout)

    def test_replay_rejects_a_start_that_is_not_legitimate(self):
        self.popcheck(f"check mutex {ANY} --legitimate 'base.clock == 2' --property safety --traces t", 1)
        self.write("forged.json", json.dumps({**self.read_json("t/safety.json"), "legitimate": "base.clock == 0"}))
        self.assertIn("not legitimate", self.popcheck("replay forged.json", 1).stdout)

    def test_a_model_keeps_its_own_convergence(self):
        self.write("m.pop", COUNTDOWN)
        self.assertEqual(list(verdicts(self.report(f"check m.pop {ANY}"))), ["convergence", "closed", "no_errors"])
        report = self.report(f"check m.pop {ANY} --legitimate 'base.left != 3'", 1)
        self.assertEqual(verdicts(report), {"model.convergence": "violated", "closed": "holds",
                                            "convergence": "holds", "no_errors": "holds"})

    def test_mistakes(self):
        self.refused("check mutex --cover 3,3,3 --legitimate true", "--start any")
        self.refused(f"check mutex {ANY} --legitimate base.clok==1", "--legitimate:1:", "clok")
        self.refused(f"check mutex {ANY} --legitimate base.clock>2", "no configuration is legitimate")
        self.refused(f"check mutex {ANY} --legitimate base.clock>2 --property convergence", "no configuration is")
        self.refused(f"check mutex {ANY} --legitimate 2/base.clock==1 --property convergence",
                     "--legitimate:1:", "zero")
        self.refused(f"simulate mutex {ANY} --legitimate true", "no option '--legitimate'")
        self.write("popcheck.toml", gate('cover = "3,3,3"', 'legitimate = "true"'))
        self.refused("gate", "popcheck.toml:5", 'start = "any"')

    def test_the_gate_expects_convergence_unasked(self):
        lines = ('start = "any"', 'legitimate = "legitimate"', 'expect = { safety = "holds" }')
        self.write("popcheck.toml", gate('cover = ["3,3,3", "3,10,10"]', *lines, model="mutex_proof"))
        self.assertEqual([check["status"] for check in self.report("gate", 1)["checks"]], ["passed", "failed"])


class Time(ProgramTest):
    def test_with_legitimate_configurations_it_ends_at_the_first(self):
        self.write("m.pop", COUNTDOWN)
        report = self.report(f"check m.pop {ANY} --legitimate base.left==0 --stabilization-time --traces t")
        self.assertEqual((report["stabilization_time"], report["stabilization"]["properties"]), (5, ["convergence"]))
        self.assertIn("has not yet been true", self.popcheck("replay t/stabilization-time.json").stdout)

    def test_the_trace_reaches_a_violation_that_lies_on_no_longest_run(self):
        for oracle in ("", "action unused(base) when count(x | x.v) > 5 { base.s = 2 }"):
            self.write("m.pop", SHORTCUT + oracle)
            report = self.report("check m.pop --cover 1,1 --start any --stabilization-time")
            self.assertEqual(report["stabilization_time"], 1)
            self.assertEqual(report["stabilization"]["trace"]["figure"], 0, oracle)

    def test_a_sweep_has_its_column(self):
        text = self.popcheck(f"sweep mutex --cover 3,3,3..4 --start any {TIMED} --csv -").stdout
        self.assertEqual([row["stabilization_time"] for row in csv.DictReader(io.StringIO(text))], ["26", "31"])
        text = self.popcheck(f"sweep {PROOF} --csv -").stdout
        self.assertEqual(next(csv.DictReader(io.StringIO(text)))["convergence"], "holds")

    def test_out_of_reach_there_is_a_lower_bound_with_its_trace(self):
        limit = f"--timeout {40 if SANITIZED else 4}s"
        report = self.report(f"check mutex --agents 8 --cover 28 --start any {TIMED} {limit} --traces t", 3)
        self.assertIsNone(report["stabilization_time"])
        self.assertGreater(report["stabilization"]["at_least"], 28)
        self.assertEqual(self.report("replay t/stabilization-time.json")["trace"]["figure"],
                         report["stabilization"]["at_least"])


if __name__ == "__main__":
    unittest.main()
