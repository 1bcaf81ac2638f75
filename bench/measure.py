"""Runs a command and measures its wall time and peak memory."""

from __future__ import annotations

import os
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

MB = 10**6
GB = 10**9

PATIENCE_SECONDS = 900
# A run that takes less than so many seconds is made so many times.
REPEATS = ((0.1, 15), (1.0, 5), (4.0, 3))


class Failure(Exception):
    """A command gave no result that could be compared."""


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    status: int
    output: str
    errors: str


def progress(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


def prepare(command: Sequence[str], directory: Path) -> None:
    """Runs a step that is not timed."""
    result = measure_once(command, directory)
    if result.status != 0:
        raise Failure(f"`{shlex.join(command)}` exited {result.status}: {result.output}{result.errors}")


def measure_once(
    command: Sequence[str], directory: Path, environment: Mapping[str, str] | None = None
) -> Measurement:
    # GNU time gives the peak: a direct child of this process would count Python's memory as its own.
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        with subprocess.Popen(
            ["time", "--quiet", "--format=%M", f"--output={usage.name}", *command],
            cwd=directory, env={**os.environ, **(environment or {})}, text=True, start_new_session=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
        ) as process:
            try:
                output, errors = process.communicate(timeout=PATIENCE_SECONDS)
            except subprocess.TimeoutExpired:
                raise Failure(f"`{shlex.join(command)}` did not end in {PATIENCE_SECONDS} s") from None
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
        seconds = time.perf_counter() - start
        return Measurement(seconds, 1024 * int(usage.read().split()[-1]), process.returncode, output, errors)


def measure(
    command: Sequence[str], directory: Path, environment: Mapping[str, str] | None = None
) -> Measurement:
    """The median time and the highest peak of as many runs as REPEATS asks for."""
    first = measure_once(command, directory, environment)
    count = next((count for seconds, count in REPEATS if first.seconds < seconds), 1)
    runs = [first] + [measure_once(command, directory, environment) for _ in range(count - 1)]
    if any(run.status != first.status for run in runs):
        raise Failure(f"`{shlex.join(command)}` exited {[run.status for run in runs]} in repeated runs")
    return replace(
        first,
        seconds=statistics.median(run.seconds for run in runs),
        peak_bytes=max(run.peak_bytes for run in runs),
    )
