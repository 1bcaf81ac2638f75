"""The language server with a real client, set up by the lines of docs/editors.md."""

import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from client import POPCHECK, ROOT, ServerTest

MODEL = """import "models/mutex.pop"
// Whether it is inside.
def busy(x) = critical(x) and x.id == 0
property q: /* 𝒜é */ always all(x | not bisy(x))"""


class Neovim(ServerTest):
    def test_a_session(self):
        self.write("é m.pop", MODEL)
        self.write("init.lua", re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)[1])
        path = f"{Path(POPCHECK).parent}:{os.environ['PATH']}"
        subprocess.run(["nvim", "--headless", "-n", "-i", "NONE", "-u", "init.lua", "é m.pop", "-c",
                        f"luafile {Path(__file__).with_name('session.lua').resolve()}"], cwd=self.here, timeout=120,
                       env={**self.environment, "PATH": path, "XDG_STATE_HOME": self.here}, stdin=subprocess.DEVNULL,
                       check=True)
        seen = self.read_json("seen.json")
        self.assertNotIn("failure", seen)
        self.assertEqual(seen["marked"], "bisy")
        self.assertEqual(seen["hover"], "def busy(x): bool\n\nWhether it is inside.")
        self.assertLessEqual({"state", "token", "id"}, set(seen["offered"]))
        self.assertEqual(seen["outline"], ["models/mutex.pop", "busy", "q"])
        self.assertEqual(seen["text"], MODEL.replace("busy", "taken").replace("bisy", "taken"))
        self.assertRegex(seen["definition"], r"^def critical\(")


if __name__ == "__main__":
    if not shutil.which("nvim"):
        sys.exit(77)
    unittest.main()
