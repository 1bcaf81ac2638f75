"""What the pages show, and how they are used."""

import os
import re
import unittest
from xml.etree import ElementTree

from page_test import COUNTER, MARKUP, UNSAFE_MUTEX, PageTest, browser, directory, with_class

GATE = """
version = 1

[[check]]
name = 'sound'
model = "mutex"
cover = "4,4,4"
expect = { safety = "holds" }

[[check]]
name = '%s'
model = "mutex"
cover = "4,4,4"
expect = { used = "violated" }
"""


class Traces(PageTest):
    def test_counterexample_opens_at_its_violation(self):
        self.show("check", *UNSAFE_MUTEX)
        self.assertEqual(browser.texts(".rows .badge"), ["violated", "holds"])
        self.assertEqual(browser.texts(".lane > text:first-child"), ["base", "a1", "a2"])
        steps = int(re.fullmatch(r"Counterexample to safety: (\d+) steps", browser.texts(".player h2")[0])[1])
        self.assertEqual(len(browser.texts(".diagram .step")), steps)
        self.assertEqual(browser.texts(".mark.bad"), ["safety violated"])
        self.assertIn(f"Step {steps} of {steps}", self.step())
        self.assertIn("registered → in", browser.texts(".changed"))
        self.assertIn("rule grant(base, x) {", "".join(browser.texts(".code pre")))

    def test_keys_step(self):
        self.show("check", *UNSAFE_MUTEX)
        browser.press("Home", "ArrowLeft")
        self.assertEqual(self.step(), "The start")
        self.assertEqual(browser.texts(".changed"), [])
        browser.press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
        self.assertIn("Step 2 of", self.step())
        browser.press("Home")
        browser.press("ArrowRight", shift=True)
        self.assertIn("does ask", self.step())
        self.assertEqual(browser.texts(".changed"), ["neutral → request"])
        self.assertIn("action ask(x)", browser.texts(".code pre")[0])
        browser.press("]")
        self.assertIn("safety violated", self.step())

    def test_deadlines_count_meetings_and_not_actions(self):
        self.show("check", *UNSAFE_MUTEX)
        steps = len(browser.texts(".diagram .step"))
        left = {"base–a1": 5, "base–a2": 5, "a1–a2": 5}
        browser.press("Home")
        for _ in range(steps):
            browser.press("ArrowRight")
            if met := re.search(r"(\w+) meets (a\d)", self.step()):
                left = {pair: 5 if pair == "–".join(met.groups()) else n - 1 for pair, n in left.items()}
            self.assertEqual(browser.texts(".deadlines li"), [f"{pair}{n} of 5" for pair, n in left.items()])

    def test_reader_picks_the_colouring(self):
        self.show("check", *UNSAFE_MUTEX)
        self.assertIn("registered", browser.texts(".lane text"))
        browser.choose("mobile", "token")
        self.assertEqual(browser.texts(".legend text"), ["token", "false", "true"])
        self.assertEqual(len(set(browser.each(".lane rect", "e.getAttribute('fill')"))), 2)

    def test_export_is_the_same_in_the_dark(self):
        self.show("check", *UNSAFE_MUTEX)
        colours = "[getComputedStyle(e).backgroundColor, e.querySelector('.lane rect').getAttribute('fill')]"
        light, on_paper = browser.each("body", colours)[0], self.exported()
        self.assertEqual(len(with_class(with_class(on_paper, "panel")[0], "lane")), 3)
        self.assertEqual(len(with_class(on_paper, "step")), len(browser.texts(".diagram .step")))
        self.assertEqual(with_class(on_paper, "cursor"), [])
        browser.prefer("dark")
        self.assertEqual(set(light) & set(browser.each("body", colours)[0]), set())
        self.assertEqual(ElementTree.tostring(self.exported()), ElementTree.tostring(on_paper))

    def test_each_property_shows_its_trace(self):
        self.show("check", "counter.pop", "--agents", "3", "--fairness", "weak", "-D", "top=4")
        browser.click(".rows tr:nth-child(2) .opener")
        self.assertEqual(browser.texts(".bracket"), ["loop, for ever"])
        self.assertIn("There are no deadlines", browser.texts(".deadlines")[0])
        browser.click(".rows tr:nth-child(3) .opener")
        self.assertEqual(len(browser.texts(".player")), 1)
        self.assertIn("counted", browser.texts(".diagram text"))

    def test_arbitrary_start_has_its_fair_loop(self):
        self.show("check", "mutex", "--cover", "3,10,10", "--start", "any", "--property", "safety")
        self.assertEqual(browser.texts(".bracket"), ["fair loop, as often as one likes"])

    def test_error_in_a_step(self):
        (directory / "overflow.pop").write_text(COUNTER.replace("min(base.met + 1, top)", "base.met + 1"))
        self.show("check", "overflow.pop", "--cover", "3,3,3", "-D", "top=2")
        browser.click(".rows tr:last-child .opener")
        self.assertEqual(browser.texts(".mark.bad"), ["error"])
        self.assertIn("overflow.pop:5:", browser.texts(".player .prose")[0])

    def test_check_without_traces(self):
        self.show("check", "mutex", "--cover", "3,3,3", "--property", "safety", code=0)
        self.assertEqual(browser.texts("header .badge"), ["holds"])
        browser.press("ArrowRight")
        self.assertEqual(browser.texts(".player"), [])

    def test_ten_agents_and_two_thousand_steps(self):
        self.show("check", "counter.pop", "--agents", "10", "--fairness", "weak", "--property", "below")
        self.assertEqual(len(browser.texts(".lane")), 10)
        self.assertIn("Step 2000 of 2000", self.step())
        in_view = len(browser.texts(".diagram .step"))
        self.assertTrue(35 < in_view < 120, in_view)
        self.assertEqual(len(with_class(self.exported("export-view"), "step")), in_view)
        self.assertEqual(len(with_class(self.exported(), "step")), 2000)
        browser.click(".overview")
        self.assertAlmostEqual(int(self.step().split()[1]), 1000, delta=5)
        browser.press("0")
        self.assertEqual(browser.each(".overview", "e.hidden"), [True])
        self.assertEqual(browser.texts(".mark.bad"), ["below violated"])
        self.assertTrue(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))

    def test_replay(self):
        self.run_program("check", *UNSAFE_MUTEX, "--traces", "traces", code=1)
        self.show("replay", "traces/safety.json", code=0)
        self.assertEqual(browser.texts(".mark.bad"), ["safety violated"])

    def test_users_text_stays_text(self):
        # A directory gives the path its slash.
        name = b"<!--<script>\"'&\x01\xff\xef\xbf\xbf</script>.pop"
        path = directory / os.fsdecode(name)
        path.parent.mkdir()
        path.write_text(COUNTER.replace("{ base.met =", "{ // " + MARKUP + "\n base.met ="))
        self.show("check", name, "--cover", "3,3,3", "-D", "top=2 // " + MARKUP, "--property", "below")
        self.assert_no_markup()
        shown = "<!--<script>\"'&\\x01\\xff\\xef\\xbf\\xbf</script>.pop"
        self.assertIn(shown, browser.evaluate("document.title"))
        self.assertIn(shown, browser.texts("h1")[0])
        self.assertIn(MARKUP, browser.texts("h1")[0])
        self.assertIn(shown, browser.texts(".code figcaption")[0])
        self.assertIn(MARKUP, browser.texts(".code pre")[0])
        self.exported()


