"""The tables in tests/expected/, which come from two separate plain checkers.

POPCHECK_FULL=1 runs every row in every way; otherwise the slow rows run in one.
"""

import csv
import itertools
import os
import unittest

from program import ROOT, ProgramTest, entry, verdicts

FULL = bool(os.environ.get("POPCHECK_FULL"))


def rows(name):
    with open(ROOT / "tests" / "expected" / name, newline="") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def items(cell):
    return set(cell.split(",")) - {"-"}


class Tables(ProgramTest):
    def check(self, row, options):
        return self.report(f"check {row['model']} {row['arguments']} {options}", None)

    def assert_matches(self, row, report):
        for count in ("configurations", "states"):
            if row[count] != "-":
                self.assertEqual(str(report[count]), row[count], count)
        found = verdicts(report)
        self.assertNotIn("inconclusive", found.values())
        self.assertEqual({name for name in found if found[name] == "violated"}, items(row["violated"]))
        bounds = [(p["name"], p["bound"]) for p in report["properties"] if "bound" in p]
        self.assertTrue(all(bound["lower"] == bound["upper"] for _, bound in bounds))
        self.assertEqual({f"{name}={bound['upper']}" for name, bound in bounds if bound["upper"] is not None},
                         items(row["bounds"]))
        if row["shortest_safety_trace"] != "-":
            steps = entry(report, "safety")["trace"]["steps"]
            self.assertEqual(len(steps), int(row["shortest_safety_trace"]))

    def test_exact_engine_and_auto(self):
        every_way = [f"--engine exact --threads {threads} {symmetry}"
                     for symmetry, threads in itertools.product(("", "--no-symmetry"), (1, 2, 4))]
        for number, row in enumerate(rows("paper.tsv") + rows("others.tsv")):
            is_slow = "any" in row["arguments"] or row["states"] == "-" or int(row["states"]) > 400_000
            some_ways = [] if is_slow else [every_way[number % 3], every_way[3 + number % 3]]
            for options in ["--engine auto", *(every_way if FULL else some_ways)]:
                with self.subTest(f"{row['model']} {row['arguments']} {options}"):
                    self.assert_matches(row, self.check(row, options))

    def test_envelope_is_never_wrong(self):
        true = proved = 0
        for row in rows("paper.tsv") + rows("others.tsv"):
            if "--cover" not in row["arguments"]:
                continue
            bounds = dict(item.split("=") for item in items(row["bounds"]))
            for found in self.check(row, "--engine envelope")["properties"]:
                with self.subTest(f"{row['model']} {row['arguments']} {found['name']}"):
                    holds = found["name"] not in items(row["violated"])
                    self.assertNotEqual(found["verdict"], "violated" if holds else "holds")
                    true += holds
                    proved += found["verdict"] == "holds"
                    if found["name"] in bounds:
                        figure, bound = int(bounds[found["name"]]), found["bound"]
                        self.assertLessEqual(bound["lower"] or 0, figure)
                        self.assertTrue(bound["upper"] is None or bound["upper"] >= figure)
                    elif "bound" in found:
                        self.assertIsNone(found["bound"]["upper"])
        print(f"\nThe envelope shows {proved} of the {true} true properties.")
        self.assertGreater(proved, 0.85 * true)

    def test_schedules(self):
        for row in rows("schedules.tsv"):
            with self.subTest(row["cover"]):
                report = self.report("schedule " + row["cover"], 0 if row["acceptable"] == "yes" else 1)
                self.assertEqual(report["automaton_states"], int(row["automaton_states"]))
                self.assertEqual(report["schedule"] is not None, row["acceptable"] == "yes")

    def test_count_agreed_with_rumur(self):
        report = self.report("check mutex --agents 4 --cover 10 -D relay=everyone --engine exact "
                             "--property safety --property one_token")
        self.assertEqual(report["states"], 131_578_934)

    def test_stabilization_time(self):
        for cover, time in [("3,3,3", 26), ("4,4,4", 43)][:2 if FULL else 1]:
            report = self.report(f"check mutex --cover {cover} --start any --stabilization-time "
                                 "--property one_token --traces out")
            self.assertEqual(report["stabilization_time"], time)
            self.assertEqual(self.report("replay out/stabilization-time.json")["trace"]["figure"], time)


class LargePopulations(ProgramTest):
    def test_envelope_proves_and_search_attains(self):
        report = self.report("check mutex --agents 6 --cover 15")
        self.assertIsNone(report["states"])
        self.assertEqual(entry(report, "safety")["engine"], "envelope")
        self.assertEqual(entry(report, "bounded_waiting")["bound"]["upper"], 8)
        self.assertGreaterEqual(entry(report, "bounded_waiting")["bound"]["lower"], 4)

    def test_search_finds_real_executions(self):
        for name, arguments in [
            ("lockout_freedom", "mutex --agents 6 --cover 20 -D switch_reloads=true"),
            ("lockout_freedom", "gme --agents 6 --cover 20 -D advance_always=true"),
            ("safety", "mutex --agents 6 --cover 40 --design-for 3,3,3"),
        ]:
            with self.subTest(arguments):
                report = self.report(f"check {arguments} --property {name} --traces out", 1)
                self.assertEqual(entry(report, name)["engine"], "search")
                self.popcheck(f"replay out/{name}.json")

    def test_counts_beyond_doubles_are_strings(self):
        report = self.report("check classic/leader_elimination --agents 100 --fairness global")
        self.assertEqual(report["configurations"], str(2 ** 100 - 1))
        self.assertEqual(report["stored_states"], 100)


if __name__ == "__main__":
    unittest.main()
