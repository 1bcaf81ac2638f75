"""What a referee needs to have a result again."""

import hashlib
import json
import os
import subprocess
import unittest
from pathlib import Path

from program import ENVIRONMENT, POPCHECK, ROOT, ProgramTest, gate

MODEL = b'\xef\xbb\xbfimport "models/classic/epidemic.pop"\r\nparam k = 1\r\n'
MODEL += b"property few: always count(x | x.informed) < 3\r\n"


def timeless(value):
    if isinstance(value, list):
        return [timeless(part) for part in value]
    if isinstance(value, dict):
        return {key: timeless(part) for key, part in value.items() if key != "seconds"}
    return value


class Provenance(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("it's.pop", MODEL)

    def again(self, command):
        path = f"{Path(POPCHECK).parent}:{os.environ['PATH']}"
        done = subprocess.run(command + " --json -", shell=True, cwd=self.here, env={**ENVIRONMENT, "PATH": path},
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        return json.loads(done.stdout)

    def test_its_command_gives_the_result_again(self):
        self.write("popcheck.toml", gate("cover = [3, 3, 3]", 'expect = { few = "violated" }', model="it's.pop"))
        model = '"it\'s.pop" -D k=-2'
        for command, script in ((f"check {model} --cover 3,3,3 --no-symmetry --traces t --init=-k==2", ""),
                                (f"simulate {model} --agents 4 --fairness global --until 'done and true' --seed 5", ""),
                                (f"sweep {model} --agents 3 --cover 3..4 --property few --resume journal", ""),
                                (f"step {model} --cover 3,3,3",
                                 "meet a0 a1\nsave s.json\nback\nshow\nmeet a0 a2 # why\n"),
                                ("gate", ""), ("replay t/few.json", ""), ("schedule 4, 4, 4", "")):
            with self.subTest(command):
                first = json.loads(self.popcheck(command + " --threads 1 --json -", None, input=script).stdout)
                self.assertEqual(timeless(self.again(first["provenance"]["command"])), timeless(first))
        self.assertFalse((self.here / "s.json").read_text().count("provenance"))

    def test_it_is_the_same_for_any_threads_and_outputs(self):
        command = ["check", "it's.pop", "--cover", "3,3,3", "--json", "out.json"]
        self.popcheck(command, 1)
        plain = self.read_json("out.json")["provenance"]
        self.popcheck([*command, "--threads=2", "-q", "--html", "p.html", "--tikz", "t.tex", "--hide", "informed"], 1)
        self.assertEqual(self.read_json("out.json")["provenance"], plain)
        self.assertEqual("popcheck " + plain["version"], self.popcheck("--version").stdout.strip())
        bundled = "models/classic/epidemic.pop"
        files = (("it's.pop", MODEL), (bundled, (ROOT / bundled).read_bytes()))
        self.assertEqual(plain["sources"], [{"name": name, "sha256": hashlib.sha256(content).hexdigest()}
                                            for name, content in files])
        shown = self.page("p.html")["provenance"]
        self.assertIn("property few", shown["sources"][0].pop("text"))
        shown["sources"][1].pop("text")
        self.assertEqual(shown, plain)


if __name__ == "__main__":
    unittest.main()
