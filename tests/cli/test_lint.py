"""Mistakes are found with no population, all at once, and none that follows from another."""

import json
import unittest

from program import ROOT, ProgramTest, gate

AGENT = "agent { v: 0..n = 0; on: bool = false }\n"


class Mistakes(ProgramTest):
    def errors(self, text):
        self.write("m.pop", text)
        done = self.popcheck("check m.pop --cover 3,3,3 --json -", 2)
        found = [one for one in json.loads(done.stdout)["diagnostics"] if one["severity"] == "error"]
        self.assertEqual(done.stderr.count(": error: "), sum("line" in one for one in found))
        return found

    def assert_lines(self, text):
        """The lines that end in `// !` have an error, and no others."""
        wanted = [number for number, line in enumerate(text.splitlines(), 1) if line.endswith("// !")]
        found = self.errors(text)
        self.assertEqual([one["line"] for one in found], wanted, [one["message"] for one in found])

    def test_of_syntax_and_of_types_in_order(self):
        self.assert_lines(AGENT + """property p: always later + 1 // !
rule a(x, y) { x.v = = 1 } // !
def later = 2
rule b(x, y) { x.on = 1 } // !
property q: always all(x | x.on && x.on) // !
""")

    def test_within_one_declaration(self):
        self.assert_lines("""agent {
  v: 0..3 = 7 // !
  w: bool // !
  u: Colour = any // !
  z: 3..1 = any // !
}
rule r(x, y) {
  if x.v = 0 { // !
    x.v = 1
  } else {
    x.v = 2
  }
  x.q = 1 // !
  let k = 1 + ) // !
  x.v = k
}
rule s(x, y) {
  x.v = true // !
  x.w = x.u
  y.v := 2 // !
}
""")

    def test_within_one_expression(self):
        self.assertEqual(len(self.errors(AGENT + "property p(x): always x.a + x.b > limit")), 3)

    def test_none_follows_from_another(self):
        for mistake, uses in (("def f(x) = x.v + * 2", "property p(x): always f(x) > 1"),
                              ("def f(x) = x.nothing", "def g(x) = f(x)\nproperty p(x): always g(x) and f(x) > 1"),
                              ("type T = {a, b c}", "base { t: T = a }\nproperty p: always base.t != b"),
                              ("base { t: Missing = any }", "rule r(base, x) { base.t = x.v; x.on = base.t }"),
                              ('import "missing.pop"', "replace rule r(x, y) { x.w = k }\nallow idle s"),
                              ("action go(x) when x.on ==", "property p(x): every step took(go, x)"),
                              ("rule r(base, x) { base.v = 1 }", "property p: always base.v == 1"),
                              ("rule r(x, y) { if x.on { x.v = 1 }", "property p: always true"),
                              ("rule r(x, y) { if x.on x.v = 1 }", "  x.v = 2\n}\nproperty p: always true"),
                              ("proc p(x) { x.v = now() }", "rule a(x, y) { p(x) }\nrule b(x, y) { p(y) }"),
                              ("def m = meeting", "property p: always m\nproperty q: reachable m"),
                              ("rul r(x, y) { x.v = 1 }", "allow idle r")):
            with self.subTest(mistake):
                found = self.errors(f"{AGENT}{mistake}\n{uses}\n")
                self.assertEqual(len(found), 1, found)

    def test_very_many_are_cut_short_and_say_so(self):
        found = self.errors("".join(f"const k{i} = missing{i}\n" for i in range(20000)))
        self.assertEqual(len(found), 101)
        self.assertIn("more than 100 errors", found[-1]["message"])

    def test_a_gate_tells_every_mistake_of_its_model(self):
        self.write("m.pop", AGENT + "rule a(x, y) { x.v = = 1 }\nrule b(x, y) { x.on = 1 }\nproperty p: always q\n")
        self.write("popcheck.toml", gate("cover = [3, 3, 3]", model="m.pop"))
        done = self.popcheck("gate --json -", 2, env={"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(self.here)})
        (error,) = json.loads(done.stdout)["diagnostics"]
        self.assertEqual((error["file"], error["line"]), ("popcheck.toml", 3))
        self.assertEqual([(note["file"], note["line"]) for note in error["notes"]], [("m.pop", n) for n in (2, 3, 4)])
        (annotation,) = (line for line in done.stderr.splitlines() if line.startswith("::error "))
        for line in (2, 3, 4):
            self.assertRegex(done.stderr, rf"(?m)^m\.pop:{line}:\d+: error: ")
            self.assertRegex(annotation, rf"m\.pop:{line}:")

    def test_an_own_name_hides_a_built_in_one(self):
        self.write("m.pop", "type int = 0..1\nagent { v: int = 1 }\ndef max(a: int, b: int) = 7\ndef count(x) = x.v\n"
                   "const changed = 3\nproperty p(x): always max(0, 1) + count(x) + changed + count(y | true) == 13\n")
        self.popcheck("check m.pop --agents 2 --fairness weak")


class Lint(ProgramTest):
    def test_it_needs_no_population(self):
        self.write("m.pop", "agent { v: 0..cv_max * n = 0; c: {a, b} = a; d: {e} = e }\ndef never_so(x) = x.c == x.d\n")
        self.assertEqual([one["severity"] for one in self.report("lint m.pop")["diagnostics"]], ["warning"])
        self.write("m.pop", "agent { v: 0..n = true }\nrule r(x, y) { x.w = }\n")
        self.assertEqual([one["line"] for one in self.report("lint m.pop", 2)["diagnostics"]], [1, 2])

    def test_it_counts_what_it_shows_and_writes_its_file_despite_errors(self):
        self.write("m.pop", AGENT + "rule a(x, y) { x.v = true }\nrule b(x, y) { x.on = 1 }\n")
        done = self.popcheck("lint m.pop --json out.json", 2)
        self.assertEqual((done.stdout, done.stderr.count(": error: ")), ("m.pop: 2 errors, 0 warnings.\n", 2))
        self.assertEqual([one["line"] for one in self.read_json("out.json")["diagnostics"]], [2, 3])
        self.refused("lint missing.pop", "neither a file nor a bundled model")
        self.refused("lint m.pop --agents 3", "'lint' has no option '--agents'")

    def test_the_bundled_models_are_clean(self):
        for model in self.report("list")["models"]:
            self.assertEqual(self.report("lint " + model["name"])["diagnostics"], [], model["name"])

    def test_half_typed_text_has_few_errors(self):
        text = (ROOT / "models" / "timeout_token.pop").read_text()
        for end in range(0, len(text), 17):
            self.write("m.pop", text[:end])
            self.assertLessEqual(len(self.report("lint m.pop", None)["diagnostics"]), 3, text[:end][-80:])


if __name__ == "__main__":
    unittest.main()
