"""Proofs for every population, their certificates, and what is said where there is none."""

import json
import shutil
import signal
import subprocess
import time
import unittest

from program import POPCHECK, ROOT, SANITIZED, ProgramTest, entry, gate, verdicts

EQUAL = "--where 'n >= 3 and cv_min == cv_max'"
STORED = ROOT / "tests/stored/certificate-1"
LOCK = (STORED / "timed_lock.pop").read_text()
CENSUS = """base { seen: 0..mobiles = 0 }
agent { marked: bool = false }
rule mark(base, x) { if not x.marked { x.marked = true; base.seen += 1 } }
"""


class ProofTest(ProgramTest):
    def prove(self, text, options="", code=0):
        self.write("m.pop", text)
        return self.report(f"prove m.pop {options}", code)

    def assert_checked(self, folder, name):
        """By popcheck's checker, and by another solver."""
        self.assertTrue(self.report(f"replay {folder}/{name}.json")["valid"])
        if shutil.which("cvc5"):
            script = self.here / folder / f"{name}.smt2"
            answers = subprocess.run(["cvc5", "--incremental", script], capture_output=True, text=True, check=True,
                                     timeout=300)
            self.assertEqual(answers.stdout.split(), ["unsat"] * script.read_text().count("(check-sat)"))
            self.assertTrue(answers.stdout)


class ThePaper(ProofTest):
    def test_algorithm_1_from_a_clean_start(self):
        names = ["safety", "one_token", "lockout_freedom", "no_eviction"]
        report = self.report(f"prove mutex {EQUAL} --certificate c " + " ".join(f"--property {name}" for name in names))
        self.assertEqual(verdicts(report), dict.fromkeys([*names, "no_errors"], "holds"))
        for name in verdicts(report):
            self.assert_checked("c", name)
        self.assertTrue(any("age(base, " in lemma for lemma in entry(report, "safety")["lemmas"]))

    def test_it_self_stabilizes(self):
        report = self.report(f"prove mutex {EQUAL} --start any --property safety --certificate c")
        self.assertTrue(entry(report, "safety")["by_configurations"])
        self.assert_checked("c", "safety")
        for variant in ("mutex_no_sweep", "mutex_no_request_timeout", "mutex_no_token_timeout"):
            self.assertFalse(self.report(f"replay c/safety.json --model variants/{variant}", 1)["valid"])

    def test_with_a_fast_base_station_it_does_not(self):
        report = self.report("prove mutex --where 'n >= 3' --start any --property safety --traces t", 1)
        self.assertEqual(entry(report, "safety")["population"], {"agents": 3, "cover": [3, 10, 10]})
        self.assertTrue(self.report("replay t/safety.json")["valid"])


class Forms(ProofTest):
    def test_each_form_of_liveness(self):
        report = self.prove(CENSUS + """property counts: always base.seen == count(x | x.marked)
property rises: every step next(base.seen) >= base.seen
property ends: eventually always base.seen == mobiles
property again(x): always eventually x.marked
property waits(x): not x.marked until x.marked
property follows(x, k: 0..1): base.seen == k leadsto x.marked
""", "--fairness weak --certificate c")
        for name in verdicts(report):
            self.assert_checked("c", name)

    def test_a_wait_that_no_event_bounds(self):
        model = """base { open: bool = true }
agent { state: {idle, asking, served} = idle }
action ask(x) when x.state == idle { x.state = asking }
action rest(x) when x.state == served { x.state = idle }
%s action enter(x) when x.state == asking { x.state = served }
property served_at_last(x): x.state == asking leadsto x.state == served
"""
        self.prove(model % "fair", "--fairness weak --start any --certificate c")
        self.assert_checked("c", "served_at_last")
        self.prove(model % "", "--fairness weak", 1)
        self.popcheck("replay c/served_at_last.json", 1)

    def test_with_no_base_station(self):
        for model in ("classic/epidemic", "classic/leader_elimination"):
            self.popcheck(f"prove {model} --fairness global")
        self.popcheck("prove classic/leader_elimination --fairness weak --start any", 1)

    def test_two_agents_count(self):
        model = "base { v: bool = false }\nagent { met: bool = false }\nrule r(x, y) { x.met = true; y.met = true }\n" \
                "property p(x): eventually always x.met\n"
        self.assertEqual(entry(self.prove(model, "--fairness weak", 1), "p")["population"]["agents"], 2)
        self.prove(model, "--fairness weak --where 'mobiles > 1' --certificate c")
        certificate = self.read_json("c/p.json")
        self.write("c/p.json", json.dumps({**certificate, "where": None}))
        self.popcheck("replay c/p.json", 1)

    def test_an_invariant_of_the_user_is_used(self):
        model = """base { a: 0..3 * n = 0; b: 0..n = 0 }
agent { v: bool = false }
rule r(base, x) { if base.b < n { base.b += 1; base.a += 3 } }
"""
        report = self.prove(model + "property hint: always base.a == 3 * base.b\n",
                            "--fairness weak --property no_errors")
        self.assertTrue(any("3 * base.b" in lemma for lemma in entry(report, "no_errors")["lemmas"]))

    def test_a_comparison_whose_text_would_be_huge(self):
        steps = "".join(f"let b{i + 1} = (b{i} == x.w) == (b{i} or y.w); " for i in range(30))
        self.prove("agent { v: 0..6 = 1; w: bool = false }\nproperty p(x): always x.v == 1\n"
                   f"rule r(x, y) {{ let b0 = x.v > 1; {steps}x.w = b30 }}", "--fairness weak --timeout 30s")

    def test_names_that_a_proof_would_use(self):
        self.prove("const y = n\ndef age(a) = a.v\ndef min(a: int, b: int) = 0\n"
                   "agent { v: {x, z} = x; passed: 0..y = y }\n"
                   "rule r(a, b) { if a.v == x and b.v == x { b.v = z } }\nproperty p: always some(a | a.v == x)\n",
                   "--certificate c")
        self.assert_checked("c", "p")


