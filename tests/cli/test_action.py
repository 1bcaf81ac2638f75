"""The steps of action.yml, as a runner would take them. The build is a stand-in that copies the tested program."""

import re
import shutil
import subprocess
import unittest

from program import ENVIRONMENT, POPCHECK, ROOT, ProgramTest, gate

BUILD = f'#!/bin/sh\ncd "$(dirname "$0")/.." && mkdir -p build && cp "{POPCHECK}" build && echo "$*" >> ../builds\n'


class Action(ProgramTest):
    def setUp(self):
        super().setUp()
        for folder in ("cmake", "verifier", "models", "properties", "scripts"):
            shutil.copytree(ROOT / folder, self.here / "action" / folder)
        shutil.copy(ROOT / "CMakeLists.txt", self.here / "action")
        self.write("action/scripts/build", BUILD)
        self.write("work/popcheck.toml", gate('cover = "3,3,3"', name="a b"))

    def job(self, **inputs):
        """The exit code, and the outputs of the first step."""
        self.write("outputs", "")
        environment = {**ENVIRONMENT, "GITHUB_ACTION_PATH": str(self.here / "action"), **inputs,
                       "GITHUB_OUTPUT": str(self.here / "outputs"), "RUNNER_TEMP": str(self.here / "temp")}
        steps = re.findall(r"run: '(.*)'", (ROOT / "action.yml").read_text())
        self.assertEqual(len(steps), 3)
        done = subprocess.run(["bash", "-ec", "\n".join(steps)], cwd=self.here / "work", env=environment,
                              capture_output=True, timeout=120)
        return done.returncode, dict(line.split("=", 1) for line in (self.here / "outputs").read_text().splitlines())

    def builds(self):
        return (self.here / "builds").read_text().splitlines()

    def test_it_builds_once_for_each_text_of_the_sources(self):
        code, first = self.job()
        self.assertEqual((code, first["folder"]), (0, str(self.here / "temp/popcheck-gate")))
        self.assertTrue(list((self.here / "temp/popcheck-gate").glob("libtbb*")))
        shutil.rmtree(self.here / "action/build")
        self.assertEqual((self.job(), self.builds()), ((0, first), ["popcheck_cli"]))
        self.write("action/models/new.pop", "")
        self.assertNotEqual(self.job()[1]["key"], first["key"])
        self.assertEqual(len(self.builds()), 2)

    def test_the_gate_decides_the_job(self):
        self.write("work/my gate.toml", gate('cover = "3,3,3"', 'expect = { safety = "violated" }'))
        self.assertEqual(self.job(POPCHECK_FILE="my gate.toml")[0], 1)

    def test_options_are_words_and_no_commands(self):
        self.assertEqual(self.job(POPCHECK_OPTIONS="--only \\\n 'a b'\n--html '$(touch ran).html'")[0], 0)
        self.assertEqual(sorted(path.name for path in (self.here / "work").iterdir()),
                         ["$(touch ran).html", "popcheck.toml"])
        self.assertEqual(self.job(POPCHECK_OPTIONS="--only 'a b")[0], 2)

    def test_no_action_runs_on_node_20(self):
        text = (ROOT / "action.yml").read_text() + (ROOT / "docs/gate.md").read_text()
        versions = re.findall(r"uses: actions/(?:cache|checkout)\S*@v(\d+)", text)
        self.assertEqual([int(version) >= 5 for version in versions], [True] * 3)


if __name__ == "__main__":
    unittest.main()
