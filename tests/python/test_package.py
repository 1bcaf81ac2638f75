"""The Python package, on the program that was built. test_wheel.py has it installed, and with pandas."""

import contextlib
import html.parser
import io
import os
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE.parents[1] / folder) for folder in ("tests/cli", "python", "packaging")]
import popcheck  # noqa: E402
import python_options  # noqa: E402
from program import POPCHECK, ROOT, ProgramTest  # noqa: E402

os.environ["POPCHECK"] = POPCHECK
RACE = """agent { leader: bool = true }
rule duel(x, y) { if x.leader and y.leader { y.leader = false } }
property many: always count(x | x.leader) > 1
property some: always some(x | x.leader)
"""


class Package(ProgramTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.here)

    def test_its_keywords_are_the_programs_options(self):
        self.assertEqual(python_options.MODULE.read_text(), python_options.module(POPCHECK),
                         "run packaging/python_options.py")

    def test_a_check(self):
        result = popcheck.check("mutex", cover=(3, 10, 10), start="any", property=["safety", "bounded_waiting"])
        self.assertEqual((result.verdict, result["safety"].verdict, bool(result)), ("violated", "violated", False))
        self.assertEqual([one.name for one in result], ["safety", "bounded_waiting", "no_errors"])
        self.assertTrue(result["no_errors"])
        self.assertIn("Counterexample to safety", str(result))
        self.assertTrue(popcheck.replay(result["safety"].trace))
        self.assertRaisesRegex(KeyError, "it has safety", lambda: result["safe"])

    def test_values_of_options(self):
        result = popcheck.check("mutex", agents=3.0, cover=4, define={"switch_reloads": True}, no_symmetry=True,
                                itf=False, timeout=None, init="-1 < n", traces=Path("t"), html="r.html")
        self.assertEqual((dict(result.json["defines"]), result.json["init"]), ({"switch_reloads": "true"}, ["-1 < n"]))
        self.assertTrue(popcheck.replay(self.here / "t/lockout_freedom.json").valid)
        self.assertIn("srcdoc", result._repr_html_())
        self.assertEqual(sorted(os.listdir()), ["r.html", "t"])
        sweep = popcheck.sweep("mutex", agents=3, cover=range(3, 5), define={"relay": ["faster", "nobody"]})
        self.assertEqual({dict(case.json["defines"])["relay"] for case in sweep.cases}, {"faster", "nobody"})
        self.assertEqual({time for case in sweep.cases for time in case.json["cover"]}, {3, 4})

    def test_a_model_from_text(self):
        self.write("part.pop", RACE)
        model = popcheck.Model('import "part.pop"\n')
        self.write("model.pop", "this file is not meant")
        trace = popcheck.check(model, agents=3, fairness="weak")["many"].trace
        self.assertEqual(len(trace.steps), 2)
        self.assertTrue(popcheck.replay(trace))
        self.assertIs(popcheck.replay(trace, popcheck.Model(RACE.replace("> 1", "> 0"))).valid, False)
        self.assertTrue(popcheck.replay(popcheck.prove(model, fairness="weak", property="some")["some"].certificate))
        self.assertEqual(popcheck.simulate(model, agents=3, fairness="global").verdict, "violated")

    def test_a_mistake_shows_its_place(self):
        with self.assertRaises(popcheck.InputError) as caught:
            popcheck.check(popcheck.Model(RACE.replace("y.leader =", "y.laeder ="), "race"), agents=3, fairness="weak")
        self.assertRegex(str(caught.exception), r"^race:2:48: error: .*\n.*y.laeder.*\n.*\^")
        self.assertEqual(caught.exception.diagnostics[0]["line"], 2)
        self.assertRaisesRegex(popcheck.InputError, "did you mean '--cover'", popcheck.check, "mutex", covre=3)
        self.assertRaisesRegex(popcheck.InputError, "neither a file", popcheck.check, "--help", cover=(3, 3, 3))
        self.assertRaisesRegex(popcheck.InputError, "empty", popcheck.check, "mutex", cover=())
        self.assertRaisesRegex(popcheck.InputError, "steps of 1", popcheck.sweep, "mutex", cover=range(4, 10, 2))

    def test_users_text_stays_text_in_a_notebook(self):
        text = '"></iframe><script>alert(1)</script>'
        tags = []
        parser = html.parser.HTMLParser()
        parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
        parser.feed(popcheck.check(popcheck.Model(f"// {text}\n{RACE}"), agents=2, fairness="weak")._repr_html_())
        (tag, attributes), = tags
        self.assertEqual(tag, "iframe")
        self.assertNotIn("same-origin", attributes["sandbox"])
        self.assertNotIn("<script>alert", attributes["srcdoc"])

    def test_a_limit_gives_no_verdict(self):
        with contextlib.redirect_stderr(io.StringIO()):
            result = popcheck.check("mutex", agents=9, cover=40, timeout=0.05)
        self.assertEqual((result.verdict, bool(result)), ("inconclusive", False))

    def test_progress_shows_and_an_interrupt_ends_the_program(self):
        script = "import popcheck; popcheck.simulate('classic/epidemic', agents=9, cover=90, steps=10**14, threads=1)"
        with subprocess.Popen([sys.executable, "-B", "-c", script], stderr=subprocess.PIPE, text=True,
                              env={**os.environ, "PYTHONPATH": str(ROOT / "python")}) as python:
            self.addCleanup(python.kill)
            self.assertRegex(python.stderr.readline(), r"^\[\d+ s\] ")
            child, = Path(f"/proc/{python.pid}/task/{python.pid}/children").read_text().split()
            python.send_signal(signal.SIGINT)
            self.assertIn("KeyboardInterrupt", python.stderr.read())
        time.sleep(0.1)
        self.assertFalse(Path("/proc", child).exists())


if __name__ == "__main__":
    unittest.main()
