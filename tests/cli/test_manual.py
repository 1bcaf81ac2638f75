"""Follows each page of the manual in an empty directory.

A block that is introduced by a file name and a colon is saved under that name. In a `console` block each command is
run, and the lines under it must appear in its output, in order. Those that start with "> " are also its input.
"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

from program import POPCHECK, ROOT, ProgramTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


class Manual(ProgramTest):
    def run_command(self, command, lines):
        if command.startswith("python3 "):
            return subprocess.run([sys.executable, *command.split()[1:]], cwd=self.here, capture_output=True, text=True,
                                  check=True, env={"PATH": str(Path(POPCHECK).parent)})
        done = self.popcheck(command.split("popcheck ", 1)[1], None, input=lines)
        self.assertNotEqual(done.returncode, 2, done.stderr)
        return done

    def follow(self, page):
        commands = 0
        for name, language, text in BLOCK.findall(page.read_text()):
            if name:
                self.write(name, text)
            for command, *shown in (part.splitlines() for part in re.split(r"^\$ ", text, flags=re.M)[1:]):
                self.assertEqual(language, "console")
                done = self.run_command(command, "".join(line[2:] + "\n" for line in shown if line.startswith("> ")))
                if page.name == "README.md":
                    self.assertNotIn("warning", (done.stdout + done.stderr).lower(), command)
                rest = done.stdout
                for line in (line for line in shown if line != "..."):
                    self.assertIn(line, rest, f"{command}\n{done.stdout[-3000:]}")
                    rest = rest[rest.index(line) + len(line):]
                commands += 1
        return commands

    def test_commands(self):
        commands = 0
        for page in PAGES:
            with self.subTest(page.name):
                self.setUp()
                commands += self.follow(page)
        self.assertGreater(commands, 20)

    def test_links(self):
        for page in [*PAGES, ROOT / "bench" / "README.md"]:
            for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")


if __name__ == "__main__":
    unittest.main()
