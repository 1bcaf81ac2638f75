"""The keywords of each command. packaging/python_options.py writes this from the program's help."""

import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict

Path = str | os.PathLike[str]
Numbers = int | str | Iterable[int | str]

FLAGS = ("coverage", "help", "no_symmetry", "quiet", "stabilization_time", "stdin")
REPEATABLE = ("ask", "define", "hide", "init", "property", "show")


class CheckOptions(TypedDict, total=False):
    cover: Numbers | None
    """One cover time for each agent, base station first, or one for all, as 12 or 2*pairs"""
    agents: int | None
    """The number of agents, base station included"""
    define: Mapping[str, Numbers] | str | Iterable[str] | None
    """Set a param (repeatable)"""
    init: str | Iterable[str] | None
    """One more 'init' condition (repeatable)"""
    graph: Path | None
    """In place of the model's: ring, line, star, complete, or a file of edges, DOT or graph6"""
    fairness: Literal["cover", "weak", "global"] | None
    """Which schedules count (default cover)"""
    start: Literal["clean", "any"] | None
    """clean (the default), or any for self-stabilization"""
    design_for: Numbers | None
    """The population that constants and rules assume"""
    property: str | Iterable[str] | None
    """Only this property (repeatable)"""
    ask: str | Iterable[str] | None
    """Check this in place of the model's properties; it is called ask-1 (repeatable)"""
    legitimate: str | None
    """With --start any: check the proof that has these legitimate configurations"""
    stabilization_time: bool | None
    """With --start any: the worst case, or a lower bound"""
    coverage: bool | None
    """List the branches that no reachable step takes"""
    expected_time: str | None
    """With --fairness global: the expected meetings until this is true"""
    probability: str | None
    """With --fairness global: the chance that this is ever true"""
    within: int | None
    """For that chance: within so many meetings"""
    engine: Literal["auto", "exact", "envelope", "views", "sat", "induction"] | None
    """auto, the default, combines the others"""
    no_symmetry: bool | None
    """Tell all agents apart"""
    threads: int | None
    """By default one for each core"""
    memory: str | None
    """Such as 8G; by default 80% of what is available"""
    timeout: float | str | None
    """Such as 60s, 10m or 2h"""
    quiet: bool | None
    """Show no progress"""
    hide: str | Iterable[str] | None
    """Leave these variables out of traces (repeatable)"""
    show: str | Iterable[str] | None
    """Show this value in traces; x in it is each mobile agent (repeatable)"""
    html: Path | None
    """Write a report as one web page"""
    traces: Path | None
    """Write each trace there, for 'popcheck replay'"""
    itf: Path | None
    """Write each trace there in the Informal Trace Format"""
    junit: Path | None
    """Write JUnit XML"""
    tikz: Path | None
    """Write the trace as a figure for LaTeX"""
    dot: Path | None
    """Write the configuration graph, if it is small, for Graphviz"""


class ProveOptions(TypedDict, total=False):
    where: str | None
    """Only the populations with such n, mobiles, cv_min and cv_max"""
    define: Mapping[str, Numbers] | str | Iterable[str] | None
    """Set a param (repeatable)"""
    init: str | Iterable[str] | None
    """One more 'init' condition (repeatable)"""
    fairness: Literal["cover", "weak", "global"] | None
    """Which schedules count (default cover)"""
    start: Literal["clean", "any"] | None
    """clean (the default), or any for self-stabilization"""
    property: str | Iterable[str] | None
    """Only this property (repeatable)"""
    ask: str | Iterable[str] | None
    """Check this in place of the model's properties; it is called ask-1 (repeatable)"""
    threads: int | None
    """By default one for each core"""
    memory: str | None
    """Such as 8G; by default 80% of what is available"""
    timeout: float | str | None
    """Such as 60s, 10m or 2h"""
    quiet: bool | None
    """Show no progress"""
    hide: str | Iterable[str] | None
    """Leave these variables out of traces (repeatable)"""
    show: str | Iterable[str] | None
    """Show this value in traces; x in it is each mobile agent (repeatable)"""
    html: Path | None
    """Write a report as one web page"""
    traces: Path | None
    """Write each trace there, for 'popcheck replay'"""
    itf: Path | None
    """Write each trace there in the Informal Trace Format"""
    certificate: Path | None
    """Write each proof there, for 'popcheck replay' and for any SMT solver"""
    junit: Path | None
    """Write JUnit XML"""
    tikz: Path | None
    """Write the trace as a figure for LaTeX"""


