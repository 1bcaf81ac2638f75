"""What a report must say, so that nothing that was asked for is dropped in silence."""
import csv
import json
import unittest
import xml.etree.ElementTree as ElementTree

from program import ProgramTest, entry, gate, verdicts

READS_ID = "agent { bad: bool = cv_min < 4 and id == 0 and cv > cv_min }\nproperty fine: always all(x | not x.bad)\n"
TOKENS = ("agent { token: bool = any; fixed keen: bool = any }\nrule merge(x, y) { if x.token { y.token = false } }\n"
          "property one: eventually always count(x | x.token) <= 1\n")
LEADER = ("agent { leader: bool = any }\ninit count(x | x.leader) == 1\n"
          "rule recruit(x, y) { if x.leader { y.leader = true } }\nproperty one: always count(x | x.leader) == 1\n")
REPAIRABLE = ("param repaired = false\nagent { v: bool = false }\nrule r(x, y) { x.v = not repaired }\nallow idle r\n"
              "property p(x): always not x.v\nproperty q(x): always not x.v\n")


class Populations(ProgramTest):
    def test_a_sweep_asks_at_each_vector_whether_the_order_matters(self):
        self.write("m.pop", READS_ID)
        cases = self.report("sweep m.pop --agents 3 --cover 3..4", 1)["cases"]
        self.assertEqual([case["cover"] for case in cases if case["verdict"] == "violated"],
                         [[4, 3, 3], [4, 3, 4], [4, 4, 3]])
        self.write("popcheck.toml", gate("agents = 3", 'cover = "3..4"', model="m.pop"))
        self.popcheck("gate", 1)
        self.write("plain.pop", "agent { v: bool = any }\nproperty fine: always all(x | not x.v)\n")
        self.popcheck("sweep plain.pop --agents 3 --cover 3..4 "
                      "--init 'all(x | x.v == (cv_min < 4 and x.id == 0 and x.cv > 3))'", 1)

    def test_impossibility_asks_both_systems(self):
        self.write("m.pop", 'import "models/mutex.pop"\ninit n < 4 or all(x | x.id >= 0)\n')
        self.assertIn("reads identifiers", self.popcheck("impossibility m.pop --cover 3,3,3", 3).stdout)


class Inits(ProgramTest):
    def test_one_that_restricts_nothing_is_refused(self):
        self.write("m.pop", TOKENS)
        for command in ("check", "simulate", "sweep"):
            self.refused(f"{command} m.pop --agents 3 --fairness weak --start any --init 'some(x | x.token)'",
                         "'fixed'", "= any")
        self.write("popcheck.toml", gate("cover = [3, 3, 3]", 'start = "any"', 'init = "some(x | x.token)"',
                                         model="m.pop"))
        self.refused("gate", "popcheck.toml:6:8", "'fixed'")
        self.popcheck("sweep m.pop --agents 2..3 --fairness weak --start any --init 'n < 3 or all(x | x.keen)'")

    def test_one_that_reads_both_kinds_is_explained(self):
        self.write("m.pop", TOKENS)
        init = "some(x | x.token and x.keen)"
        self.write("popcheck.toml", gate("cover = [3, 3, 3]", 'start = "any"', f'init = "{init}"', model="m.pop"))
        for command in (*(f"{name} m.pop --cover 3,3,3 --start any --init '{init}'"
                          for name in ("check", "sweep", "simulate")), "gate"):
            self.assertIn("does not restrict token", " ".join(self.popcheck(command, None).stdout.split()))

    def test_few_solutions_among_many_combinations(self):
        self.write("m.pop", "agent { v: 0..9 = any }\nproperty p: always true\n")
        for init, count in (("all(x | x.v == 9)", 1), ("sum(x | x.v) == 1", 60), ("all(x, y | x.v == y.v)", 10),
                            ("all(x | x.v == x.id % 10)", 1), ("count(x | x.v != 4) == 1", 540)):
            with self.subTest(init):
                report = self.report(f"check m.pop --agents 60 --fairness weak --init '{init}'")
                self.assertEqual(report["configurations"], count)
        many = "check m.pop --agents 60 --fairness weak --init 'some(x | x.v == 0)' --engine exact"
        self.assertIn("would take", self.popcheck(many, 3).stdout)

    def test_replay_finds_the_inputs_of_an_arbitrary_start(self):
        self.write("m.pop", "agent { v: 0..9 = any; fixed f: bool = any }\ninit all(x | x.v == 9 and x.f)\n"
                            "property p: always true\n")
        self.popcheck("simulate m.pop --agents 40 --fairness weak --start any --steps 5 --traces out", 3)
        self.popcheck("replay out/random-run.json")


