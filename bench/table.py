"""A group's results, targets and disagreements, and their Markdown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import zip_longest

from measure import MB
from result import Result

HEADER = (
    "| Run | Verdict | States | Stored | Wall time | Peak memory | Ratio | Target | Met |\n"
    "|---|---|--:|--:|--:|--:|---|---|---|"
)


@dataclass(frozen=True)
class Target:
    text: str
    met: bool | None  # None if this run cannot tell


@dataclass
class Table:
    lines: list[str] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add(
        self, result: Result, verdict: str | None, ratio: str = "", targets: Sequence[Target] = ()
    ) -> None:
        """Adds a run that must have `verdict`. With another it meets no target, however fast it was."""
        if verdict is not None and result.verdict != verdict:
            self.problems.append(f"{result.label}: the verdict is '{result.verdict}', not '{verdict}'")
            targets = [Target(target.text, False) for target in targets]
        self.targets += targets
        cells = [result.label, result.verdict, count(result.states), count(result.stored),
                 duration(result.seconds), megabytes(result.peak_bytes) if result.peak_bytes else "", ratio]
        for first, target in zip_longest([cells], targets):
            met = {True: "yes", False: "**no**", None: "not judged"}
            last = [target.text, met[target.met]] if target else ["", ""]
            self.lines.append("| " + " | ".join((first or [""] * len(cells)) + last) + " |")
        if result.beside:
            share = figure(result.seconds / result.beside.seconds)
            self.add(result.beside, None, f"the first takes {share}× the time")

    def require(self, condition: bool, problem: str) -> None:
        if not condition:
            self.problems.append(problem)

    def require_states(self, states: int | None, *results: Result) -> None:
        for result in results:
            self.require(
                states is not None and result.states == states,
                f"{result.label}: {count(result.states) or 'no'} states, not {count(states)}",
            )

    def markdown(self) -> str:
        parts = ["\n".join([HEADER, *self.lines])] if self.lines else []
        parts += [f"**Error:** {problem.strip()}" for problem in self.problems]
        return "\n\n".join(parts)


def count(number: int | None) -> str:
    if number is None:
        return ""
    return f"{number:,}" if number < 10**15 else f"{Decimal(number):.2e}"


def figure(number: float) -> str:
    """Three significant digits, or all those before the point."""
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds * 1000)} ms" if seconds < 1 else f"{figure(seconds)} s"


def megabytes(size: float) -> str:
    return f"{figure(size / MB)} MB"
