"""Stepping by hand."""

import os
import pty
import subprocess
import unittest

from program import ProgramTest

DICE = """agent { face: 0..2 = 0; fixed loaded: bool = any }
init count(x | x.loaded) == 1
action put(x, k: 1..2) when x.face == 0 { x.face = k }
rule roll(x, y) { if x.face == 1 and y.face == 0 { choose k: 2..3 { y.face = k } } }
transitions face { 2, 2 -> 0, 0 }
property low: always all(x | x.face < 2)
property calm: every step not took(put) or some(x | next(x.face) == 1)
"""
WEAK = "m.pop --agents 3 --fairness weak"


class Step(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("m.pop", DICE)

    def step(self, system, *lines, code=0):
        done = self.popcheck(f"step {system}", code, input="".join(line + "\n" for line in lines))
        return done.stderr if code else done.stdout

    def test_an_outcome_is_asked_for_and_the_trace_replays(self):
        text = self.step(WEAK, "do put a0 1", "meet a1 a0", "1", "save t.json", "show a1.face + 1")
        for phrase in ("2 outcomes", "2) error", "'low' is now false", "`x.face < 2` is false for x = a1", "= 3"):
            self.assertIn(phrase, text)
        self.assertIn("Counterexample to low: 2 steps", self.popcheck("replay t.json").stdout)

    def test_an_error_ends_the_trace(self):
        self.assertIn("with x = a0 and y = a1", self.step(WEAK, "do put a0", "1", "meet a0 a1", "2", "save t.json"))
        self.assertIn("Counterexample to no_errors", self.popcheck("replay t.json").stdout)
        self.assertIn("go 'back'", self.step("--from t.json", "steps", code=2))
        self.assertIn("meet a0 a1", self.step("--from t.json", "back", "steps"))

    def test_comments_and_small_hints(self):
        text = self.step(WEAK, "set a0.face = 1", "set a0.face = 0 # again", "why face a0 a1 // none",
                         "show all(x | x.face == 0) and x.loaded", "save .//t.json # keep")
        for phrase in ("As it stands", "No row", "x.loaded)[x=a2] = true"):
            self.assertIn(phrase, text)
        self.popcheck("replay t.json")

    def test_why_follows_each_outcome_of_the_earlier_rules(self):
        self.write("m.pop", "agent { v: 0..3 = 0 }\nrule first(x, y) { if x.id == 0 { choose k: 1..2 { x.v = k } } }\n"
                   "rule second(x, y) { if x.v == 2 { x.v = 3 } }\nproperty p: always true\n")
        self.assertRegex(self.step(WEAK, "why second a0 a1"), r"(?s)way 1 of 2.*So: no change.*way 2 of 2.*So: a0.v=3")

    def test_quotes_and_errors(self):
        self.assertIn("zero", self.step(WEAK, "show 1 / a0.face", 'save "my file.json"'))
        self.popcheck(["replay", "my file.json"])

    def test_a_condition_on_steps(self):
        self.assertIn("'calm' is false of this step", self.step(WEAK, "do put(a0, 2)"))

    def test_the_pair_that_is_due_is_named(self):
        system = "mutex --cover 3,3,3"
        message = self.step(system, "meet base a1", "meet a1 a2", "# again", "meet base a1", code=2)
        self.assertIn("line 4: that meeting would break the cover times: base-a2 is due", message)
        text = self.step(system, "meet base a1", "meet a1 a2", "steps")
        self.assertEqual([line.split()[:3] for line in text.splitlines() if line.startswith("  meet")],
                         [["meet", "base", "a2"]])

    def test_every_meeting_that_is_offered_can_go_on(self):
        lines = []
        for _ in range(12):
            offered = self.step("mutex --cover 4,12,12,12", *lines, "steps").split("> steps")[1].splitlines()
            lines.append(" ".join([line for line in offered if line.startswith("  meet")][-1].split()[:3]))
        self.step("mutex --cover 4,12,12,12", *lines, "save t.json")
        self.popcheck("replay t.json")

    def test_why(self):
        text = self.step("mutex --cover 4,4,4", "do ask a1", "why grant base a1", "why leave a1")
        self.assertIn("The earlier rules come first: base.event_ctr=7 base.req_ctr=1 a1.state=registered", text)
        self.assertIn("`both_in_phase(x, 1)` is false: base.clock = 0, a1.clock = 0.", text)
        self.assertIn("`x.state == registered` is true: a1.state = registered.", text)
        self.assertIn("So it is not enabled.", text)
        text = self.step(WEAK, "do put a0 2", "do put a1 2", "why face a0 a1", "why roll a1 a2", "why low")
        self.assertIn("the row `2, 2 -> 0, 0` matches", text)
        self.assertIn("`x.face == 1` is false: a1.face = 2.", text)

    def test_the_start_can_be_set(self):
        self.assertIn("several starts", self.step(WEAK, "set a2.loaded = false", "set a0.loaded = true", "meet a0 a1"))
        self.assertIn("'init'", self.step(WEAK, "set a0.loaded = true", "meet a0 a1", code=2))
        self.step(WEAK + " --start any", "set a0.face = 2", "meet a0 a1", "save t.json")
        self.assertIn("A run of 1 step", self.popcheck("replay t.json").stdout)

    def test_it_goes_on_from_a_counterexample(self):
        self.popcheck("check mutex --cover 3,10,10 --start any --property safety --traces t", 1)
        text = self.step("--from t/safety.json --html t.html", "save same.json", "back 3", "save t/safety.json")
        self.assertIn("'safety' is now false", text)
        self.assertIn("Counterexample to safety: 152 steps", self.popcheck("replay same.json").stdout)
        self.assertIn("A run of 149 steps", self.popcheck("replay t/safety.json").stdout)
        self.assertEqual(len(self.page("t.html")["scene"]["panels"][0]["steps"]), 149)
        self.refused("step --from same.json --cover 4,4,4", "--cover")

    def test_a_bad_line_ends_a_script(self):
        for line, phrase in (("met a0 a1", "'meet'"), ("meet a0 a3", "a0 to a2"), ("meet a0 a0", "different"),
                             ("meet a0", "write it as"), ("do put a0 3", "1..2"), ("do pt a0", "'put'"),
                             ("back", "start"), ("show face", "show:1:1"), ("why rol a0 a1", "'roll'"),
                             ("do put a0", "before an outcome"), ("save m.pop", "destroy"),
                             ("save no/t.json", "cannot"),
                             ("set a0.face = 7", "0..2"), ("x" * 70000, "too long")):
            message = self.step(WEAK, "", line, code=2)
            self.assertIn("line 2: ", message)
            self.assertIn(phrase, message)
        self.assertEqual((self.here / "m.pop").read_text(), DICE)

    def test_a_script_as_editors_save_it(self):
        clean = self.step(WEAK, "do put a0 1", "meet a1 a2")
        for script in ("\ufeffdo put a0 1\r\nmeet a1 a2\r\n", "do put a0 1\rmeet a1 a2\r", "do put a0 1\nmeet a1 a2"):
            self.assertEqual(self.popcheck(f"step {WEAK}", input=script).stdout, clean)

    def test_on_a_terminal_a_mistake_costs_nothing(self):
        ours, its = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, its)
        os.write(ours, b"do put a0 1\nmeet a0\nmeet a0 a1\n7\n1\nsave t.json\n\x04")
        self.assertIn("write it as", self.popcheck(f"step {WEAK}", stdin=its).stderr)
        self.assertEqual(len(self.read_json("t.json")["steps"]), 2)

    def test_a_name_may_have_the_mark_of_a_comment(self):
        self.step(WEAK, 'save "run #1.json"', "meet a0 a1", "save 'run #2.json' # it's \"two\"", 'save "a # b"',
                  "save plain.json #1", "save bare # the last")
        for line in ("save run #3.json", "save run # 3.json", "save run #3", 'save "run', 'save "run" 3'):
            self.assertIn("quote", self.step(WEAK, line, code=2))
        self.assertEqual({path.name for path in self.here.iterdir()},
                         {"m.pop", "run #1.json", "run #2.json", "a # b", "plain.json", "bare"})
        self.assertEqual([len(self.read_json(f"run #{i}.json")["steps"]) for i in (1, 2)], [0, 1])

    def test_ctrl_c_writes_the_outputs(self):
        for name, (its, ours) in (("pipe", os.pipe()), ("terminal", pty.openpty()[::-1])):
            self.addCleanup(os.close, ours)
            self.addCleanup(os.close, its)
            os.write(ours, f"meet a0 a1\nsave {name}\n".encode())
            process = self.start(f"step {WEAK} --json {name}.json --html {name}.html --tikz {name}.tex", stdin=its,
                                 stderr=subprocess.DEVNULL)
            self.interrupt(process, name)
            self.assertEqual(process.wait(120), 3)
            written = self.read_json(f"{name}.json")
            self.assertIn("'meet a0 a1'", written.pop("provenance")["command"])
            self.assertEqual(written, self.read_json(name))
            self.assertEqual(len(self.page(f"{name}.html")["scene"]["panels"][0]["steps"]), 1)
            self.assertIn("tikzpicture", (self.here / f"{name}.tex").read_text())

    def test_a_limit_ends_a_script_and_on_a_terminal_one_command(self):
        self.write("m.pop", "agent { v: 0..1 = 0 }\nproperty p: always true\n"
                   "action slow(x, k: 1..900000) when count(j: 1..900000 | (j * k + x.v) % 7 == 9) > 0 { x.v = 1 }\n")
        command, lines = f"step {WEAK} --timeout 2s --json t.json", "meet a0 a1\nsteps\nmeet a0 a2\n"
        self.assertIn("line 2: the time limit", self.popcheck(command, 3, input=lines).stderr)
        self.assertEqual(len(self.read_json("t.json")["steps"]), 1)
        ours, its = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, its)
        os.write(ours, lines.encode() + b"\x04")
        self.assertIn("the time limit", self.popcheck(command, stdin=its).stderr)
        self.assertEqual(len(self.read_json("t.json")["steps"]), 2)

    def test_the_steps_of_a_large_population(self):
        for cover in ("50000", ",".join(["1000"] + ["200000"] * 299)):
            text = self.step(f"mutex --agents 300 --cover {cover}", "steps")
            self.assertEqual(text.count("\n  meet "), 300 * 299 // 2)

    def test_steps_shows_what_an_expression_or_renumbering_changes(self):
        self.write("m.pop", "agent { t: stamp = never }\naction mark(x) { x.t = now() }\nproperty p: always true\n")
        script = ("do mark a0", "do mark a1", "steps")
        plain, shown = (self.step(WEAK + option, *script).split("> steps")[1] for option in ("", " --show n"))
        self.assertEqual(plain, shown)
        self.assertRegex(plain, r"do mark a0 +a0.t=\S+ a1.t=\S+\n +do mark a1 +no change")


if __name__ == "__main__":
    unittest.main()