class Simulations(ProgramTest):
    def test_a_rare_start_is_found(self):
        self.write("m.pop", LEADER)
        leaders = set()
        for seed in range(5):
            report = self.report(f"simulate m.pop --agents 40 --fairness weak --steps 1000 --seed {seed}", 1)
            leaders.add([agent["leader"] for agent in entry(report, "one")["trace"]["initial"]].index(True))
        self.assertGreater(len(leaders), 1)
        self.refused("simulate m.pop --agents 40 --fairness weak --init 'all(x | x.leader)'", "no initial")

    def test_nothing_is_said_of_a_run_that_was_not_made(self):
        self.write("m.pop", "agent { v: 0..1000000000 = any }\nproperty p: always true")
        self.assertIn("no run was made", entry(self.report("simulate m.pop --cover 3,3", 3), "p")["how"])
        self.assertIn("no step", entry(self.report("simulate mutex --cover 3,3 --steps 0", 3), "no_eviction")["how"])

    def test_a_cut_trace_says_so(self):
        done = self.popcheck("simulate mutex --agents 200 --cover 25000 --steps 1500 --seed 7 --traces out "
                             "--html out.html", 3)
        self.assertIn("first 1,000 of 1,500 steps", " ".join(done.stdout.split()))
        self.assertIn("The first 1,000 steps of a run of 1,500", self.popcheck("replay out/random-run.json").stdout)
        page = self.page("out.html")
        self.assertEqual((page["verdict"], page["rows"][0]["name"]), ("inconclusive", "unison"))
        self.assertIn("first 1,000 steps", page["rows"][-1]["scene"]["heading"])
        self.assertIn("seed 7", " ".join(page["notes"]))


class Headings(ProgramTest):
    def test_a_sweep_names_its_options(self):
        done = self.popcheck("sweep mutex --cover 5,5,5 --design-for 3,3,3 --init true --property safety "
                             "--html out.html --csv out.csv", 1)
        for heading in (done.stdout.splitlines()[0], self.page("out.html")["title"]):
            self.assertIn("designed for (3,3,3), init true, only safety", heading)
        self.assertIn('"3,3,3"', (self.here / "out.csv").read_text())
        self.assertIn("1 case, of which 0 hold, 1 fails", done.stdout)
        self.assertIn("1 case, and everything holds in it.", self.popcheck("sweep mutex --cover 3,3,3").stdout)

    def test_a_gate_names_its_models(self):
        self.write("popcheck.toml", gate("cover = [3, 3, 3]", 'engine = "exact"', 'design_for = "4,4,4"'))
        self.popcheck("gate --html out.html")
        self.assertIn("mutex: 3 agents, cover times (3,3,3), clean start, designed for (4,4,4), engine exact",
                      self.page("out.html")["cases"][0]["detail"])

    def test_stabilization_time_in_plain_words(self):
        model = "base { c: 0..3 = 0 }\nagent { w: bool = false }\n" \
                "rule r(base, x) { %s base.c = max(base.c - 1, 0) }\n" \
                "fair action rest(x) when x.w { x.w = false }\nproperty p: always base.c == 0\n"
        for guard, words in (("", "of p: 3 meetings in the worst case.\n"), ("if x.w { return };", "no bound")):
            self.write("m.pop", model % guard)
            self.assertIn(words, self.popcheck("check m.pop --cover 1,1 --start any --stabilization-time").stdout)

    def test_warnings_reach_sweeps_and_gates(self):
        self.write("m.pop", "agent { v: 0..2 = if n > 9 then 1 else 0 + 1 }\nrule r(x, y) { x.v = 1 }\n"
                            "property p(x): always x.v == 2 implies false\n")
        self.write("popcheck.toml", gate("cover = [3, 3, 3]", model="m.pop"))
        for command in ("sweep m.pop --agents 3 --cover 3..4", "gate"):
            text = self.popcheck(command + " --json out.json --html out.html").stdout
            for report in (text, *((self.here / name).read_text() for name in ("out.json", "out.html"))):
                for phrase in ("takes in all", "never has an effect", "is never true"):
                    self.assertIn(phrase, report)

    def test_json_has_the_place_of_a_warning_and_of_a_mistake(self):
        for body, code, expected in (("action a(x) { }", 0, ("warning", 3, 1)),
                                     ("rule r(x, y) { z }", 2, ("error", 3, 18))):
            self.write("m.pop", f"agent {{ v: bool = true }}\nproperty p: always true\n{body}\n")
            (found,) = self.report("check m.pop --cover 3,3", code)["diagnostics"]
            self.assertEqual((found["file"], found["severity"], found["line"], found["column"]), ("m.pop", *expected))

    def test_csv_columns_do_not_collide(self):
        self.write("m.pop", "param p = 1\nparam verdict = 2\nagent { v: bool = true }\nproperty p: always true\n"
                            "property cover: always false\n")
        self.popcheck("sweep m.pop --cover 3,3,3 -D p=5 -D verdict=6 --csv out.csv", 1)
        with open(self.here / "out.csv", newline="") as table:
            self.assertEqual(list(csv.DictReader(table)), [{
                "agents": "3", "cover": "3,3,3", "param.p": "5", "param.verdict": "6", "verdict": "violated",
                "p": "holds", "property.cover": "violated", "no_errors": "holds"}])


