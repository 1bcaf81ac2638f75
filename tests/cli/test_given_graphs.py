"""--graph, sweep --graphs, and adjacent()."""

import csv
import io
import itertools
import random
import unittest

from program import ROOT, ProgramTest, gate, verdicts

RUMOUR = "classic/epidemic --fairness global"
ANY_GRAPH = f"{ROOT}/bench/models/majority_on_any_graph.pop --fairness global"
IDLE = "agent { z: bool = false }\nproperty p: always true\n"


class OneGraph(ProgramTest):
    def graph_of(self, name, text):
        self.write(name, text)
        report = self.report(f"check {RUMOUR} --graph {name}")
        return report["agents"], report["graph"]

    def test_each_format(self):
        for name, text in (("g.txt", "0 2\n0 4\n1 3\n3 4\n"),
                           ("g.csv", "\ufeff# edges\r\n5,4\r\n1,3\r\n\r\n1,5\r\n2,4\r\n4,2"),
                           ("networkx", "0 2 {}\n0 4 {}\n1 3 {}\n3 4 {}\n"),
                           ("named", "a0-a2\na0 -- a4\na1\ta3\na3 a4\n"),
                           ("g.dot",
                            "// a path\nstrict graph G { node [shape=box]; 2 -- 0 -- 4 -- 3 [color=red]\n1 -- 3 }\n"),
                           ("g.g6", "DQc\n"), ("headed", ">>graph6<<DQc")):
            with self.subTest(name):
                self.assertEqual(self.graph_of(name, text), (5, "0-2 0-4 1-3 3-4"))

    def test_directions_count_for_ordered_pairs(self):
        self.assertEqual(self.graph_of("g.gv", "digraph { left -> mid; right -> mid }"), (3, "0>1 2>1"))
        self.write("m.pop",
                   "pairs ordered\n" + IDLE.replace("always true", "every step some(x | initiates(x) and x.id != 1)"))
        self.popcheck("check m.pop --fairness weak --graph g.gv")
        self.popcheck("check m.pop --fairness weak --graph '0-1 2>1'", 1)

    def test_mistakes(self):
        for text, words in (("0 1\n1 2 3\n", "g:2: expected the two agents"),
                            ("0 1\n1 1\n", "g:2: '1' has an edge to itself"),
                            ("0 1\n1 3\n", "no gap"), ("", "no edge"), ("DQ", "g:1:3: this is not valid graph6"),
                            ("DQc\nDQc\n", "several graphs"), ("graph { a -- }", "not valid DOT"),
                            ("graph { a -- { b c } }", "no subgraph"), ("graph { a -> b }", "g: ")):
            with self.subTest(text):
                self.write("g", text)
                self.refused(f"check {RUMOUR} --graph g", words)
        self.write("g", "0 1\n1 2\n")
        self.refused(f"check {RUMOUR} --graph g --agents 4", "has 3 agents")
        self.refused(f"check {RUMOUR} --graph g --json g", "g")
        self.refused(f"check {RUMOUR} --graph rnig --agents 4", "did you mean 'ring'")
        self.refused(f"check {RUMOUR} --graph '0-1 1-7' --agents 4", "no edge among 4 agents")

    def test_a_name_is_the_bundled_graph(self):
        for name in ("ring", "line", "star"):
            self.write("m.pop", f'import "models/classic/epidemic.pop"\nimport "models/parts/graphs/{name}.pop"\n')
            own, given = (self.report(f"check {system} --agents 5 --fairness global --expected-time done")
                          for system in ("m.pop", f"classic/epidemic --graph {name}"))
            self.assertEqual([own[key] for key in ("configurations", "expected_time")],
                             [given[key] for key in ("configurations", "expected_time")])
        self.assertLess(self.report("check m.pop --agents 40 --fairness weak --graph complete")["stored_states"], 50)

    def test_many_edges_and_a_trace_that_needs_no_file(self):
        self.write("g", "".join(f"{a} {b}\n" for a, b in itertools.combinations(range(30), 2) if (a + b) % 4))
        self.popcheck(f"simulate {RUMOUR} --graph g --ask 'always not done' --traces t", 1)
        (self.here / "g").unlink()
        self.popcheck("replay t/ask-1.json")

    def test_adjacent_is_the_graph(self):
        draw = random.Random(1)
        for base in ("", "base { z: bool = false }\n") * 5:
            agents = draw.randint(3, 12)
            edges = draw.sample(list(itertools.combinations(range(agents), 2)), draw.randint(1, agents))
            count = "count(x, y | adjacent(x, y))" + (" + 2 * count(x | adjacent(base, x))" if base else "")
            self.write("m.pop", base + IDLE + f"property edges: always {count} == {2 * len(edges)}\n"
                       "property meetings: every step all(x, y | meets(x, y) implies adjacent(y, x))\n")
            self.popcheck(
                f"check m.pop --agents {agents} --fairness weak --graph '{' '.join(f'{a}-{b}' for a, b in edges)}'")
        self.write("m.pop", IDLE + "graph(x, y) = adjacent(x, y)\n")
        self.refused("check m.pop --agents 3 --fairness weak", "the graph itself")

    def test_a_cheap_proof_comes_before_the_search(self):
        report = self.report("check classic/epidemic --graph ring --agents 30 --cover 2*pairs")
        self.assertIn("even under weak fairness", report["properties"][0]["how"])

    def test_the_leaves_of_a_star_are_alike(self):
        system = "classic/approximate_majority --graph star --property consensus --engine exact"
        report = self.report(f"check {system} --agents 20 --fairness global")
        self.assertLess(report["stored_states"] * 1000, int(report["configurations"]))
        for options in ("--fairness global --expected-time silent", "--fairness weak"):
            alike, apart = (self.report(f"check {system} --agents 5 {options} {more}", None)
                            for more in ("", "--no-symmetry"))
            for key in ("verdict", "configurations", "expected_time"):
                self.assertEqual(alike[key], apart[key])