class Refutations(ProofTest):
    def test_only_with_many_agents(self):
        for fairness in ("weak", "cover"):
            report = self.prove(CENSUS + "property p: always base.seen < 50\n", f"--fairness {fairness} --traces t", 1)
            self.assertEqual(entry(report, "p")["population"]["agents"], 51)
            self.popcheck("replay t/p.json")
        self.prove(CENSUS + "property p: always base.seen < 50\n", "--where 'n <= 50'")

    def test_only_with_a_long_cover_time(self):
        report = self.prove("base { c: 0..499 = 0 }\nagent { v: bool = false }\n"
                            "rule r(base, x) { base.c = if base.c < cv_max then base.c + 1 else 0 }\n",
                            "--property no_errors", 1)
        self.assertEqual(max(entry(report, "no_errors")["population"]["cover"]), 500)

    def test_integers_overflow_and_division_is_euclidean(self):
        model = "agent { v: -3..3 = any }\nrule r(x, y) { assert %s }\n"
        self.prove(model % "x.v % 2 >= 0 and (x.v != -3 or x.v / 2 == -2) and x.v % n >= 0", "--property no_errors")
        self.prove(model % "x.v / 2 * 2 >= x.v or x.v > 0", "--property no_errors", 1)
        report = self.prove(model % "cv_max * 10000000000000000 > 0", "--property no_errors", 1)
        self.assertEqual(max(entry(report, "no_errors")["population"]["cover"]), 923)
        self.prove(model % "n * 100000000000 > 0", "--property no_errors --fairness weak", 3)

    def test_a_model_with_no_meaning_in_some_population(self):
        self.write("m.pop", "agent { v: 0..40 - n = 0 }\nproperty p(x): always x.v == 0\n")
        self.refused("prove m.pop --fairness weak", "is empty", "41 agents", "--where")
        self.popcheck("prove m.pop --fairness weak --where 'n <= 40'")

    def test_a_population_with_no_start_is_passed_over(self):
        model = "agent { v: bool = any }\ninit count(x | x.v) == %s\nproperty p: always some(x | x.v)\n"
        self.prove(model % "5", "--fairness weak")
        self.write("m.pop", model % "n + 1")
        self.refused("prove m.pop --fairness weak", "no initial configuration")

    def test_from_any_start_an_init_rules_out_nothing_but_inputs(self):
        model = "base { c: 0..n = 0 }\nagent { %s v: bool = false }\ninit n <= 4\nrule r(base, x) { base.c = n }\n" \
                "property p: always base.c <= 4\n"
        report = self.prove(model % "", "--fairness weak --start any", 1)
        self.assertEqual(entry(report, "p")["population"]["agents"], 5)
        self.prove(model % "fixed", "--fairness weak --start any")


