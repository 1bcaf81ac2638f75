"""The gate, and the formats that other programs read."""

import re
import shutil
import subprocess
import unittest
import xml.etree.ElementTree as ElementTree

from program import ROOT, ProgramTest, gate


class Gate(ProgramTest):
    def test_the_findings(self):
        report = self.report(f"gate '{ROOT / 'popcheck.toml'}'")
        names = {check["check"] for check in report["checks"]}
        lines = (ROOT / "docs" / "findings.md").read_text().splitlines()
        claims = [line for line in lines if line.startswith("|") and "popcheck " in line]
        self.assertGreater(len(claims), 10)
        for line in claims:
            self.assertTrue(names & set(re.findall(r"`([^`]+)`", line)), f"no check of the gate runs: {line}")

    def test_a_broken_line_fails_with_its_trace(self):
        for folder in ("models", "properties"):
            shutil.copytree(ROOT / folder, self.here / folder)
        self.write("popcheck.toml", gate('cover = "4,4,4"', model="models/mutex.pop"))
        self.popcheck("gate")
        text = (self.here / "models/mutex.pop").read_text()
        self.write("models/mutex.pop", text.replace("base.token = false", "base.token = true", 1))
        github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(self.here / "summary.md")}
        output = self.popcheck("gate --junit out.xml --traces out", 1, env=github).stdout
        self.assertIn("::error file=popcheck.toml,line=1,title=one [cover=4%2C4%2C4]::safety: expected", output)
        self.assertIn("| failed |", (self.here / "summary.md").read_text())
        case = ElementTree.parse(self.here / "out.xml").find("testsuite/testcase[@name='safety in one [cover=4,4,4]']")
        self.assertRegex(case.find("failure").text, r"(?s)^safety: expected holds, but it is violated\n.*a2\.state=in")
        self.popcheck("replay out/1-one-safety.json")

    def test_keeps_to_the_limits_of_github(self):
        self.write("repo/.git/HEAD", "")
        self.write("repo/ci/m.pop", "agent { v: bool = true }\nproperty p: always false\n")
        self.write("repo/ci/g.toml", gate('agents = "2..13"', 'fairness = "weak"', model="m.pop"))
        summary = self.write("summary.md", "x" * ((1 << 20) - 600))
        github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary), "GITHUB_WORKSPACE": str(self.here)}
        output = self.popcheck("gate g.toml", 1, env=github, cwd=self.here / "repo/ci").stdout
        errors = re.findall(r"^::error .*", output, re.M)
        self.assertEqual([error.startswith("::error file=ci/g.toml,line=1,") for error in errors], [True] * 9 + [False])
        self.assertIn("3 more", errors[-1])
        self.assertLessEqual(summary.stat().st_size, 1 << 20)
        self.assertRegex(summary.read_text(), r"(?s)12 failed.*leaves out \d+ checks")
        self.write("repo/ci/g.toml", gate("covr = 3"))
        output = self.popcheck("gate repo/ci/g.toml", 2, env=github).stdout
        self.assertIn("::error file=ci/g.toml,line=4,col=1,", output)

    def test_expectations(self):
        for expect, code in [
            ('{ safety = "violated" }', 1), ("{ bounded_waiting = 2 }", 0), ("{ bounded_waiting = 3 }", 1),
            ("{ bounded_waiting = 1 }", 1), ("{ bounded_exit = { at_most = 3 } }", 0),
            ("{ bounded_exit = { at_most = 2 } }", 1), ("{ bounded_exit = { at_least = 4 } }", 1),
        ]:
            with self.subTest(expect):
                self.write("popcheck.toml", gate("cover = [4, 4, 4]", "expect = " + expect))
                self.popcheck("gate", code)
        self.write("popcheck.toml", gate("cover = [4, 4, 4]", "configurations = 262"))
        self.assertIn("it is 263", self.popcheck("gate", 1).stdout)

    def test_inconclusive_never_passes(self):
        self.write("popcheck.toml", gate("agents = 40", "cover = 800", 'engine = "exact"'))
        self.popcheck("gate --junit out.xml", 3)
        self.assertIsNotNone(ElementTree.parse(self.here / "out.xml").find("testsuite/testcase/error"))

    def test_ranges_only_and_shards(self):
        self.write("popcheck.toml", gate("agents = 3", 'cover = "3..4"', 'parameters.base_sweeps = [true, false]')
                   + gate('agents = "2..3"', 'fairness = "weak"', model="classic/broadcast", name="two"))

        def names(options):
            return [check["name"] for check in self.report("gate " + options)["checks"]]

        everything = names("--junit out.xml")
        self.assertEqual(len(set(everything)), 14)
        cases = [case.get("name") for case in ElementTree.parse(self.here / "out.xml").iter("testcase")]
        self.assertEqual(len(cases), len(set(cases)))
        self.assertEqual(sorted(sum((names(f"--shard {i}/3") for i in (1, 2, 3)), [])), sorted(everything))
        self.assertEqual(names("--only 't*'"), ["two [agents=2]", "two [agents=3]"])
        self.refused("gate --only three", "matches no check")
        self.refused("gate --shard 4/3", "from 1 to 3")

    def test_a_bad_setting_is_blamed_on_its_key(self):
        head = '[[check]]\nname = "a"\nmodel = "mutex"\n'
        for line, place in (('parameters = { relay = "3..4" }', "5:14"), ("parameters = { rely = 1 }", "5:23"),
                            ('init = "1 +"', "5:8")):
            with self.subTest(line):
                self.write("g.toml", f'{head}cover = "4,4,4"\n{line}\n')
                self.refused("gate g.toml", f"g.toml:{place}: error")
        self.write("g.toml", head)
        self.refused("gate g.toml", "has no 'cover'")

    def test_mistakes_name_their_place(self):
        cover = 'cover = "4,4,4"'
        for text, phrases in [
            (gate('covr = "4,4,4"'), ["popcheck.toml:4:1", "did you mean 'cover'?"]),
            (gate(cover, 'expect = { safty = "holds" }'), ["popcheck.toml:5:", "did you mean 'safety'?"]),
            (gate(cover, 'expect = { safety = "inconclusive" }'), ["popcheck.toml:5:"]),
            (gate(cover, "expect = { safety = 2 }"), ["has no bound"]),
            (gate('cover = "4,6,11,11"'), ["popcheck.toml:1:", "no schedule exists"]),
            (gate(cover) + gate(cover), ["another check has this name"]),
            ("version = 2\n" + gate(cover), ["version 1"]),
            ("[[check]\n", ["popcheck.toml:1:"]),
            ("a" + ".a" * 100_000 + " = 1", ["too long"]),
            ("¿] = 1", ["popcheck.toml:1:1"]),
            ("a = 1\u00a0", ["popcheck.toml:1:"]),
            ('a = """\\\n ¿"""', ["unknown key"]),
            (gate("agents = 3", 'cover = [4, "5..6", "5..6"]'), ["one vector or several"]),
            (gate('agents = "3..4"', "cover = 5"), ["not acceptable for 4 agents"]),
            ('a = -"¿"', ["popcheck.toml:1:"]),
            ("", ["no [[check]]"]),
            (gate("cover = “4,4,4”"), ["popcheck.toml:4:9", "curly quote"]),
            (gate('cover = "4,4,4”'), ["popcheck.toml:4:15", "curly quote"]),
            (gate("cover\u200b = 4"), ["U+200B"]),
            (gate(cover + ' # pasted\u2028start = "any"'), ["popcheck.toml:4:", "U+2028 as a line end"]),
        ]:
            with self.subTest(text[:80]):
                self.write("popcheck.toml", text)
                self.refused("gate", *phrases)


