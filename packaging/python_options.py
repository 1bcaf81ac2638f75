"""Rewrites the Python package's keywords from the program's help: python_options.py build/popcheck"""

import sys
import textwrap
from pathlib import Path

from man_page import entries

MODULE = Path(__file__).parents[1] / "python" / "popcheck" / "_options.py"
COMMANDS = ("check", "prove", "sweep", "simulate", "replay")
USED_BY_THE_PACKAGE = {"help", "json", "stdin", "model"}

HEAD = '''"""The keywords of each command. packaging/python_options.py writes this from the program's help."""

import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict

Path = str | os.PathLike[str]
Numbers = int | str | Iterable[int | str]
'''
# By what the help calls the value. Any other is text.
TYPES = {"": "bool", "N": "int", "K": "int", "S": "int", "TIME": "float | str", "TIMES": "Numbers", "FILE": "Path",
         "DIR": "Path", "GRAPH": "Path", "NAME=VALUE": "Mapping[str, Numbers] | str"}


def module(program: str) -> str:
    flags, repeatable, classes = set(), set(), ""
    for command in COMMANDS:
        classes += f"\n\nclass {command.title()}Options(TypedDict, total=False):\n"
        for tag, meaning in entries(program, "Options", command):
            names, _, value = tag.removesuffix(" ...").partition(" ")
            name = names.rpartition("--")[2].replace("-", "_")
            kind = f"Literal{value.split('|')}".replace("'", '"') if "|" in value else TYPES.get(value, "str")
            if not value:
                flags.add(name)
            if tag.endswith(" ..."):
                repeatable.add(name)
                kind += " | Iterable[str]"
            if "range" in meaning:
                kind = "Numbers"
            if name not in USED_BY_THE_PACKAGE:
                classes += f'    {name}: {kind} | None\n    """{meaning}"""\n'
    sets = (textwrap.fill(f"{name} = {tuple(sorted(found))}".replace("'", '"'), 120)
            for name, found in (("FLAGS", flags), ("REPEATABLE", repeatable)))
    return HEAD + "\n" + "\n".join(sets) + "\n" + classes


if __name__ == "__main__":
    MODULE.write_text(module(sys.argv[1]))
