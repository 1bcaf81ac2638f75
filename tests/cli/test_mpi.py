"""popcheck-mpi, with all ranks on this machine and talking through shared memory."""

import itertools
import os
import shlex
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from batches import CASES, SWEEP, BatchTest
from program import ENVIRONMENT, POPCHECK, ROOT, SANITIZED, gate

PROGRAM = POPCHECK + "-mpi"
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--host", "localhost", "--mca", "plm", "isolated",
          "--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo",
          "--mca", "odls_base_sigkill_timeout", "0"]
SCRIPT = [str(ROOT / "scripts/popcheck-mpirun"), *MPIRUN[1:]]
if SANITIZED:  # Open MPI does not free all that it takes
    ENVIRONMENT["ASAN_OPTIONS"] += ":detect_leaks=0"
KILLS = int(os.environ.get("POPCHECK_KILLS", 8))


def ranks_of(process):
    """Their process ids, by rank."""
    children = [pid for task in Path(f"/proc/{process.pid}/task").iterdir()
                for pid in (task / "children").read_text().split()]
    return {int(entry.split(b"=")[1]): int(pid) for pid in children
            for entry in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")
            if entry.startswith(b"OMPI_COMM_WORLD_RANK=")}


class Cluster(BatchTest):
    def launch(self, ranks, command, mpirun=MPIRUN):
        """The other ranks start in a folder that has none of the files."""
        (self.here / "elsewhere").mkdir(exist_ok=True)
        words = [PROGRAM, *shlex.split(command)]
        others = [":", "-n", str(ranks - 1), "--wdir", str(self.here / "elsewhere"), *words] if ranks > 1 else []
        process = subprocess.Popen([*mpirun, "-n", "1", *words, *others], cwd=self.here, text=True,
                                   env={**ENVIRONMENT, "TMPDIR": str(self.here)}, stdin=subprocess.DEVNULL,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def await_journal(self, process, name):
        while not (self.here / name).exists():
            self.assertIsNone(process.poll())
            time.sleep(0.01)

    def on(self, ranks):
        def run(command, code):
            process = self.launch(ranks, command)
            output, errors = process.communicate(timeout=300)
            self.assertEqual(process.returncode, code, errors)
            return subprocess.CompletedProcess(command, code, output, errors)
        return run

    def test_ranks_change_nothing(self):
        for command in (SWEEP, "gate"):
            expected = self.reports(command)
            for ranks in (1, 2, 4):
                self.assert_same(self.reports(command, self.on(ranks)), expected)
        self.assertEqual(list((self.here / "elsewhere").iterdir()), [])

    def test_exit_codes(self):
        self.write("e.pop", "param k = 1\nagent { v: 0..2 = k }\nproperty p: always true\n")
        sweep = "sweep e.pop --agents 2 --fairness weak -D k="
        self.on(3)(sweep + "0..2", 0)
        self.assertIn("value 3 ", self.on(3)(sweep + "0..40", 2).stderr)
        self.assertEqual(self.on(3)("sweep missing.pop --cover 3,3,3", 2).stderr.count("missing.pop"), 1)
        self.assertIn("'sweep' and 'gate'", self.on(2)("check mutex --cover 3,3,3", 2).stderr)
        self.assertEqual(self.on(2)("--version", 0).stdout, self.popcheck("--version").stdout)

    def test_limits_reach_every_rank(self):
        memory = "--memory 600M --timeout 30s" if SANITIZED else "--memory 40M --timeout 3s"
        for option in ("--timeout 1s", "--case-timeout 500ms", memory):
            self.assertIn(option.split()[0], self.on(3)(f"sweep mutex --agents 10..12 --cover 70 {option}", 3).stdout)

    def test_a_signal_to_the_first_rank_ends_all_with_a_report(self):
        self.write("popcheck.toml", gate('agents = "10..12"', "cover = 70"))
        process = self.launch(3, "gate --resume j")
        self.await_journal(process, "j")
        os.kill(ranks_of(process)[0], signal.SIGTERM)
        self.assertIn("3 undecided", process.communicate(timeout=30)[0])

    def test_resuming_after_kills_of_any_rank(self):
        victims = itertools.cycle([1, 0, 2])

        def kill(process):
            try:
                os.kill(ranks_of(process)[next(victims)], signal.SIGKILL)
            except (OSError, KeyError):  # it has ended
                pass

        self.kill_at_random(KILLS, SWEEP, lambda command: self.launch(3, command), kill)

    def test_it_resumes_a_journal_of_popcheck(self):
        self.popcheck(SWEEP.replace("3..6", "3..5") + " --resume j", 1)
        self.assert_same(self.reports(f"{SWEEP} --resume j", self.on(2)), self.reports(SWEEP))
        self.assert_none_repeated(CASES)

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two cores")
    def test_a_rank_is_bound_only_on_request(self):
        for name, options in (("free", []), ("bound", ["--bind-to", "hwthread"])):
            process = self.launch(1, f"sweep mutex --agents 10 --cover 70 --resume {name}", MPIRUN + options)
            self.await_journal(process, name)
            rank = ranks_of(process)[0]
            cores = os.sched_getaffinity(rank)
            os.kill(rank, signal.SIGTERM)
            process.communicate(timeout=60)
            self.assertEqual(len(cores), 1 if options else len(os.sched_getaffinity(0)))

    def test_through_the_script_1_is_a_violation_and_nothing_else(self):
        for command, options, code in (("sweep mutex --cover 3,3,3", [], 0), ("gate", [], 1), ("gate none", [], 2),
                                       ("sweep mutex --agents 10 --cover 70 --timeout 100ms", [], 3),
                                       ("gate", ["--bind-to", "nonsense"], 2), ("gate", ["--no-such-option"], 2)):
            process = self.launch(2, command, SCRIPT + options)
            errors = process.communicate(timeout=300)[1]
            self.assertEqual((process.returncode, "there is no verdict" in errors), (code, bool(options)), errors)
        process = self.launch(2, "sweep mutex --agents 10 --cover 70 --resume j", SCRIPT)
        self.await_journal(process, "j")
        process.terminate()
        self.assertEqual(process.wait(60), 3)


if __name__ == "__main__":
    if not Path(PROGRAM).exists():
        print("there is no popcheck-mpi; 'scripts/build popcheck_mpi' makes it")
        sys.exit(77)
    unittest.main()