class SweepOptions(TypedDict, total=False):
    cover: Numbers | None
    """A range such as 3..12 or pairs..2*pairs, or one for each agent"""
    agents: Numbers | None
    """The number of agents, base station included, or a range such as 3..5"""
    define: Mapping[str, Numbers] | str | Iterable[str] | None
    """Values of a param, as in relay=faster,nobody (repeatable)"""
    init: str | Iterable[str] | None
    """One more 'init' condition (repeatable)"""
    graph: Path | None
    """In place of the model's: ring, line, star, complete, or a file of edges, DOT or graph6"""
    graphs: Literal["connected", "trees"] | None
    """Each such graph once, up to isomorphism"""
    fairness: Literal["cover", "weak", "global"] | None
    """Which schedules count (default cover)"""
    start: Literal["clean", "any"] | None
    """clean (the default), or any for self-stabilization"""
    design_for: Numbers | None
    """The population that constants and rules assume"""
    property: str | Iterable[str] | None
    """Only this property (repeatable)"""
    ask: str | Iterable[str] | None
    """Check this in place of the model's properties; it is called ask-1 (repeatable)"""
    legitimate: str | None
    """With --start any: check the proof that has these legitimate configurations"""
    stabilization_time: bool | None
    """With --start any: the worst case, or a lower bound"""
    coverage: bool | None
    """List the branches that no reachable step takes"""
    expected_time: str | None
    """With --fairness global: the expected meetings until this is true"""
    probability: str | None
    """With --fairness global: the chance that this is ever true"""
    within: int | None
    """For that chance: within so many meetings"""
    engine: Literal["auto", "exact", "envelope", "views", "sat", "induction"] | None
    """auto, the default, combines the others"""
    no_symmetry: bool | None
    """Tell all agents apart"""
    threads: int | None
    """By default one for each core"""
    memory: str | None
    """Such as 8G; by default 80% of what is available"""
    timeout: float | str | None
    """Such as 60s, 10m or 2h"""
    quiet: bool | None
    """Show no progress"""
    case_timeout: float | str | None
    """For each case; --timeout is for all together"""
    resume: Path | None
    """Keep finished cases in this journal, and skip those that it has"""
    hide: str | Iterable[str] | None
    """Leave these variables out of traces (repeatable)"""
    show: str | Iterable[str] | None
    """Show this value in traces; x in it is each mobile agent (repeatable)"""
    html: Path | None
    """Write a report as one web page"""
    csv: Path | None
    """Write the table as CSV"""
    latex: Path | None
    """Write the table for LaTeX, with booktabs"""


class SimulateOptions(TypedDict, total=False):
    cover: Numbers | None
    """One cover time for each agent, base station first, or one for all, as 12 or 2*pairs"""
    agents: int | None
    """The number of agents, base station included"""
    define: Mapping[str, Numbers] | str | Iterable[str] | None
    """Set a param (repeatable)"""
    init: str | Iterable[str] | None
    """One more 'init' condition (repeatable)"""
    graph: Path | None
    """In place of the model's: ring, line, star, complete, or a file of edges, DOT or graph6"""
    fairness: Literal["cover", "weak", "global"] | None
    """Which schedules count (default cover)"""
    start: Literal["clean", "any"] | None
    """clean (the default), or any for self-stabilization"""
    design_for: Numbers | None
    """The population that constants and rules assume"""
    property: str | Iterable[str] | None
    """Only this property (repeatable)"""
    ask: str | Iterable[str] | None
    """Check this in place of the model's properties; it is called ask-1 (repeatable)"""
    probability: str | None
    """With --fairness global: the chance that this is ever true"""
    within: int | None
    """For that chance: within so many meetings"""
    threads: int | None
    """By default one for each core"""
    memory: str | None
    """Such as 8G; by default 80% of what is available"""
    timeout: float | str | None
    """Such as 60s, 10m or 2h"""
    quiet: bool | None
    """Show no progress"""
    seed: int | None
    """The same seed gives the same run (default 1)"""
    steps: int | None
    """Meetings and actions to take (default 10000, or more with --until)"""
    until: str | None
    """Also estimate the meetings until this is true"""
    runs: int | None
    """For --until and --probability (default 100)"""
    hide: str | Iterable[str] | None
    """Leave these variables out of traces (repeatable)"""
    show: str | Iterable[str] | None
    """Show this value in traces; x in it is each mobile agent (repeatable)"""
    html: Path | None
    """Write a report as one web page"""
    traces: Path | None
    """Write each trace there, for 'popcheck replay'"""
    itf: Path | None
    """Write each trace there in the Informal Trace Format"""
    tikz: Path | None
    """Write the trace as a figure for LaTeX"""
    csv: Path | None
    """Write the time of each run as CSV"""


class ReplayOptions(TypedDict, total=False):
    threads: int | None
    """By default one for each core"""
    memory: str | None
    """Such as 8G; by default 80% of what is available"""
    timeout: float | str | None
    """Such as 60s, 10m or 2h"""
    quiet: bool | None
    """Show no progress"""
    hide: str | Iterable[str] | None
    """Leave these variables out of traces (repeatable)"""
    show: str | Iterable[str] | None
    """Show this value in traces; x in it is each mobile agent (repeatable)"""
    html: Path | None
    """Write a report as one web page"""
    itf: Path | None
    """Write each trace there in the Informal Trace Format"""
    tikz: Path | None
    """Write the trace as a figure for LaTeX"""
