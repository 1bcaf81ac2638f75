"""Each file in tests/cases/ states its own expected result in its header:

    // check: ARGUMENTS          starts a run, with and without symmetry; what follows is about that run
    // violated: a b             all other properties hold, unless they are listed as
    // inconclusive: c
    // bounds: d=2 e=none
    // configurations: 12        or any other key of the JSON report
    // says: TEXT                is in the terminal report
    // error: LINE:COLUMN: TEXT  instead of a result
"""

import re
import unittest

from program import ROOT, ProgramTest, entry, verdicts


def runs_of(path):
    runs = []
    for key, value in re.findall(r"^// ([a-z_]+): (.*)$", path.read_text(), re.MULTILINE):
        if key == "check":
            runs.append({})
        runs[-1].setdefault(key, []).append(value)
    return runs


class Cases(ProgramTest):
    def run_case(self, path, expected, options):
        expected = dict(expected)
        command = f"check '{path}' {expected.pop('check')[0]} {options}"
        if "error" in expected:
            place, text = expected["error"][0].split(": ", 1)
            self.refused(command, f"{path.name}:{place}: error: ", text, "^")
            return
        listed = {name: verdict for verdict in ("violated", "inconclusive")
                  for name in " ".join(expected.pop(verdict, [])).split()}
        code = 1 if "violated" in listed.values() else 3 if listed else 0
        done = self.popcheck(command + " --json report.json --traces traces", code)
        report = self.read_json("report.json")
        self.assertEqual({name: found for name, found in verdicts(report).items() if found != "holds"}, listed)
        for name, figure in (item.split("=") for item in " ".join(expected.pop("bounds", [])).split()):
            value = None if figure == "none" else int(figure)
            self.assertEqual(entry(report, name)["bound"], {"lower": value, "upper": value}, name)
        for text in expected.pop("says", []):
            self.assertIn(text, " ".join((done.stdout + done.stderr).split()))
        for key, (value,) in expected.items():
            self.assertEqual(str(report[key]), value, key)
        for trace in (self.here / "traces").iterdir():
            self.popcheck(["replay", str(trace)])
            trace.unlink()

    def test_cases(self):
        paths = sorted((ROOT / "tests" / "cases").rglob("*.pop"))
        self.assertGreater(len(paths), 30)
        for path in paths:
            self.assertTrue(runs_of(path), f"{path} states no result")
            for expected in runs_of(path):
                for options in ("", "--no-symmetry"):
                    with self.subTest(f"{path.name} {expected['check'][0]} {options}"):
                        self.run_case(path, expected, options)


if __name__ == "__main__":
    unittest.main()
