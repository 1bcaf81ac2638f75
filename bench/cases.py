"""The work that several groups share, and what is known about it."""

from __future__ import annotations

from result import Result
from table import Table

SAFETY = "--property safety --property one_token"

# Algorithm 1 at 4 agents, by cover time, as counted by Rumur without symmetry.
STATES = {7: 3_567_182, 8: 15_441_680, 10: 131_578_934}
PERMUTATIONS = 6  # of its three mobile agents


def as_the_peers(agents: int, cover: int, engine: str = "exact", properties: str = SAFETY) -> str:
    """Algorithm 1 as the models in peers/ read it: every agent passes the clock on."""
    return f"check mutex --agents {agents} --cover {cover} -D relay=everyone --engine {engine} {properties}"


def require_reduced_states(table: Table, rumur: Result, cover: int) -> None:
    """Rumur's heuristic symmetry reduction is not canonical, so it keeps a little more than it must."""
    least = STATES[cover] / PERMUTATIONS
    table.require(
        least <= (rumur.stored or 0) <= 1.005 * least,
        f"{rumur.label}: {rumur.stored} states are not {STATES[cover]:,} reduced by symmetry",
    )
