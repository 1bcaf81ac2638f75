"""A model checker for population protocols with cover times.

Each function runs the command of its name. Its keywords are that command's options, with _ for -.
"""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from ._program import InputError, Model, ModelLike, run
from ._results import Certificate, Property, Replay, Result, Simulation, Sweep, Trace

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import CheckOptions, ProveOptions, ReplayOptions, SimulateOptions, SweepOptions

__all__ = ["Certificate", "InputError", "Model", "Property", "Replay", "Result", "Simulation", "Sweep", "Trace",
           "check", "prove", "replay", "simulate", "sweep"]


def check(model: ModelLike, **options: Unpack[CheckOptions]) -> Result:
    """Decides a model's properties in every schedule."""
    return Result(run("check", model, options))


def prove(model: ModelLike, **options: Unpack[ProveOptions]) -> Result:
    """Proves a model's properties for every population, or finds one in which they fail."""
    return Result(run("prove", model, options))


def sweep(model: ModelLike, **options: Unpack[SweepOptions]) -> Sweep:
    """Checks every population in a range."""
    return Sweep(run("sweep", model, options, has_table=True))


def simulate(model: ModelLike, **options: Unpack[SimulateOptions]) -> Simulation:
    """Makes random runs. They can refute, and never prove."""
    has_times = options.get("until") is not None or options.get("probability") is not None
    return Simulation(run("simulate", model, options, has_table=has_times))


def replay(evidence: Trace | Certificate | str | os.PathLike[str], model: ModelLike | None = None,
           **options: Unpack[ReplayOptions]) -> Replay:
    """Checks a trace or a certificate again, or a file that has one; with `model` in place of its own."""
    if isinstance(evidence, (Trace, Certificate)):
        saved = json.dumps(evidence.json).encode()
        return Replay(run("replay", model or evidence.typed_model, options, evidence=saved))
    if not isinstance(evidence, (str, os.PathLike)):
        raise TypeError(f"replay takes a property's trace or certificate, or a path, not {type(evidence).__name__}")
    return Replay(run("replay", model, options, evidence=os.fspath(evidence)))