class Symmetry(ProgramTest):
    def stored(self, system):
        """With symmetry and without, which must agree in all else."""
        alike, apart = (self.report(f"check {system} {more}", None) for more in ("", "--no-symmetry"))
        self.assertEqual((verdicts(alike), alike["configurations"], alike["states"]),
                         (verdicts(apart), apart["configurations"], apart["states"]))
        return alike["stored_states"], apart["stored_states"]

    def test_necklaces_and_bracelets(self):
        free = "agent { b: bool = any }\nproperty p: always true\n"
        self.write("m.pop", free)
        self.write("one_way.pop", free + "pairs ordered\n")
        self.write("near.pop", free + "property q: always eventually some(x, y | adjacent(x, y) and x.b and y.b)\n")
        for model, orbits in (("m.pop", 30), ("one_way.pop", 36), ("near.pop", 30)):
            self.assertEqual(self.stored(f"{model} --graph ring --agents 8 --fairness weak"), (orbits, 256))

    def test_turns_keep_cover_times(self):
        self.write("m.pop", IDLE)
        for cover, turns in (("5,5,5,5,5", 10), ("5,6,6,6,6", 2), ("5,6,7,7,7", 1)):
            alike, apart = self.stored(f"m.pop --graph ring --cover {cover}")
            self.assertAlmostEqual(apart / alike, turns, delta=0.1 * turns)

    def test_an_id_in_an_initial_value(self):
        self.write("m.pop", "agent { knows: bool = id == 0 }\nrule tell(x, y) { if x.knows { y.knows = true } }\n"
                            "property all_know: eventually all(x | x.knows)\n")
        self.assertEqual(self.stored("m.pop --agents 9 --fairness weak"), (9, 256))
        self.assertEqual(self.report("check m.pop --agents 60 --fairness weak")["configurations"], str(2**59))

    def test_more_automorphisms_than_are_listed(self):
        cube = " ".join(f"{a}-{a ^ bit}" for a in range(16) for bit in (1, 2, 4, 8) if a < a ^ bit)
        alike, apart = self.stored(f"{RUMOUR} --graph '{cube}'")
        self.assertLess(15 * alike, apart)

    def test_a_fair_cycle_that_turns_the_ring(self):
        self.write("m.pop", "pairs ordered\nagent { t: bool = any; ok: bool = false }\ninit count(x | x.t) == 1\n"
                            "rule pass(x, y) { if x.t { x.t = false; y.t = true } else if y.t { y.ok = true } }\n"
                            "property p: eventually some(x | x.ok)\n")
        self.stored("m.pop --graph ring --agents 5 --fairness weak")
        self.popcheck("check m.pop --graph ring --agents 5 --fairness weak", 1)

    def test_a_reason_shows_no_id_that_twins_share(self):
        self.write("m.pop", "agent { a: bool = false }\nproperty q(w): always some(z | adjacent(w, z) and z.a)\n")
        self.assertNotIn(".id", self.popcheck("check m.pop --graph star --agents 4 --fairness weak", 1).stdout)

    def test_many_automorphisms_do_not_hold_up_a_check(self):
        self.write("m.pop", IDLE + "pairs ordered\n")
        self.popcheck("check m.pop --agents 250 --fairness weak --coverage --timeout 60")
        self.write("m.pop", IDLE)
        self.assertIsNone(self.report("check m.pop --graph ring --agents 11 --cover 11")["stored_states"])


