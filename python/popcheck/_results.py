"""Views of the program's JSON. Each has the whole document as `json`; docs/formats.md has its keys."""

from __future__ import annotations

import html
import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, cast

from ._program import Model, Outputs

if TYPE_CHECKING:
    import pandas

Verdict = Literal["holds", "violated", "inconclusive"]


def table_of(text: str) -> pandas.DataFrame:
    import pandas

    # Only an empty cell is missing: a param may well be called None.
    return pandas.read_csv(io.StringIO(text), keep_default_na=False, na_values=[""])


@dataclass(frozen=True)
class Certificate:
    """A proof, which `replay` checks again."""

    json: dict[str, Any] = field(repr=False)
    typed_model: Model | None = field(repr=False)


@dataclass(frozen=True)
class Trace:
    """An execution, which `replay` checks again."""

    json: dict[str, Any]
    typed_model: Model | None

    @property
    def steps(self) -> list[dict[str, Any]]:
        return list(self.json["steps"])

    @property
    def loop(self) -> int | None:
        """The place in `steps` from which the rest repeats for ever, if it does."""
        return cast("int | None", self.json["loop"])

    def to_pandas(self) -> pandas.DataFrame:
        """A row for the start and for the configuration after each step, with a column for each variable."""
        import pandas

        names = [f"a{agent}" for agent in range(len(self.json["initial"]))]
        if self.json["base_station"]:
            names[0] = "base"
        rows = []
        for taken, step in enumerate([{"configuration": self.json["initial"], **self.json}, *self.steps]):
            who = [names[agent] for agent in step.get("meet", [step["agent"]] if "agent" in step else [])]
            row = {"event": step.get("action", "meet" if taken else "start"), "agents": " ".join(who),
                   "arguments": tuple(step["arguments"]) if "action" in step else (),
                   "in_loop": self.loop is not None and taken > self.loop}
            for name, state in zip(names, step["configuration"] or []):
                row.update({f"{name}.{variable}": value for variable, value in state.items()})
            rows.append({**row, **(step.get("ghosts") or {})})
        # A step with an error has no configuration, which must not turn integers into floats.
        return pandas.DataFrame(rows, dtype=object).convert_dtypes().rename_axis("step")

    def __repr__(self) -> str:
        return f"<Trace of {len(self.steps)} steps{'' if self.loop is None else ', with a loop'}>"


@dataclass(frozen=True)
class Property:
    """One property's part of a result. It is true only if it holds."""

    json: dict[str, Any]
    typed_model: Model | None

    @property
    def name(self) -> str:
        return str(self.json["name"])

    @property
    def verdict(self) -> Verdict:
        return cast(Verdict, self.json["verdict"])

    @property
    def bound(self) -> tuple[int | None, int | None] | None:
        """The lower and the upper end. One that is infinite or unknown is None."""
        ends = self.json.get("bound")
        return (ends["lower"], ends["upper"]) if ends else None

    @property
    def trace(self) -> Trace | None:
        return Trace(self.json["trace"], self.typed_model) if self.json.get("trace") else None

    @property
    def certificate(self) -> Certificate | None:
        return Certificate(self.json["certificate"], self.typed_model) if self.json.get("certificate") else None

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def __repr__(self) -> str:
        return f"<{self.name}: {self.verdict}>"


class Report:
    """What every command gives. It prints as the program does, and a notebook shows its page."""

    def __init__(self, outputs: Outputs) -> None:
        self._outputs = outputs
        self.json = outputs.json

    def __repr__(self) -> str:
        return self._outputs.text

    def _repr_html_(self) -> str | None:
        if not self._outputs.page:
            return None
        # In a frame of its own, the page cannot reach the notebook.
        return ('<iframe title="popcheck" sandbox="allow-scripts allow-downloads" '
                f'style="width: 100%; height: 42em; border: 0" srcdoc="{html.escape(self._outputs.page)}"></iframe>')


class Decision(Report):
    """It is true only if all holds."""

    @property
    def verdict(self) -> Verdict:
        return cast(Verdict, self.json["verdict"])

    def __bool__(self) -> bool:
        return self.verdict == "holds"


class Result(Decision):
    """Of `check` or `prove`, or of one case of a sweep. It has its properties by their names."""

    def __iter__(self) -> Iterator[Property]:
        return (Property(one, self._outputs.typed_model) for one in self.json["properties"])

    def __len__(self) -> int:
        return len(self.json["properties"])

    def __contains__(self, name: str) -> bool:
        return any(one.name == name for one in self)

    def __getitem__(self, name: str) -> Property:
        for one in self:
            if one.name == name:
                return one
        known = self.json.get("reason") or "it has " + ", ".join(one.name for one in self)
        raise KeyError(f"the result has no property {name!r}: {known}")


class Simulation(Result):
    def to_pandas(self) -> pandas.DataFrame:
        """A row for each run of `until` and `probability`. Only one that has arrived has its `meetings`."""
        if not self._outputs.table:
            raise ValueError("runs have times only with until= or probability=")
        return table_of(self._outputs.table)


class Sweep(Decision):
    @property
    def cases(self) -> list[Result]:
        return [Result(Outputs(case, text=f"<{case['verdict']} with {case['agents']} agents>"))
                for case in self.json["cases"]]

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each case, as `--csv` has it."""
        return table_of(self._outputs.table)


class Replay(Report):
    """It is true only if the trace or the certificate is valid."""

    @property
    def valid(self) -> bool | None:
        """None if a limit came first."""
        return cast("bool | None", self.json["valid"])

    @property
    def trace(self) -> Trace | None:
        return Trace(self.json["trace"], self._outputs.typed_model) if "trace" in self.json else None

    def __bool__(self) -> bool:
        return self.valid is True
