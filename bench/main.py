"""Measures popcheck beside SPIN and Rumur, and prints the results as Markdown."""

from __future__ import annotations

import argparse
import math
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import baselines
from cases import require_reduced_states
from editor import editor
from group import Bench, Group
from groups import GROUPS as CHECKS
from measure import GB, Failure, measure_once, progress
from result import HOLDS
from subject import THREADS, Popcheck
from table import Table, duration
from targets import Yardstick

ROOT = Path(__file__).resolve().parent.parent

GROUPS = [*CHECKS, editor]


def parse_arguments() -> tuple[argparse.Namespace, list[Group]]:
    parser = argparse.ArgumentParser(
        prog="bench/run", description=__doc__,
        epilog="Exit: 0 all counts and verdicts agree, 1 some do not or a run failed, 2 bad input or set-up.",
    )
    parser.add_argument("--list", action="store_true", help="show the groups")
    parser.add_argument("--only", action="append", metavar="GROUP[,GROUP...]", help="run only these groups")
    parser.add_argument("--slow", action="store_true", help="run the slow groups too")
    parser.add_argument("--popcheck", type=Path, metavar="PATH", help="measure this program; build nothing")
    parser.add_argument("--beside", type=Path, metavar="PATH", help="also measure this second popcheck, in turns")
    parser.add_argument("--yardstick", type=float, metavar="SECONDS", help="a stand-in for R, for trials")
    parser.add_argument("--strict", action="store_true", help="exit 1 also when a target is missed")
    arguments = parser.parse_args()

    if arguments.yardstick is not None and not 0 < arguments.yardstick < math.inf:
        parser.error("--yardstick must be a positive number of seconds")
    for option, program in (("--popcheck", arguments.popcheck), ("--beside", arguments.beside)):
        if program and not (program.is_file() and os.access(program, os.X_OK)):
            parser.error(f"{option}: '{program}' is not a program")
    if not arguments.only:
        return arguments, [group for group in GROUPS if arguments.slow or not group.slow]
    names = ",".join(arguments.only).split(",")
    known = [group.name for group in GROUPS]
    for name in names:
        if name not in known:
            parser.error(f"there is no group '{name}'; there are {', '.join(known)}")
    return arguments, [group for group in GROUPS if group.name in names]


def script(name: str, *arguments: str) -> None:
    """Runs one of scripts/, keeping standard output for the tables."""
    if subprocess.run([str(ROOT / "scripts" / name), *arguments], stdout=sys.stderr).returncode != 0:
        raise Failure(f"scripts/{name} failed")


def describe_setting(popcheck: Popcheck, with_peers: bool) -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    lines = [
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory / GB:.0f} GB of memory, load {os.getloadavg()[0]:.1f} at the start",
        f"{popcheck.version()}, on {THREADS} threads unless a row says otherwise",
    ]
    if popcheck.second:
        lines.append(f"The second popcheck is {popcheck.second.version()}")
    if with_peers:
        for command in ("spin -V", "rumur --version", "gcc --version", "clang --version"):
            lines.append(measure_once(command.split(), ROOT).output.partition("\n")[0])
    return "\n".join(f"- {line}" for line in lines)


def show(title: str, caption: str, table: Table) -> None:
    print(f"\n## {title}\n\n{caption}\n\n{table.markdown()}".rstrip(), flush=True)


def find_yardstick(stand_in: float | None, table: Table) -> Yardstick:
    if stand_in is not None:
        show("yardstick", f"**R was not measured: {duration(stand_in)} stands in for it (`--yardstick`).** "
             "Ratios to R and targets in R are only a trial.", table)
        return Yardstick(stand_in)
    rumur = baselines.rumur_safety(10, symmetry=True, threads=2)
    table.add(rumur, HOLDS, "R")
    require_reduced_states(table, rumur, 10)
    show("yardstick", "R is Rumur's time for safety of Algorithm 1 at 4 agents and cover time 10.", table)
    return Yardstick(rumur.seconds, rumur)


def run_groups(popcheck: Popcheck, groups: list[Group], stand_in: float | None) -> list[Table]:
    tables = [Table()]
    yardstick = find_yardstick(stand_in, tables[0]) if any(group.needs_r for group in groups) else None
    for group in groups:
        table = Table()
        try:
            group.fill(Bench(popcheck, table, yardstick))
        except Failure as failure:
            table.problems.append(str(failure))
        show(group.name, group.caption, table)
        tables.append(table)
    return tables


def summarize(tables: list[Table], stood_in: bool, strict: bool) -> int:
    outcomes = [target.met for table in tables for target in table.targets]
    problems = sum(len(table.problems) for table in tables)
    print(f"\n## summary\n\nTargets: {outcomes.count(True)} met, {outcomes.count(False)} missed"
          + (f", {outcomes.count(None)} not judged" if None in outcomes else "")
          + (", with a stand-in for R." if stood_in else "."))
    print(f"**Disagreements and failed runs: {problems}.**" if problems else "All counts and verdicts agree.")
    return 1 if problems or (strict and False in outcomes) else 0


def main() -> int:
    arguments, groups = parse_arguments()
    if arguments.list:
        for group in GROUPS:
            print(f"{group.name:20}{'(slow) ' if group.slow else ''}{group.caption}")
        return 0

    needs_r = any(group.needs_r for group in groups)
    stood_in = needs_r and arguments.yardstick is not None
    with_peers = any(group.needs_peers for group in groups) or (needs_r and not stood_in)
    script("install-packages", "time", *(baselines.PACKAGES if with_peers else ()))
    if not arguments.popcheck:
        script("build", "popcheck_cli")
        if any(group.name == "sweeps" for group in groups):
            script("build", "popcheck_mpi")
        if any(group.name == "libraries" for group in groups):
            script("build", "popcheck_bench")

    with tempfile.TemporaryDirectory(prefix="popcheck-bench-") as directory:
        popcheck = Popcheck((arguments.popcheck or ROOT / "build/popcheck").resolve(), Path(directory),
                            arguments.beside and arguments.beside.resolve())
        print(f"# Benchmarks\n\n{describe_setting(popcheck, with_peers)}", flush=True)
        return summarize(run_groups(popcheck, groups, arguments.yardstick), stood_in, arguments.strict)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        progress(str(error))
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