class Engines(ProgramTest):
    TOKEN = ("base { token: bool = true }\nagent { token: bool = false; served: bool = false }\n"
             "graph(x, y) = x.id + 1 == y.id\n"
             "rule serve(base, x) { x.served = true; let had = x.token; x.token = base.token; base.token = had }\n"
             "rule pass(x, y) { if x.token { x.token = false; y.token = true } }\n"
             "property one: always count(x | x.token) + (if base.token then 1 else 0) <= 1\n"
             "property served(x): eventually x.served\n")

    def test_the_envelope_and_views(self):
        self.write("m.pop", self.TOKEN)
        for engine, agents in (("envelope", 8), ("views", 40)):
            report = self.report(f"check m.pop --agents {agents} --cover 2*pairs --engine {engine} --property one")
            self.assertEqual(report["properties"][0]["engine"], engine)

    def test_a_proof_uses_only_the_edges_that_are_certain(self):
        self.write("m.pop", self.TOKEN)
        self.popcheck("prove m.pop --where 'n >= 3' --fairness weak --certificate c")
        self.popcheck("replay c/served.json")
        self.write("m.pop", self.TOKEN + "graph(base, x) = x.id == 0\n")
        self.popcheck("replay c/one.json")
        self.popcheck("replay c/served.json", 1)
        self.popcheck("prove m.pop --where 'n >= 3' --fairness weak --property served", 1)

    def test_counts_do_not_take_what_is_adjacent_from_a_small_population(self):
        self.write("m.pop", "base { b: bool = false }\nagent { lost: bool = false }\ngraph(base, x) = x.id < 400\n"
                            "action stray(x) when not adjacent(base, x) { x.lost = true }\n"
                            "property p: always all(x | not x.lost)\n")
        self.assertNotEqual(self.report("prove m.pop --fairness global", None)["verdict"], "holds")

    def test_a_graph_with_an_error_in_one_population(self):
        self.write("m.pop", IDLE + "graph(x, y) = x.id + 10 / (mobiles - 9) >= y.id - 20\n")
        self.refused("prove m.pop --fairness weak", "division by zero")
        self.popcheck("prove m.pop --fairness weak --where 'n > 9'")
        self.write("m.pop", IDLE + 'import "models/parts/graphs/ring.pop"\n')
        self.popcheck("prove m.pop --fairness weak")


class EveryGraph(ProgramTest):
    def count(self, text, options):
        self.write("m.pop", text)
        cases = self.report(f"sweep m.pop {options}")["cases"]
        return [len(list(group)) for _, group in itertools.groupby(cases, lambda case: case["agents"])]

    def test_their_numbers_are_the_known_ones(self):
        self.assertEqual(self.count(IDLE, "--fairness weak --agents 2..7 --graphs connected"), [1, 2, 6, 21, 112, 853])
        self.assertEqual(self.count(IDLE, "--fairness weak --agents 4..10 --graphs trees"), [2, 3, 6, 11, 23, 47, 106])

    def test_the_base_station_takes_each_place(self):
        based = IDLE + "base { z: bool = false }\n"
        self.assertEqual(self.count(based, "--fairness weak --agents 2..6 --graphs trees"), [1, 2, 4, 9, 20])
        self.assertEqual(self.count(based, "--fairness weak --agents 2..5 --graphs connected"), [1, 3, 11, 58])

    def test_cover_times_take_each_place(self):
        self.assertEqual(self.count(IDLE, "--agents 3 --graphs trees --cover 2..3"), [8])

    def test_the_summary_names_the_smallest_that_fail(self):
        self.popcheck(f"sweep {ANY_GRAPH} --agents 3..5 --graphs connected")
        text = self.popcheck(f"sweep {ANY_GRAPH} --agents 3..5 --graphs connected -D swap=false --csv t.csv "
                             "--latex t.tex --html t.html --resume j", 1).stdout
        self.assertRegex(" ".join(text.split()), r"The smallest that fails?: \d agents on \[0-1 ")
        rows = list(csv.DictReader(io.StringIO((self.here / "t.csv").read_text())))
        self.assertEqual(len({row["graph"] for row in rows}), 29)
        failing = next(row["graph"] for row in rows if row["verdict"] == "violated")
        self.popcheck(f"check {ANY_GRAPH} -D swap=false --graph '{failing}'", 1)

    def test_what_would_leave_numberings_out_is_refused(self):
        self.write("m.pop", "agent { first: bool = id == 0 }\nproperty p: always true\n")
        self.refused("sweep m.pop --agents 4 --fairness weak --graphs trees", "cannot read 'id'")
        self.refused("sweep classic/epidemic --cover 3,4,5 --graphs trees", "the same range")
        self.refused(f"sweep {RUMOUR} --agents 40 --graphs trees", "more than 10,000")

    def test_the_gate(self):
        self.write("sub/g", "0 1\n1 2\n")
        self.write("sub/popcheck.toml", gate('graph = "g"', 'fairness = "weak"', model="classic/epidemic")
                   + gate('graphs = "trees"', "agents = 5", 'fairness = "weak"', model="classic/epidemic", name="two"))
        self.assertIn("4 checks: 4 passed", self.popcheck("gate sub/popcheck.toml").stdout)


if __name__ == "__main__":
    unittest.main()