class Impossibility(PageTest):
    def test_s1_is_above_s2_and_aligned(self):
        self.show("impossibility", "mutex", "--cover", "3,3,3", code=0)
        self.assertEqual(browser.texts(".panel > text:first-child"), ["S1", "S2"])
        self.assertEqual(browser.each(".panel", "e.querySelectorAll('.lane').length"), [3, 4])
        boxes = dict(browser.each(".mark", "[e.textContent, e.children[1].getBoundingClientRect().toJSON()]"))
        self.assertEqual(boxes["C"]["left"], boxes["C′ again"]["left"])
        self.assertLess(boxes["C"]["bottom"], boxes["C′ again"]["top"])
        browser.press("ArrowRight")
        self.assertIn("S1 · Step 1 of", browser.texts(".inspector h3")[0])
        browser.press("Home")
        self.assertEqual(browser.texts(".inspector h3")[0], "S1 · has not begun")
        self.assertEqual({len(with_class(panel, "lane")) for panel in with_class(self.exported(), "panel")}, {3, 4})

    def test_premise_that_fails_shows_its_counterexample(self):
        self.show("impossibility", "mutex", "--cover", "3,10,10")
        self.assertEqual(browser.texts("header .badge"), ["premise fails"])
        self.assertEqual(browser.texts(".mark.bad"), ["safety violated"])


class Sweeps(PageTest):
    def cells(self):
        return browser.each(".map td .cell", "[e.className, e.title]")

    def test_heat_map_leads_to_a_trace(self):
        self.show("sweep", "mutex", "--agents", "2", "--cover", "1..4", "--start", "any")
        self.assertEqual(browser.texts(".map th[scope=row]"), ["1", "2", "3", "4"])
        for place, (kind, title) in enumerate(self.cells()):
            verdict = "violated" if "bad" in kind else "holds"
            self.assertEqual(title, f"{verdict}: ({place // 4 + 1},{place % 4 + 1})")
        browser.click(".map .cell.bad")
        self.assertIn("Counterexample", browser.texts(".player h2")[0])
        browser.choose("property", "no_errors")
        self.assertEqual({kind for kind, _ in self.cells()}, {"cell good"})

    def test_a_map_for_each_parameter_value(self):
        self.show("sweep", "counter.pop", "--agents", "3", "--cover", "3..4", "-D", "top=1,2")
        self.assertEqual(browser.texts(".map h3"), ["3 agents, top=1", "3 agents, top=2"])

    def test_no_cover_times(self):
        self.show("sweep", "counter.pop", "--agents", "2..4", "--fairness", "weak", "-D", "top=1,5")
        self.assertEqual(browser.texts(".map th"), ["2", "3", "4", "top=1", "top=5"])
        browser.choose("property", "brief")
        self.assertEqual([kind for kind, _ in self.cells()], ["cell good"] + ["cell bad"] * 5)
        self.assertEqual(browser.texts(".map .cell.good"), ["1"])


class Gates(PageTest):
    def test_surprise_comes_first_with_its_trace(self):
        (directory / "popcheck.toml").write_text(GATE % MARKUP)
        self.show("gate", "popcheck.toml")
        self.assertEqual(browser.texts("summary .badge"), ["failed", "passed"])
        self.assertEqual(browser.each(".case", "e.open"), [True, False])
        self.assertIn(MARKUP, browser.texts("summary")[0])
        self.assert_no_markup()
        self.assertIn("Witness for used", browser.texts(".case .player h2")[0])


if __name__ == "__main__":
    unittest.main()
