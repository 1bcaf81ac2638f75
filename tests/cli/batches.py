"""What the tests of many cases share: a sweep, a gate, and ways to compare and to interrupt them."""

import json
import random
import re
import time

from program import ProgramTest, gate

PART = "def busy(x) = x.state == inside\n"
MODEL = """import "part.pop"
import "properties/lockout_freedom.pop"
param zeal = true
param patience = 2
base { free: bool = true; silence: 0..patience = 0 }
agent { state: {idle, asking, inside} = idle }
action ask(x) when x.state == idle and zeal { x.state = asking }
fair action leave(x) when busy(x) { x.state = idle }
rule watch(base, x) {
  base.silence = if base.free or busy(x) then 0 else min(base.silence + 1, patience)
  if base.silence == patience { base.free = true }
}
rule grant(base, x) { if base.free and waiting(x) { base.free = false; base.silence = 0; x.state = inside } }
rule idle(x, y) { if busy(x) and not busy(x) { x.state = idle } }
def waiting(x) = x.state == asking
def critical(x) = busy(x)
property safety: always count(x | busy(x)) <= 1
property passed_over(x): at most 9 steps where meets(base) while busy(x)
"""
SWEEP = "sweep m.pop --agents 3 --cover 3..6 -D patience=1..6 --start any"
CASES = 240
GATE = "\n".join([
    gate('cover = "3..4"', "agents = 3", "parameters = { patience = [1, 5] }", 'expect = { safety = "holds" }',
         model="m.pop"),
    gate('cover = "3,3,3"', 'command = "impossibility"', name="theorem"),
    gate('cover = "3,10,10"', 'command = "impossibility"', name="premise"),
    gate('cover = "3,3,3"', "init = 'base.silence > 5'", model="m.pop", name="mistake"),
    gate("agents = 4", 'fairness = "global"', 'until = "done"', "expected_time = 5.5", "untaken_branches = 0",
         model="classic/epidemic", name="epidemic"),
])


def timeless(text):
    return re.sub(r'"seconds": ?[\d.e-]+|time="[\d.]+"|[\d.]+ s\b', "", text)


class BatchTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("m.pop", MODEL)
        self.write("part.pop", PART)
        self.write("popcheck.toml", GATE)

    def reports(self, command, run=None):
        """All that the command writes, but for times."""
        files = ["r.json", "r.html", "r.csv" if command.startswith("sweep") else "r.junit"]
        options = "".join(f" --{name[2:]} {name}" for name in files)
        done = (run or self.popcheck)(command + options, 1)
        return [timeless(text) for text in (done.stdout, *((self.here / name).read_text() for name in files))]

    def assert_same(self, found, expected):
        for one, other in zip(found, expected, strict=True):
            place = next((i for i, pair in enumerate(zip(one + "$", other + "$")) if pair[0] != pair[1]), None)
            self.assertIsNone(place, place and (one[place - 150:place + 80], other[place - 150:place + 80]))

    def journal(self):
        """Its whole lines that are cases."""
        path = self.here / "j"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [line for line in lines if '\t"case":' in line]

    def assert_none_repeated(self, count):
        cases = [json.dumps(json.loads(line)["case"]) for line in self.journal()]
        self.assertEqual((len(cases), len(set(cases))), (count, count))

    def kill_at_random(self, times, command, start, kill):
        """Each run is killed a little after it has added to the journal, and the next resumes. Whenever one gets
        to the end, and after the last kill, the reports must be those of a run that was left in peace."""
        expected = self.reports(command)
        chance = random.Random(1)
        while times > 0:
            before = self.journal()
            process = start(f"{command} --resume j -q")
            while len(self.journal()) == len(before) and process.poll() is None:
                time.sleep(0.001)
            time.sleep(chance.uniform(0, 0.004))
            kill(process)
            was_killed = process.wait(60) != 1
            times -= was_killed
            self.assertEqual(self.journal()[:len(before)], before)
            if times == 0 or len(self.journal()) == CASES:
                self.assert_same(self.reports(f"{command} --resume j"), expected)
                self.assert_none_repeated(CASES)
                (self.here / "j").unlink()