class NoProof(ProofTest):
    def test_what_a_proof_does_not_take(self):
        for line, word in (("rule r(x, y) { if some(z | z.v) { x.v = false } }", "oracle"),
                           ("rule r(x, y) { if x.id > n { x.v = true } }", "'id'"),
                           ("agent { t: stamp = never }", "stamps"),
                           ("graph(x, y) = x.id == 0; rule r(x, y) { x.v = not adjacent(x, y) }", "adjacent")):
            report = self.prove(f"agent {{ v: bool = false }}\n{line}\nproperty p(x): always not x.v\n",
                                "--fairness weak", 3)
            self.assertIn(word, entry(report, "p")["how"])
            self.assertIn("m.pop:2:", entry(report, "p")["how"])
            self.assertIn({"agents": 3, "cover": None}, entry(report, "p")["checked"])

    def test_a_view_that_is_in_the_way(self):
        report = self.prove("agent { v: 0..n = 0 }\nrule r(x, y) { if x.v == y.v { x.v = 1 - x.v; y.v = x.v } }\n"
                            "property even: always sum(x | x.v + 2 * n) % 2 == 0\n", "--fairness weak", 3)
        self.assertRegex(entry(report, "even")["how"], r"a1: v=\d.*it holds with 2 agents")

    def test_the_condition(self):
        for where in ("n < 2", "n == 10 and cv_max < 45", "n == 4 and cv_min == 4 and cv_max < 12", "cv_min > cv_max"):
            self.refused(f"prove mutex --where '{where}'", "no population")
        self.refused("prove mutex --where 'n >= '", "--where:1:")
        self.refused("prove mutex --where 'base.token'", "--where:1:")
        self.refused("prove mutex --where '1 / (n - 7) == 0'", "n = 7")
        self.refused("prove mutex --agents 3", "no option '--agents'")
        self.refused("check mutex --cover 3,3,3 --where true", "no option '--where'")
        self.prove(CENSUS, "--where 'n >= 5000' --property no_errors")

    def test_limits(self):
        command = "prove mutex --start any --property lockout_freedom -D base_sweeps=true"
        began = time.monotonic()
        self.assertEqual(self.report(f"{command} --timeout 2s", 3)["limits"], ["time"])
        self.assertLess(time.monotonic() - began, 30)
        if not SANITIZED:
            self.assertIn("memory", self.report(f"{command} --memory 60M --timeout 60s", 3)["limits"])
        process = self.start(f"{command} --json r.json --certificate c")
        time.sleep(3)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(30), 3)
        self.assertEqual(self.read_json("r.json")["limits"], ["interrupt"])


