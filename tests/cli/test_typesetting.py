"""Figures and tables, through LaTeX; and cover times that grow with the population."""

import re
import shutil
import subprocess
import unittest

from program import ProgramTest, gate

DOCUMENT = r"\documentclass{article}\usepackage{tikz,booktabs}\textwidth=122mm\begin{document}Text\par %s\end{document}"
NAME = r"a%b\end{document}$_#&~^{<|>--é☃.pop"
MODEL = """pairs ordered
param the_top = 2
agent { my_state: {at_rest, in_use} = at_rest; k: -1..1 = -1 }
action take_it(x) { x.my_state = in_use }
rule r(x, y) { if x.my_state == in_use { y.k = 1 } }
property no_two: always count(x | x.k == 1) < the_top
property how_long: bounded steps where took(take_it) and changed while true
"""


@unittest.skipUnless(shutil.which("pdflatex") and shutil.which("pdftotext"), "it needs pdflatex and pdftotext")
class Typesetting(ProgramTest):
    def typeset(self, *names):
        """The text of the pages."""
        self.write("paper.tex", DOCUMENT % "".join(rf"\input{{{name}}}" for name in names))
        done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"], cwd=self.here,
                              capture_output=True, errors="replace", timeout=300)
        self.assertEqual(done.returncode, 0, done.stdout[-2000:])
        self.assertNotIn("Overfull", done.stdout)
        return subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=self.here, text=True)

    def test_figures_of_each_command(self):
        self.popcheck("check mutex --cover 3,10,10 --start any --property safety --tikz a.tex --traces t", 1)
        self.popcheck("replay t/safety.json --hide 'clock,*ctr' --show tokens --tikz b.tex")
        self.popcheck("impossibility mutex --cover 3,3,3 --tikz c.tex")
        self.popcheck("simulate mutex --agents 12 --cover 70 --steps 40 --tikz d.tex", 3)
        self.popcheck("step mutex --cover 3,3,3 --tikz e.tex", input="")
        self.assertIn("no trace", self.popcheck("check mutex --cover 3,3,3 --property safety --tikz f.tex").stderr)
        self.assertIn("not 'x.token'",
                      self.popcheck("replay t/safety.json --show x.state --show x.token --tikz h").stderr)
        text = self.typeset(*"abcdef")
        for phrase in ("safety violated", "a meeting", "one with no effect", "an action", "steps that change nothing",
                       "e1, lifted", "a11", "nothing to show"):
            self.assertIn(phrase, text.replace("\ufb00", "ff"))
        whole, folded = ((self.here / name).read_text() for name in ("a.tex", "b.tex"))
        self.assertEqual(len(re.findall(r"^\\pop(link|action)", whole, re.M)), 152)
        self.assertGreater(whole.count("{tikzpicture}"), 2 * folded.count("{tikzpicture}"))

    def test_a_figure_draws_the_graph(self):
        self.write("m.pop", "pairs ordered\nagent { s: {well, very_ill} = if id == 0 then very_ill else well }\n"
                            "rule r(x, y) { y.s = x.s }\nproperty p: always count(x | x.s == very_ill) < 3\n")
        for agents in (5, 20, 21):
            self.popcheck(f"simulate m.pop --graph ring --agents {agents} --fairness global --steps 9 "
                          f"--tikz {agents}.tex", None)
        self.assertEqual((self.here / "5.tex").read_text().count("-latex"), 2 * 5)
        text = self.typeset("5", "20", "21")
        self.assertEqual(text.count("at the start"), 2)
        self.assertIn("drawn for up to 20 agents", text)

    def test_many_agents_fit_a_page(self):
        self.write("m.pop", "agent { ill: bool = false }\nrule r(x, y) { x.ill = true }\nproperty p: always true\n")
        for agents in (24, 25, 950):
            self.popcheck(f"simulate m.pop --agents {agents} --fairness global --steps 60 --tikz {agents}.tex", None)
            self.assertEqual((self.here / f"{agents}.tex").read_text().count("\n\\poplink"), 60)
        self.assertRegex(self.typeset("24", "25", "950"), r"9\d\d other agents, at the end of this row: \d+ . false")

    def test_each_value_has_its_colour_in_the_key(self):
        for kind, values in (("0..29", range(30)), ("", [f"v{i}" for i in range(30)])):
            kind = kind or "{" + ", ".join(values) + "}"
            moves = " else ".join(f"if x.v == {a} {{ x.v = {b} }}" for a, b in zip(values, values[1:]))
            self.write("m.pop", f"agent {{ v: {kind} = {values[0]} }}\nrule r(x, y) both ways {{ {moves} }}\n"
                                f"property p: always all(x | x.v != {values[-1]})\n")
            self.popcheck("check m.pop --cover 1,1 --tikz a.tex", 1)
            key = dict(re.findall(r"\\fill\[(.*?)\]\(0,0.3\).*?~(\w+)", (self.here / "a.tex").read_text()))
            self.assertEqual(list(key.values()), [str(value) for value in values])
            self.typeset("a")

    def test_the_step_with_an_error_is_not_pale(self):
        self.write("m.pop", "agent { v: 0..60 = 0 }\nrule r(x, y) both ways { x.v += 1 }\n")
        self.popcheck("check m.pop --cover 1,1 --property no_errors --tikz a.tex", 1)
        self.assertEqual(re.findall(r"^\\poplink\{(\w+)", (self.here / "a.tex").read_text(), re.M)[-1], "poperror")
        self.assertIn("61 values in order, from 0 to 60", self.typeset("a"))

    def test_a_table_fits_its_pages(self):
        self.popcheck("sweep mutex --agents 3 --cover 3..6 --design-for 3,3,3 -D relay=faster,nobody "
                      "-D switch_reloads=true --start any --stabilization-time --coverage --latex a.tex", 1)
        self.assertEqual(self.typeset("a").count("violated:"), (self.here / "a.tex").read_text().count("violated:"))

    def test_users_text_stays_text(self):
        self.write(NAME, MODEL)
        system = [NAME, "--agents", "3", "--fairness", "weak"]
        self.popcheck(["check", *system, "--show", "x.k % 2 ≤ 0 // ]\\par", "--tikz", "a.tex"], 1)
        self.popcheck(["sweep", *system, "-D", "the_top=1..45,7 % 4 ^ 1", "--latex", "b.tex"], 1)
        text = self.typeset("a", "b")
        for phrase in ("its initiator", "% 2", r"a%b\end{document}$", "[U+2603]", "7%4", "violated"):
            self.assertIn(phrase.replace(" ", ""), text.replace(" ", ""))
        table = (self.here / "b.tex").read_text()
        self.assertEqual((table.count("\\toprule"), len(re.findall(r"^3 & .* & 3 & ", table, re.M))), (2, 46))


