"""Runs the program: from keywords to its command line, and from its outputs to values."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NoReturn

from ._options import FLAGS, REPEATABLE

BAD_INPUT = 2


@dataclass(frozen=True)
class Model:
    """A model that is in no file. Messages call it `name`, and it imports as if it had that path."""

    text: str
    name: str = "model.pop"


ModelLike = str | os.PathLike[str] | Model


class InputError(ValueError):
    """A mistake in a model or an option. Its text shows the place, and `diagnostics` has that as data."""

    def __init__(self, message: str, diagnostics: Iterable[dict[str, Any]] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


@dataclass(frozen=True)
class Outputs:
    """What one command wrote."""

    json: dict[str, Any]
    typed_model: Model | None = None
    text: str = ""
    page: str = ""
    table: str = ""


def program() -> str:
    return os.environ.get("POPCHECK") or str(Path(__file__).parent / "bin" / "popcheck")


def main() -> NoReturn:
    os.execv(program(), ["popcheck", *sys.argv[1:]])


def text_of(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value  # from NumPy
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.9f}".rstrip("0").rstrip(".")
    if isinstance(value, (str, os.PathLike)):
        return str(os.fspath(value))
    if isinstance(value, range) and value.step == 1 and value:
        return f"{value[0]}..{value[-1]}"
    return ",".join(map(text_of, value)) if isinstance(value, Iterable) else str(value)


def words_of(name: str, value: object) -> list[str]:
    option = "--" + name.replace("_", "-")
    if value is None or value is False or name in FLAGS:
        return [option] if value else []
    if name == "json":
        raise InputError("there is no keyword 'json': a result has the document as its `json`")
    if isinstance(value, range) and value.step != 1:  # as a list it would be one vector
        raise InputError(f"{name} is {value}, but a range must go in steps of 1")
    values = [value]
    if name in REPEATABLE and isinstance(value, Mapping):
        values = [f"{key}={text_of(one)}" for key, one in value.items() if one is not None]
    elif name in REPEATABLE and isinstance(value, Iterable) and not isinstance(value, str):
        values = list(value)
    return [f"{option}={text_of(one)}" for one in values]


def show_progress(stream: IO[bytes], messages: list[str]) -> None:
    """Passes on the lines of progress as they come, and keeps the others."""
    for line in (raw.decode(errors="replace") for raw in stream):
        if line.startswith("[") and line[1:2].isdigit():
            print(line, end="", file=sys.stderr, flush=True)
        else:
            messages.append(line)


def finish(words: list[str], stdin: IO[bytes], stdout: IO[bytes]) -> tuple[int, bytes, str]:
    """The exit code, the JSON and the messages. However this ends, the program has ended too."""
    messages: list[str] = []
    ours, theirs = os.pipe()
    with open(ours, "rb") as pipe:
        with open(theirs, "wb"):
            process = subprocess.Popen([program(), words[0], f"--json=/dev/fd/{theirs}", *words[1:]], stdin=stdin,
                                       stdout=stdout, stderr=subprocess.PIPE, pass_fds=[theirs])
        with process:
            reader = threading.Thread(target=show_progress, args=(process.stderr, messages))
            try:
                reader.start()
                written = pipe.read()
                process.wait()
            finally:
                process.kill()
            reader.join()
    return process.returncode, written, "".join(messages).rstrip()


def run(command: str, model: ModelLike | None, options: Mapping[str, object], *, has_table: bool = False,
        evidence: str | bytes | None = None) -> Outputs:
    """`evidence` is what `replay` takes: a path, or the bytes of a file."""
    typed = model if isinstance(model, Model) else None
    subject = typed.name if typed else model
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout:
        wanted = ["html", "csv"] if has_table else ["html"]
        files = {name: Path(text_of(options.get(name) or Path(folder, name))).absolute() for name in wanted}
        given = {**options, **files, "stdin": typed is not None}
        if isinstance(evidence, bytes):
            Path(folder, "evidence.json").write_bytes(evidence)
            evidence = str(Path(folder, "evidence.json"))
        if evidence is not None:
            given["model"], subject = subject, evidence
        stdin.write(typed.text.encode() if typed else b"")
        stdin.seek(0)
        words = [word for name, value in given.items() for word in words_of(name, value)]
        code, written, messages = finish([command, *words, "--", text_of(subject)], stdin, stdout)
        if code == BAD_INPUT:
            raise InputError(messages, json.loads(written).get("diagnostics", []) if written else [])
        if code < 0 or not written:
            raise RuntimeError(f"popcheck ended with {code} and no result. {messages}")
        if messages:
            print(messages, file=sys.stderr)
        stdout.seek(0)
        return Outputs(json.loads(written), typed, (stdout.read().decode() or messages).rstrip(),
                       *(path.read_text(encoding="utf-8") for path in files.values()))
