"""That a reader finds what matters on a page, keeps their place, and can take a figure into a paper."""

import re
import shlex
import unittest

from page_test import SVG, UNSAFE_MUTEX, PageTest, browser, directory, with_class
from test_pages import GATE

STARVING = ["mutex", "--cover", "3,10,10", "--start", "any"]
LONG = ["counter.pop", "--agents", "10", "--fairness", "weak", "--property", "below"]


def luminance(colour):
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear))


class Reading(PageTest):
    def assert_in_view(self, selector):
        browser.settle()
        box = browser.box(selector)
        width, height = browser.evaluate("[innerWidth, innerHeight]")
        self.assertTrue(box["left"] >= 0 and box["top"] >= 0 and box["right"] <= width and box["bottom"] <= height, box)


class Why(Reading):
    def test_the_part_that_is_false(self):
        self.show("check", *UNSAFE_MUTEX)
        self.assertIn("a1.state = in, a2.state = in", browser.texts(".reasons li")[0])

    def test_a_wait_that_ends_unserved(self):
        self.show("check", *STARVING, "--property", "lockout_freedom")
        browser.press("0")
        self.assertEqual(browser.texts(".mark"), ["waiting begins", "lockout_freedom violated: the wait ends unserved"])
        self.assertIn("a1 is x in lockout_freedom.", browser.texts(".symbols text"))

    def test_hidden_and_shown(self):
        self.show("check", *STARVING, "--property", "safety", "--hide", "clock,*ctr", "--show", "tokens")
        self.assertEqual(browser.texts(".variables th[scope=row]"), ["token", "state", "tokens"])
        self.assertIn("tokens", browser.texts(".shown text"))
        figure = self.exported()
        self.assertTrue(with_class(figure, "fold"))
        self.assertLess(len(with_class(figure, "step")), 30)

    def test_the_construction_is_marked(self):
        self.show("impossibility", "mutex", "--cover", "3,3,3", code=0)
        browser.press("0")
        self.assertLessEqual({"C", "C′", "C′ again"}, set(browser.texts(".mark")))
        self.assertLessEqual({"e1", "e1, lifted"}, set(browser.texts(".bracket")))
        self.assertIn("x is a3, which is critical", " ".join(browser.texts(".symbols text")))

    def test_a_queue_and_the_last_meeting(self):
        self.show("check", "oppnet", "--agents", "2", "--fairness", "weak", "-D", "preset=printed",
                  "--property", "exclusion")
        self.assertEqual(len([name for name in browser.texts(".variables th") if name.startswith("queue")]), 1)
        self.assertTrue(browser.each(".variables td", "e.getBoundingClientRect().height < 30").count(False) == 0)
        self.assertEqual(len(set(browser.each(".lane", "e.lastChild.tagName + e.lastChild.textContent"))), 1)
        self.assertEqual(browser.each(".lane", "e.lastChild.tagName"), ["text", "text"])
        order = browser.each(".mark, .step, .lane", "e.classList[0]")
        self.assertEqual(order[0], "mark")  # and so beneath the rest

    def test_fit_says_what_it_leaves_out(self):
        self.show("check", *LONG)
        self.assertNotIn("left out", " ".join(browser.texts(".symbols text")))
        browser.press("0")
        self.assertIn("left out", " ".join(browser.texts(".symbols text")))

    def test_old_values_have_contrast(self):
        self.show("check", *UNSAFE_MUTEX)
        for scheme in ("light", "dark"):
            browser.prefer(scheme)
            colours = browser.each("del", "[getComputedStyle(e).color, getComputedStyle(e.parentNode).backgroundColor]")
            low, high = sorted(map(luminance, colours[0]))
            self.assertGreaterEqual((high + 0.05) / (low + 0.05), 4.5)


