"""What a run of any of the three checkers comes to."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

HOLDS = "holds"
VIOLATED = "violated"
INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Result:
    label: str
    verdict: str
    seconds: float
    peak_bytes: int
    stored: int | None  # states, or envelope nodes, that the checker kept
    states: int | None = None  # with symmetry undone, where the checker can tell
    json: dict[str, Any] = field(default_factory=dict)  # popcheck's report
    beside: Result | None = None  # the same run of a second popcheck
