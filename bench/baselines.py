"""Builds and runs the SPIN and Rumur models in peers/, each with the fastest settings known for it."""

from __future__ import annotations

import platform
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from measure import Failure, measure, prepare, progress
from result import HOLDS, VIOLATED, Result

MODELS = Path(__file__).resolve().parent / "peers"
PACKAGES = ("spin", "rumur", "clang", "gcc", "libc6-dev")
HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}

MUTEX_FLAGS = "-O3 -march=native -w -DNOFAIR -DNOREDUCE -DNOBOUNDCHECK -DNOVSZ -DMEMLIM=7600"
OPPNET_FLAGS = "-O3 -w -DNOREDUCE -DMEMLIM=2700"
# The reading that is the preset `clockless` of models/oppnet.pop.
OPPNET_CLOCKLESS = (
    "R=2 ROUTE=SPRAY RELAY=0 ORDER=FIFO STALE=BOUNCE RESEND=1 OWN_STORE=1 IDLE_QUEUES=1 SELF=QUEUE LATE_OK=1 "
    "COUNT_LATE=1 PRIORITY=1 DOOR=INCS INVITE=NEAR EXIT=RECEIPT IN_TRANSIT=0 CV=0 K=0 W=0"
)
# log2 of the slots in Rumur's state set, by cover time and symmetry, so that it need not grow.
RUMUR_SET_BITS = {(7, False): 23, (7, True): 21, (10, True): 26}


def spin_safety(cover: int, breadth_first: bool) -> Result:
    """Algorithm 1 at 4 agents: at most one agent inside, and one token."""
    result = _spin(
        f"SPIN, {'breadth' if breadth_first else 'depth'} first", "mutex.pml", f"N=4 CV={cover}",
        f"{MUTEX_FLAGS} -DSAFETY -DNOCOMP" + (" -DBFS" if breadth_first else ""),
        "-n -w24" if breadth_first else "-n -m900000 -w24",
    )
    return replace(result, states=result.stored)


def spin_lockout(cover: int, literal_switch: bool = False) -> Result:
    """Algorithm 1 at 4 agents: lockout freedom of one agent."""
    return _spin(
        "SPIN, lockout freedom" + (", literal `switch()`" if literal_switch else ""), "mutex.pml",
        f"N=4 CV={cover} LOCKOUT" + (" LITERAL_SWITCH" if literal_switch else ""),
        MUTEX_FLAGS, "-n -a -m4000000 -w24",
    )


def spin_oppnet_exclusion(nodes: int) -> Result:
    """Depth first: breadth first is slower here, and also stores the states inside atomic steps."""
    result = _spin(
        "SPIN, exclusion", "gme.pml", f"{OPPNET_CLOCKLESS} N={nodes} PROP=P_GME",
        f"{OPPNET_FLAGS} -DSAFETY", "-n -E -w23 -m100000",
    )
    assert result.stored is not None
    return replace(result, states=result.stored - 1)  # SPIN also stores the state before `init` has run


def spin_oppnet_lockout(nodes: int) -> Result:
    return _spin(
        "SPIN, lockout freedom", "gme.pml", f"{OPPNET_CLOCKLESS} N={nodes} PROP=P_LOCK",
        f"{OPPNET_FLAGS} -DNFAIR=4", "-n -E -w23 -m4000000 -a -f",
    )


def rumur_safety(cover: int, symmetry: bool, threads: int) -> Result:
    """The same work as spin_safety."""
    label = f"Rumur, {'symmetry' if symmetry else 'no symmetry'}, {threads} thread{'s' * (threads > 1)}"
    progress(f"{label}, cover {cover}")
    template = (MODELS / ("mutex.m.in" if symmetry else "mutex-flat.m.in")).read_text()
    result = _rumur(
        label, template.replace("@N@", "4").replace("@CV@", str(cover)),
        f"--threads {threads} --symmetry-reduction {'heuristic' if symmetry else 'off'} --deadlock-detection stuck "
        f"--set-capacity {128 << RUMUR_SET_BITS[cover, symmetry]}",
    )
    return replace(result, states=None) if symmetry else result


def rumur_dijkstra(processes: int) -> Result:
    progress("Rumur, dijkstra.m.in")
    return _rumur(
        "Rumur, 2 threads", (MODELS / "dijkstra.m.in").read_text().replace("@N@", str(processes)),
        f"--threads 2 --symmetry-reduction off --deadlock-detection off --set-capacity {1 << 30}",
    )


def _rumur(label: str, model: str, flags: str) -> Result:
    with tempfile.TemporaryDirectory(prefix="popcheck-bench-") as name:
        directory = Path(name)
        (directory / "model.m").write_text(model)
        prepare(f"rumur {flags} --scalarset-schedules off --counterexample-trace off model.m -o model.c".split(),
                directory)
        prepare(
            ["clang", "-mllvm", "-inline-threshold=5000", "-std=c11", "-O3", *_rumur_machine_flags(),
             "model.c", "-o", "model", "-lpthread"],
            directory,
        )
        run = measure(["./model"], directory, HUGE_PAGES)
    stored = int(_find(r"(\d+) states, \d+ rules fired", run.output, label))
    verdict = HOLDS if run.status == 0 and "No error found" in run.output else VIOLATED
    return Result(label, verdict, run.seconds, run.peak_bytes, stored, stored)


def _rumur_machine_flags() -> Sequence[str]:
    """Rumur needs a double-word compare-and-swap, which x86-64 compilers use only when asked."""
    return ("-march=native", "-mcx16") if platform.machine() == "x86_64" else ("-mcpu=native",)


def _spin(label: str, model: str, macros: str, compiler_flags: str, search_flags: str) -> Result:
    progress(f"{label}, {model}")
    with tempfile.TemporaryDirectory(prefix="popcheck-bench-") as name:
        directory = Path(name)
        shutil.copy(MODELS / model, directory)
        prepare(["spin", *(f"-D{macro}" for macro in macros.split()), "-a", model], directory)
        prepare(["gcc", *compiler_flags.split(), "-o", "pan", "pan.c"], directory)
        run = measure(["./pan", *search_flags.split()], directory, HUGE_PAGES)
    errors = int(_find(r"errors: (\d+)", run.output, label))
    if errors == 0 and re.search("depth too small|not completed|MEMLIM|out of memory", run.output):
        raise Failure(f"{label} did not finish its search: {run.output}")
    stored = int(float(_find(r"([\d.e+]+) states, stored", run.output, label)))
    return Result(label, VIOLATED if errors else HOLDS, run.seconds, run.peak_bytes, stored)


def _find(pattern: str, output: str, label: str) -> str:
    match = re.search(pattern, output)
    if not match:
        raise Failure(f"{label} printed no result: {output[-1000:]}")
    return match[1]