class Growth(ProgramTest):
    def covers(self, options):
        return [case["cover"] for case in self.report(f"sweep {options} --property no_errors")["cases"]]

    def test_cover_times_in_n_and_pairs(self):
        self.assertEqual(self.covers("mutex --agents 2..4 --cover 2*pairs"), [[2] * 2, [6] * 3, [12] * 4])
        self.assertEqual(self.covers("mutex --cover 'n, (n+1)*(n-1), max(n,7)..8'"), [[3, 8, 7], [3, 8, 8]])
        self.assertEqual(self.covers("classic/dijkstra_on_ring --agents 4 --cover pairs"), [[4] * 4])
        self.assertEqual(self.report("check mutex --agents 3 --cover pairs+1")["cover"], [4, 4, 4])
        self.assertEqual(self.report("check classic/epidemic --agents 3 --cover mobiles")["cover"], [3, 3, 3])
        self.assertEqual(self.covers("mutex --agents 3 --cover 2*mobiles"), [[4, 4, 4]])
        self.write("popcheck.toml", gate('agents = "3..4"', 'cover = "pairs"'))
        self.assertIn("cover=6,6,6,6", self.popcheck("gate").stdout)

    def test_mistakes(self):
        self.refused("sweep mutex --agents 3 --cover 2*pair", "--cover:1:3", "'pairs'")
        self.refused("sweep mutex --agents 3 --cover pairs-3", "with 3 agents", "is 0")
        self.refused("check mutex --agents 3 --cover n/0", "no number")
        self.refused("check mutex --cover 2*pairs", "--agents")
        self.refused("check mutex --agents 3 --cover n..pairs", "range")


if __name__ == "__main__":
    unittest.main()
