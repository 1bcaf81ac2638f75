"""The yardstick R, and the kinds of target that a run is held to."""

from __future__ import annotations

from dataclasses import dataclass

from result import Result
from table import Target, duration, figure, megabytes


@dataclass(frozen=True)
class Yardstick:
    """R: the wall time of Rumur, with symmetry on two threads, for safety at 4 agents and cover time 10."""

    seconds: float
    rumur: Result | None = None  # None if `seconds` only stands in for a measurement

    def ratio(self, result: Result) -> str:
        share = result.seconds / self.seconds
        return f"R/{figure(1 / share)}" if share < 1 else f"{figure(share)} R"

    def within(self, result: Result, times: int = 1, over: int = 1) -> Target:
        """At most R * times / over."""
        limit = self.seconds * times / over
        name = (f"{times}R" if times > 1 else "R") + (f"/{over}" if over > 1 else "")
        return Target(f"≤ {name} = {duration(limit)}", result.seconds <= limit)

    def tenth_of_memory(self, result: Result) -> Target:
        if self.rumur is None:
            return Target("≤ a tenth of Rumur's memory", None)
        return memory_within(result, self.rumur.peak_bytes / 10, "a tenth of Rumur's memory")


def memory_within(result: Result, limit: float, reason: str = "") -> Target:
    return Target(f"≤ {reason + ' = ' if reason else ''}{megabytes(limit)}", result.peak_bytes <= limit)


def speedup(result: Result, other_seconds: float, other: str) -> str:
    return f"{figure(other_seconds / result.seconds)}× as fast as {other}"


def faster(result: Result, other_seconds: float, factor: float) -> Target:
    return Target(f"≥ {factor:g}× as fast", other_seconds >= factor * result.seconds)
