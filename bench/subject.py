"""Runs popcheck, the subject of the measurements."""

from __future__ import annotations

import json
import shlex
import shutil
import statistics
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from measure import REPEATS, Failure, measure_once, progress
from result import HOLDS, INCONCLUSIVE, VIOLATED, Result

THREADS = 2  # as many as the yardstick has
TURNS = 7
# On this machine alone, through shared memory.
MPIRUN = ("mpirun --allow-run-as-root --oversubscribe --host localhost --mca plm isolated --mca pml ob1 "
          "--mca btl self,vader --mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 0 -n")
CONSTRUCTED = "constructed"
VERDICT_OF_STATUS = {
    "check": {0: HOLDS, 1: VIOLATED, 3: INCONCLUSIVE},
    "prove": {0: HOLDS, 1: VIOLATED, 3: INCONCLUSIVE},
    "sweep": {0: HOLDS, 1: VIOLATED, 3: INCONCLUSIVE},
    "simulate": {1: VIOLATED, 3: INCONCLUSIVE},
    "impossibility": {0: CONSTRUCTED, 1: "premise fails", 3: INCONCLUSIVE},
}


class Popcheck:
    def __init__(self, program: Path, directory: Path, second: Path | None = None) -> None:
        """`directory` is an empty one to run in, so that only bundled models and those of models/ are found."""
        self.program = str(program)
        self._directory = directory
        self._results: dict[tuple[str, int], Result] = {}
        self.second = Popcheck(second, directory) if second else None
        shutil.copytree(Path(__file__).resolve().parent / "models", directory, dirs_exist_ok=True)

    def companion(self, suffix: str) -> Path:
        """Another program of the same build."""
        path = Path(f"{self.program}-{suffix}")
        if not path.exists():
            raise Failure(f"there is no {path}; 'scripts/build popcheck_{suffix}' makes it")
        return path

    def add_model(self, name: str, text: str) -> None:
        (self._directory / name).write_text(text)

    def version(self) -> str:
        return measure_once([self.program, "--version"], self._directory).output.strip()

    def run(self, arguments: str, threads: int = THREADS) -> Result:
        """Measures `popcheck ARGUMENTS`, in turns with the second popcheck if there is one.
        Groups that ask for the same run share it."""
        if (arguments, threads) not in self._results:
            programs = [self, self.second] if self.second else [self]
            progress(f"popcheck {arguments}")
            turns = [[program._measure(arguments, threads) for program in programs]]
            count = next((count for seconds, count in REPEATS if turns[0][0].seconds < seconds), 1)
            turns += [[program._measure(arguments, threads) for program in programs] for _ in range(count - 1)]
            first, *others = _medians(turns)
            beside = replace(others[0], label="The second popcheck") if others else None
            self._results[arguments, threads] = replace(first, beside=beside)
        return self._results[arguments, threads]

    def in_turns(self, arguments: str, turns: int = TURNS) -> list[Result]:
        """One thread, two threads, and two runs on one thread side by side, which shows what the machine can give.
        They take turns, so that a busy spell slows them alike, and each gives its median."""
        def turn() -> list[Result]:
            one, two = (self._measure(arguments, threads) for threads in (1, 2))
            with ThreadPoolExecutor(2) as pool:
                pair = list(pool.map(lambda _: self._measure(arguments, 1), range(2)))
            return [one, two, replace(max(pair, key=lambda run: run.seconds), label="Two of the first, side by side")]

        progress(f"popcheck {arguments}, on one thread and on two")
        return _medians([turn() for _ in range(turns)])

    def on_threads_and_ranks(self, arguments: str, turns: int, journal: bool = False) -> list[Result]:
        """One thread, two threads, and two ranks of one thread, in turns. Each starts with no journal."""
        self.companion("mpi")

        def run(threads: int, ranks: int) -> Result:
            (self._directory / "journal").unlink(missing_ok=True)
            return self._measure(f"{arguments} --resume journal" if journal else arguments, threads, ranks)

        progress(f"popcheck {arguments}, on threads and on ranks")
        return _medians([[run(1, 0), run(2, 0), run(1, 2)] for _ in range(turns)])

    def replays(self, trace: dict[str, Any]) -> bool:
        (self._directory / "trace.json").write_text(json.dumps(trace))
        return measure_once([self.program, "replay", "trace.json"], self._directory).status == 0

    def _measure(self, arguments: str, threads: int, ranks: int = 0) -> Result:
        shown = arguments if threads == THREADS else f"{arguments} --threads {threads}"
        program = [*MPIRUN.split(), str(ranks), f"{self.program}-mpi"] if ranks else [self.program]
        shown = f"mpirun -n {ranks} popcheck-mpi {shown}" if ranks else shown
        words = shlex.split(arguments)
        command = [*program, *words, "--threads", str(threads), "--quiet", "--json", "-"]
        run = measure_once(command, self._directory)
        try:
            verdict = VERDICT_OF_STATUS[words[0]][run.status]
            report = json.loads(run.output)
        except (KeyError, ValueError):
            raise Failure(f"`popcheck {shown}` exited {run.status} with no report: {run.errors}") from None
        stored = _count(report, "stored_states") or _count(report, "envelope_nodes")
        states = _count(report, "states")
        return Result(f"`{shown}`", verdict, run.seconds, run.peak_bytes, stored, states, report)


def _medians(turns: list[list[Result]]) -> list[Result]:
    """For each place in a turn, the median time and the highest peak."""
    if any(run.verdict != runs[0].verdict for runs in zip(*turns) for run in runs):
        raise Failure(f"{turns[0][0].label} gives different verdicts in repeated runs")
    return [replace(runs[0], seconds=statistics.median(run.seconds for run in runs),
                    peak_bytes=max(run.peak_bytes for run in runs))
            for runs in zip(*turns)]


def _count(report: dict[str, Any], key: str) -> int | None:
    """A large count is a decimal string."""
    return None if report.get(key) is None else int(report[key])