class EarlierRuns(ProgramTest):
    def files(self):
        return sorted(path.name for folder in ("out", "itf") for path in (self.here / folder).iterdir())

    def test_a_repair_removes_only_our_trace_of_what_was_checked(self):
        self.write("m.pop", REPAIRABLE)
        command = "check m.pop --cover 3,3,3 --traces out --itf itf"
        self.popcheck(command, 1)
        self.write("out/no_errors.json", json.dumps({"schema": 1, "property": "no_errors"}))
        self.assertIn("Removed", self.popcheck(command + " -D repaired=true --property p").stdout)
        self.assertEqual(self.files(), ["no_errors.json", "q.itf.json", "q.json"])

    def test_a_gate_removes_the_traces_of_its_own_cases(self):
        self.write("m.pop", REPAIRABLE)
        self.write("popcheck.toml", gate('cover = ["3,3,3", "4,4,4"]', 'expect = { p = "holds" }', model="m.pop"))
        self.popcheck("gate --traces out --itf itf", 1)
        self.write("m.pop", REPAIRABLE.replace("repaired = false", "repaired = true"))
        self.popcheck("gate --shard 2/2 --traces out --itf itf")
        self.assertEqual(self.files(), ["1-one-p.itf.json", "1-one-p.json"])

    def test_a_limit_before_any_result_leaves_no_old_file(self):
        self.write("slow.pop", "".join(f"const c{i} = sum(i: 0..999999 | sum(j: 0..9 | i % (j + 1)))\n"
                                       for i in range(1000)) + "agent { v: bool = true }\nproperty p: always true\n")
        self.write("popcheck.toml", gate("agents = 7", 'cover = "15..22"'))
        for command, more in (("sweep mutex --agents 7 --cover 15..22", "csv"), ("gate", "junit"),
                              ("check slow.pop --cover 3,3,3", "junit")):
            with self.subTest(command):
                paths = [self.write(f"o.{ending}", "old") for ending in ("json", "html", more)]
                self.popcheck(f"{command} --timeout 0.1s --json o.json --html o.html --{more} o.{more}", 3)
                self.assertNotIn("old", [path.read_text() for path in paths])
                self.assertIn("time limit", self.read_json("o.json")["reason"])
                self.assertEqual(self.page("o.html")["verdict"], "inconclusive")
        self.assertIsNotNone(ElementTree.parse(self.here / "o.junit").find("testsuite/testcase/error"))


class Growth(ProgramTest):
    """Each of these would take many minutes if its cost grew with the square of its size."""

    def test_a_long_counterexample_and_its_replay(self):
        self.write("m.pop", "base { c: 0..100000 = 0 }\nagent { u: bool = false }\n"
                            "rule tick(base, x) { base.c = min(base.c + 1, 100000) }\n"
                            "property p: always base.c < 100000\n")
        report = self.report("check m.pop --cover 4,4,4 --traces out --memory 4G --timeout 200s", 1)
        self.assertEqual(verdicts(report)["p"], "violated")
        self.popcheck("replay out/p.json")
        self.assertIn("time limit", self.popcheck("replay out/p.json --timeout 1ms", 3).stderr)

    def test_what_is_past_a_limit_is_refused_unread(self):
        with open(self.here / "huge.json", "wb") as file:
            file.truncate(600 << 20)
        self.refused("replay huge.json --memory 100M", "larger than the limit")
        self.refused("sweep mutex --agents 1000 --cover 600000..600010 --timeout 60s", "more than 10,000 cases")
        self.refused("sweep mutex --agents 250 --cover 3..13 --timeout 60s", "more than 10,000 cases")


if __name__ == "__main__":
    unittest.main()
