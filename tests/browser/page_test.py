"""Makes pages with the command line, and opens them in a headless browser.

POPCHECK names the program, and POPCHECK_BROWSER is chromium or firefox."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from chromium import Chromium
from firefox import Firefox

DRIVERS = {"chromium": (Chromium, "chromium", "chromium-browser"), "firefox": (Firefox, "firefox-esr", "firefox")}
SKIPPED = 77  # to ctest
SVG = "{http://www.w3.org/2000/svg}"
UNSAFE_MUTEX = ["mutex", "--cover", "5,5,5", "--design-for", "3,3,3", "--property", "safety"]
MARKUP = "</script><!--<script> <b id=\"injected\"> &amp; {{script}} ]]>"

COUNTER = """
param top = 2000
base { met: 0..top = 0 }
agent { odd: bool = false }
rule tally(base, x) { base.met = min(base.met + 1, top) }
property below: always base.met < top
property forgets: base.met == top leadsto base.met == 0
property brief: at most 2 steps where meeting while base.met < top
"""


def start_browser(name):
    driver, *commands = DRIVERS[name]
    found = next(filter(None, map(shutil.which, commands)), None)
    if not found:
        print(f"there is no {name} on PATH, so the pages are not tested in it")
        sys.exit(SKIPPED)
    return driver(found, directory)


program = os.path.abspath(shutil.which(os.environ.get("POPCHECK", "popcheck")) or "build/popcheck")
directory = Path(tempfile.mkdtemp(prefix="popcheck-pages-"))
atexit.register(shutil.rmtree, directory, ignore_errors=True)
(directory / "counter.pop").write_text(COUNTER)
browser = start_browser(os.environ.get("POPCHECK_BROWSER", "chromium"))
atexit.register(browser.close)


class PageTest(unittest.TestCase):
    def run_program(self, *arguments, code):
        done = subprocess.run([program, *arguments], cwd=directory, capture_output=True, timeout=120)
        self.assertEqual(done.returncode, code, done.stderr.decode(errors="replace"))

    def show(self, *arguments, code=1):
        self.page = directory / f"{self.id()}.html"
        self.run_program(*arguments, "--html", self.page, code=code)
        self.page.read_bytes().decode("utf-8")
        browser.resize(1280, 800)
        browser.open(self.page)
        browser.prefer("light")

    def tearDown(self):
        browser.settle()
        self.assertEqual(browser.errors, [])
        if hasattr(self, "page"):
            self.assertEqual(browser.requests, [self.page.as_uri()])

    def step(self):
        return browser.texts(".inspector h3")[-1]

    def exported(self, name="export-all"):
        root = ElementTree.fromstring(browser.download(f"button[name={name}]")[1])
        self.assertEqual(root.tag, SVG + "svg")
        return root

    def assert_no_markup(self):
        self.assertEqual(browser.each("#injected", "e.tagName"), [])
        self.assertEqual(len(browser.each("script", "e.type")), 2)


def with_class(root, name):
    return [element for element in root.iter() if name in element.get("class", "").split()]