class Certificates(ProofTest):
    def test_each_part_is_needed(self):
        self.prove(LOCK, "--start any --property exclusive --certificate c")
        whole = self.read_json("c/exclusive.json")
        deductions = whole["cut"]["deductions"]
        changes = [{"lemmas": []}, {"start": "clean"}, {"fairness": "weak"}, {"parameters": {"lease": "cv_max - 1"}},
                   {"lemmas": [*whole["lemmas"], "false"]}, {"where": "n < 2"}, {"property": "missing"},
                   {"events": []}, {"lemmas": ["x.nothing"]},
                   {"cut": {"event": None, "deductions": [{"fact": "false", "step": "x meets y"}]}},
                   *({"cut": {**whole["cut"], "deductions": deductions[:i] + deductions[i + 1:]}}
                     for i in range(len(deductions)))]
        for change in changes:
            with self.subTest(change):
                self.write("c/changed.json", json.dumps({**whole, **change}))
                self.assertIn("not valid", self.popcheck("replay c/changed.json", 1).stdout)
        codes = []
        for lemma in whole["lemmas"]:
            others = [one for one in whole["lemmas"] if one != lemma]
            self.write("c/changed.json", json.dumps({**whole, "lemmas": others}))
            codes.append(self.popcheck("replay c/changed.json", None).returncode)
        self.assertGreater(codes.count(1), len(codes) / 2)

    def replay(self, model, code, **parts):
        """A certificate for `p` that is written by hand."""
        self.write("m.pop", model)
        nothing = {"event": None, "deductions": []}
        self.write("p.json", json.dumps({**json.loads((STORED / "served.json").read_text()), "model": "m.pop",
                                         "property": "p", "start": "clean", "cut": nothing, "ending": nothing,
                                         "patience": 0, "by_configurations": False, "lemmas": [], **parts}))
        return self.report("replay p.json", code).get("reason")

    def test_a_theorem_that_prove_refuses(self):
        model = "base { b: 0..2 = 0 }\nagent { v: 0..2 = 0 }\n"
        true = model + "property p(x): always x.v <= 2\n"
        self.replay(true, 0)
        self.assertIn("no initial configuration", self.replay(true, 1, init=["false"], lemmas=["false"]))
        self.assertIn("no population", self.replay(true, 1, where="n == 10 and cv_max == 42"))
        for line in ("property p(i: 0..2, j: 0..i): always j <= i", "property p(j: 0..base.b): always j <= 2",
                     "action a(x, i: 0..x.v) { x.v = i }\nproperty p: always true"):
            self.assertIn("must be constant", self.replay(model + line, 1))

    def test_a_pair_can_wait_until_its_deadline(self):
        model = "base { b: bool = false }\nagent { v: bool = false }\nproperty p: always true\n"
        for pair in (("base", "x"), ("x", "y")):
            for agent in pair:
                lemma = f"age({', '.join(pair)}) < {agent}.cv"
                self.replay(model, 0, where="n >= 3", lemmas=[lemma])
                self.replay(model, 1, where="n >= 3", lemmas=[lemma + " - 1"])

    def test_one_configuration_must_be_legitimate_for_all_arguments(self):
        model = """base { t: array[0..1] of 0..cv_max = 0; flip: array[0..1] of bool = false }
agent { fixed l: 0..1 = any }
init some(z | z.l == 0) and some(z | z.l == 1)
rule r(base, x) {
  base.t[x.l] = 0
  base.t[1 - x.l] = min(base.t[1 - x.l] + 1, cv_max)
  base.flip[x.l] = not base.flip[x.l]
}
property p(k: 0..1): always base.t[k] < base.cv
"""
        deductions = [{"never_rises": "base.flip[k]"}, {"fact": "x.l != k", "step": "base meets x"}]
        parts = {"where": "n >= 3", "start": "any", "events": [{"event": "base.flip[k]", "deductions": deductions}],
                 "witnesses": ["x.l == 0", "x.l == 1"],
                 "lemmas": ["some(z | z.l == 0)", "some(z | z.l == 1)",
                            "passed() == 0 or x.l != k or age(base, x) >= base.t[k]"]}
        self.replay(model, 0, **parts)
        self.assertIn("arguments", self.replay(model, 1, **parts, by_configurations=True))

    def test_the_stored_samples(self):
        for name in ("exclusive", "served"):
            self.assertTrue(self.report(f"replay {STORED / name}.json")["valid"])
        stored = json.loads((STORED / "served.json").read_text())
        self.write("later.json", json.dumps({**stored, "certificate": 3}))
        self.refused("replay later.json", "version 3")
        self.write("broken.json", json.dumps({**stored, "lemmas": [1]}))
        self.refused("replay broken.json", "lemmas")
        self.refused(f"replay {STORED / 'served.json'} --tikz f.tex", "certificate")

    def test_an_earlier_one_does_not_stay(self):
        self.prove(LOCK, "--property exclusive --certificate c")
        self.prove(LOCK, "--property exclusive --certificate c -D 'lease=cv_min'", 1)
        self.assertEqual({path.name for path in (self.here / "c").iterdir()}, {"no_errors.json", "no_errors.smt2"})

    def test_the_report_and_the_page_have_the_lemmas(self):
        reports = [self.prove(LOCK, f"--threads {threads} --html p.html") for threads in (1, 3)]
        self.assertEqual(*({**report, "seconds": 0} for report in reports))
        lemmas = entry(reports[0], "exclusive")["lemmas"]
        self.assertIn(lemmas, [passage["formulas"] for passage in self.page("p.html")["rows"][0]["proof"]])
        text = self.popcheck("prove m.pop").stdout
        self.assertTrue(lemmas and all(lemma in text for lemma in lemmas))

    def test_the_gate(self):
        self.write("m.pop", LOCK)
        self.write("popcheck.toml", gate('command = "prove"', 'where = "n >= 3"', model="m.pop") +
                   gate('command = "prove"', 'parameters = { lease = ["cv_max", "cv_min"] }',
                        'expect = { exclusive = "holds" }', model="m.pop", name="two"))
        for _ in range(2):
            checks = self.report("gate --resume journal --traces t", 1)["checks"]
            self.assertEqual([check["status"] for check in checks], ["passed", "passed", "failed"])
            self.assertIn("is violated with", checks[2]["comparisons"][0]["message"])
        self.popcheck("replay t/3-two-exclusive.json")
        self.write("popcheck.toml", gate('command = "prove"', 'cover = "3,3,3"'))
        self.refused("gate", "unknown key 'cover'")

    def test_a_check_does_not_load_the_solver(self):
        for command, loads in (("check mutex --cover 3,3,3", False), ("prove classic/epidemic --fairness weak", True)):
            done = subprocess.run([POPCHECK, *command.split()], env={"LD_DEBUG": "files"}, capture_output=True)
            self.assertEqual(b"libz3" in done.stderr, loads)


if __name__ == "__main__":
    unittest.main()