class Place(Reading):
    def test_the_table_stays_scrolled(self):
        self.show("simulate", "mutex", "--agents", "30", "--cover", "500", "--steps", "50", code=3)
        browser.each(".state", "e.scrollLeft = 300")
        browser.press("ArrowRight")
        self.assertEqual(browser.each(".state", "e.scrollLeft"), [300])

    def test_the_colourings_come_round(self):
        self.show("check", *UNSAFE_MUTEX)
        first = browser.texts(".legend text")
        browser.press("c")
        self.assertNotEqual(browser.texts(".legend text"), first)
        browser.press("c", "c")
        self.assertEqual(browser.texts(".legend text"), first)

    def test_keys_step_after_a_list_is_closed(self):
        self.show("check", *UNSAFE_MUTEX)
        colours, number = browser.texts(".legend text"), int(self.step().split()[1])
        browser.click("select[name=mobile]")
        browser.press("Escape")
        browser.settle()
        browser.press("ArrowLeft")
        self.assertEqual((browser.texts(".legend text"), int(self.step().split()[1])), (colours, number - 1))

    def test_a_step_is_typed_kept_and_linked_to(self):
        self.show("check", *STARVING)
        browser.click(".rows tr:nth-child(6) .opener")
        heading = browser.texts(".player h2")
        browser.evaluate("document.querySelector('input[name=step]').select()")
        browser.each("input[name=step]", "e.focus()")
        browser.press("4", "7", "Enter")
        self.assertIn("Step 47 of", self.step())
        browser.resize(600, 800)
        browser.settle()
        self.assertEqual(len(browser.texts(".cursor")), 1)
        self.assertIn("step=47", browser.evaluate("location.hash"))
        browser.reload()
        self.assertEqual(browser.texts(".player h2"), heading)
        self.assertIn("Step 47 of", self.step())

    def test_the_cursor_stays_in_a_narrower_window(self):
        self.show("check", *LONG)
        browser.resize(600, 800)
        browser.settle()
        browser.settle()
        self.assertLess(browser.box(".cursor")["right"], 600)

    def test_a_folded_trace_takes_no_keys(self):
        (directory / "popcheck.toml").write_text(GATE % "surprise")
        self.show("gate", "popcheck.toml")
        browser.press("Home")
        browser.click("summary")
        browser.press("End")
        self.assertEqual(self.step(), "The start")


class Figures(Reading):
    def test_it_is_laid_out_for_a_page_whatever_the_window(self):
        self.show("check", *STARVING, "--property", "safety")
        name, wide = browser.download("button[name=export-all]")
        self.assertEqual(name, "safety.svg")
        browser.resize(700, 800)
        browser.press("+")
        self.assertEqual(browser.download("button[name=export-all]")[1], wide)
        figure = self.exported()
        self.assertEqual(figure.get("width"), "122mm")
        points = 122 / 25.4 * 72 / float(figure.get("viewBox").split()[2])
        self.assertGreaterEqual(min(float(part.get("font-size", 99)) for part in figure.iter()) * points, 7)
        self.assertGreater(len(with_class(figure, "panel")), 3)
        self.assertLessEqual({"a meeting", "one with no effect", "an action", "ask", "leave"},
                             {text.text for text in figure.iter(SVG + "text")})


class Sweeps(Reading):
    def test_a_cell_shows_the_chosen_property_in_view(self):
        self.show("sweep", "mutex", "--cover", "3..6", "--agents", "3", "--design-for", "3,3,3")
        browser.choose("property", "safety")
        browser.click(".map tr:nth-child(4) td:nth-child(4) .cell")
        self.assertIn("(5,5,5)", browser.texts(".selection h2")[0])
        self.assertIn("Counterexample to safety", browser.texts(".player h2")[0])
        self.assert_in_view(".stage")
        browser.reload()
        self.assertIn("Counterexample to safety", browser.texts(".player h2")[0])

    def test_named_cases_have_traces_and_others_their_commands(self):
        self.show("sweep", "counter.pop", "--agents", "2", "--cover", "1..3", "-D", "top=3000,3001",
                  "--property", "below")
        for place in (1, 2):
            browser.click(f".map:nth-child({place}) .cell.bad")
            self.assertIn("Counterexample", browser.texts(".player h2")[0])
        browser.click(".map:nth-child(2) tr:last-child td:last-child .cell")
        self.run_program(*shlex.split(browser.texts(".rows code")[0])[1:], code=1)
        browser.open(directory / "trace.html")
        self.page = directory / "trace.html"
        self.assertIn("(3,3), clean start, top=3001", browser.texts("h1")[0])

    def test_bounds_are_plotted(self):
        self.show("sweep", "mutex", "--agents", "2..4", "--cover", "2*pairs", "--property", "bounded_waiting", code=0)
        self.assertEqual(browser.texts(".plot h3"), ["bounded_waiting"])
        self.assertEqual(browser.texts(".plot circle"), ["(2,2) : 0", "(6,6,6) : 2", "(12,12,12,12) : 4"])
        browser.choose("across", "greatest cover time")
        self.assertIn("greatest cover time", browser.texts(".plot text"))

    def test_no_line_passes_over_an_infinite_bound(self):
        self.show("sweep", "classic/epidemic", "--agents", "2..4", "--fairness", "global",
                  "--expected-time", "done and n != 3", code=0)
        self.assertEqual(len(browser.texts(".plot .infinite")), 1)
        self.assertEqual((len(browser.texts(".plot circle")), browser.texts(".plot polyline")), (2, []))


if __name__ == "__main__":
    unittest.main()