class Formats(ProgramTest):
    def test_users_text_stays_text(self):
        name = "a</script>\"&amp;'\\N\x1b[31m.pop"
        self.write(name, "// </script> & \"\nparam p = 0\nagent { v: bool = false }\nrule r(x, y) { x.v = true }\n"
                         "property never_set(x): always not /* ]]> & <b> \x1b */ x.v")
        shown = name.replace("\x1b", "\\x1b")
        done = self.popcheck(["check", name, "--cover", "3,3,3", "-D", 'p=1 /* </script>"& */', "--junit", "out.xml",
                              "--dot", "out.dot", "--json", "out.json", "--html", "out.html"], 1)
        self.assertNotIn("\x1b", done.stdout)
        self.assertEqual(self.read_json("out.json")["model"], name)
        suite = ElementTree.parse(self.here / "out.xml").find("testsuite")
        self.assertIn(shown, suite.get("name"))
        self.assertIn("]]> & <b>", suite.find("testcase/failure").text)
        page = (self.here / "out.html").read_text()
        self.assertEqual(page.count("</script>"), page.count("<script"))
        if shutil.which("dot"):
            drawn = subprocess.run(["dot", "-Tsvg", self.here / "out.dot"], capture_output=True, check=True).stdout
            self.assertIn(shown, "".join(ElementTree.fromstring(drawn).itertext()))

    def test_dot_has_each_configuration(self):
        self.popcheck("check classic/leader_elimination --agents 3 --fairness weak --dot out.dot")
        text = (self.here / "out.dot").read_text()
        self.assertEqual((len(re.findall(r"^  c\d+ \[", text, re.M)), text.count("->"), text.count("peripheries")),
                         (7, 12, 1))
        self.refused("check classic/broadcast --agents 14 --fairness weak --dot out.dot", "more than 5,000")

    def test_itf(self):
        self.popcheck("check mutex --cover 4,4,4 -D switch_reloads=true --itf out --traces out", 1)
        itf, trace = self.read_json("out/lockout_freedom.itf.json"), self.read_json("out/lockout_freedom.json")
        self.assertEqual(set(itf["vars"]), set(itf["#meta"]["varTypes"]))
        self.assertEqual((itf["loop"], len(itf["states"])), (trace["loop"] + 1, len(trace["steps"]) + 1))
        self.assertEqual([state["in_loop"] for state in itf["states"]],
                         [i >= itf["loop"] for i in range(len(itf["states"]))])
        self.assertEqual([" meets " in state["event"] for state in itf["states"][itf["loop"]:]],
                         ["meet" in step for step in trace["steps"][trace["loop"]:]])
        self.assertEqual(itf["states"][-1]["base"], itf["states"][itf["loop"] - 1]["base"])
        self.assertEqual(itf["states"][0]["base"]["event_ctr"], {"#bigint": "8"})

    def test_itf_has_no_variants_and_keeps_a_step_with_an_error(self):
        self.write("m.pop", "agent { tag: 0..1 = 1; value: bool = true }\nrule r(x, y) { x.tag += 1 }\n")
        self.popcheck("check m.pop --cover 1,1 --property no_errors --itf out", 1)
        last = self.read_json("out/no_errors.itf.json")["states"][-1]
        self.assertEqual((list(last["a0"]), last["event"]), (["tag_", "value"], "a0 meets a1: error"))

    def test_users_text_begins_no_line(self):
        for name in ("a\n::warning::x.pop", "::warning::x.pop", "##[warning]x.pop"):
            for body in ("rule r(x, y) { }\naction a(x) { }", "rule r(x, y) { assert false }", "oops"):
                self.write(name, f"agent {{ v: bool = true }}\nproperty p: always true\n{body}")
                for command in ("check", "sweep"):
                    done = self.popcheck([command, name, "--cover", "3,3,3", "--init", "true /*\n::warning::*/"], None)
                    self.assertNotRegex(done.stdout + done.stderr, r"(?m)^\s*::|##\[")
        self.assertEqual(self.popcheck(["check", "no\nfile", "--cover", "3,3"], 2).stderr.count("\n"), 1)


if __name__ == "__main__":
    unittest.main()
