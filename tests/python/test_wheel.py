"""The wheel in dist/, in a fresh environment outside the checkout. scripts/wheel makes it, and CI does so first."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / "build/python/bin/python"
WHEELS = sorted((ROOT / "dist").glob("popcheck-*.whl"), key=os.path.getmtime)
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("POPCHECK", "GITHUB_"))}

FRAMES = """
import popcheck
trace = popcheck.check("mutex", cover=(3, 10, 10), start="any")["safety"].trace
frame = trace.to_pandas()
assert len(frame) == len(trace.steps) + 1 and list(frame.iloc[-1][["a1.state", "a2.state"]]) == ["in", "in"], frame
assert frame["event"][0] == "start" and "base a1" in set(frame["agents"])
runs = popcheck.simulate("classic/epidemic", agents=9, fairness="global", until="done", runs=50, steps=20)
frame = runs.to_pandas()
assert len(frame) == 50 and 0 < frame["meetings"].isna().sum() == runs.json["until"]["unfinished"] < 50
"""


class Wheel(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.here = Path(folder.name)
        subprocess.run([TOOLS, "-m", "venv", "--system-site-packages", cls.here / "env"], check=True)
        cls.output("pip", "install", "--no-index", WHEELS[-1])

    @classmethod
    def output(cls, program, *arguments):
        environment = {**ENVIRONMENT, "PATH": f"{cls.here}/env/bin:{os.environ['PATH']}"}
        return subprocess.check_output([program, *arguments], cwd=cls.here, env=environment, text=True)

    def test_the_readme(self):
        example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
        self.assertIn("violated", self.output("python", "-c", example))

    def test_data_frames(self):
        self.output("python", "-c", FRAMES)

    def test_the_notebook(self):
        self.output("python", "-c", "import sys, nbclient, nbformat; book = nbformat.read(sys.argv[1], 4); "
                    "nbclient.execute(book); assert 'image/png' in str(book) and 'srcdoc' in str(book)",
                    ROOT / "examples/leader_election.ipynb")

    def test_it_needs_only_the_c_library(self):
        self.assertRegex(self.output("popcheck", "--version"), r"^popcheck \d")
        program, = self.here.glob("env/lib/python3.??/site-packages/popcheck/bin/popcheck")
        loaded = self.output("sh", "-c", f"LD_DEBUG=libs {program} prove classic/epidemic --fairness global 2>&1")
        libraries = re.findall(r"calling init: (\S+)", loaded)
        self.assertTrue(any("libz3" in path for path in libraries))
        self.assertEqual([path for path in libraries
                          if not path.startswith(str(self.here)) and not re.search(r"/(ld-|lib[cm]\.)", path)], [])


if __name__ == "__main__":
    if not WHEELS or not any(TOOLS.parents[1].glob("conda-meta/nbclient-*")):
        sys.exit(77)
    unittest.main()
