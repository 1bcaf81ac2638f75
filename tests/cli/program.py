"""Runs the program as a user would, each test in a directory of its own."""

import json
import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
POPCHECK = str(Path(os.environ.get("POPCHECK", ROOT / "build" / "popcheck")).resolve())
SANITIZED = bool(os.environ.get("POPCHECK_SANITIZE"))
# A run under GitHub Actions must not write these tests' surprises into the job's own summary.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")}
if SANITIZED:  # the leak checker can crash on the thread-local storage of a library that is loaded late, as Z3 is
    ENVIRONMENT["ASAN_OPTIONS"] = ENVIRONMENT.get("ASAN_OPTIONS", "") + ":intercept_tls_get_addr=0"


def verdicts(report):
    return {entry["name"]: entry["verdict"] for entry in report["properties"]}


def entry(report, name):
    return next(found for found in report["properties"] if found["name"] == name)


def gate(*lines, model="mutex", name="one"):
    return "\n".join(["[[check]]", f"name = {json.dumps(name)}", f"model = {json.dumps(model)}", *lines, ""])


class ProgramTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.here = Path(directory.name)

    def write(self, name, content):
        path = self.here / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read_json(self, name):
        return json.loads((self.here / name).read_text())

    def page(self, name):
        """The report that a page draws."""
        return json.loads(re.search(r'id="report"[^>]*>(.*?)</script>', (self.here / name).read_text(), re.S)[1])

    def start(self, command, **options):
        options = {"stdout": subprocess.DEVNULL, "env": ENVIRONMENT, **options}
        process = subprocess.Popen([POPCHECK, *command.split()], cwd=self.here, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def interrupt(self, process, sign):
        """Once the file `sign` shows that the program is under way."""
        while not (self.here / sign).exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)

    def popcheck(self, command, code=0, env=None, **options):
        """`command` is a list of words or a line; `code` is the exit code to expect, or None for any."""
        words = shlex.split(command) if isinstance(command, str) else command
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.here, **options}
        done = subprocess.run([POPCHECK, *words], env={**ENVIRONMENT, **(env or {})}, encoding="utf-8",
                              timeout=8000 if SANITIZED else 800, **options)
        self.assertNotIn("internal error", done.stderr or "")
        self.assertIn(done.returncode, (0, 1, 2, 3) if code is None else (code,),
                      f"popcheck {command}\n{done.stdout}\n{done.stderr}"[-3000:])
        return done

    def report(self, command, code=0):
        return json.loads(self.popcheck(command + " --json -", code).stdout)

    def refused(self, command, *phrases):
        message = self.popcheck(command, 2).stderr
        for phrase in phrases:
            self.assertIn(phrase, message)
        return message
