"""Small random changes to Algorithms 1 and 2, such as a researcher tries."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RULE = r"^rule (\w+)\(base, x\) \{(?:[^\n]*\}$|.*?^\}$)"
CODE = r"^(?:rule|proc) [^\n]*\{$.*?^\}$|^(?:const (?:spread|forever)|def (?:length|bumped|\w+_timeout))\b.*?(?=^\S|^$)"

Change = tuple[str, str]  # what it is, and the new text


@dataclass(frozen=True)
class Mutant:
    name: str
    change: str
    text: str


def _flat(path: Path, seen: set[Path]) -> str:
    """With no comments, and with the imports of other models written out."""
    if path in seen:
        return ""
    seen.add(path)
    text = re.sub(r" *//.*", "", path.read_text())
    return re.sub(r'^import "(?!properties/)(.*)"$', lambda found: _flat(path.parent / found[1], seen), text,
                  flags=re.M)


def _in_code(text: str, pattern: str) -> Iterator[re.Match[str]]:
    for block in re.finditer(CODE, text, re.M | re.S):
        yield from re.compile(pattern).finditer(text, block.start(), block.end())


def _replaced(text: str, found: re.Match[str], group: int, new: str) -> Change:
    changed = text[:found.start(group)] + new + text[found.end(group):]
    return changed.splitlines()[text.count("\n", 0, found.start(group))].strip(), changed


def _reordered(text: str) -> Iterator[Change]:
    rules = list(re.finditer(RULE, text, re.M | re.S))
    for early in rules:
        for late in rules:
            if early.start() < late.start():
                yield (f"{early[1]} after {late[1]}",
                       f"{text[:early.start()]}{text[early.end():late.end()]}\n{early[0]}{text[late.end():]}")


def _guard_dropped(text: str) -> Iterator[Change]:
    for found in _in_code(text, r"\bif ((?:(?! then ).)*?) \{(?= [\w.]+(?: -?=|\()|\n)"):
        parts = found[1].split(" and ")
        for dropped in range(len(parts)):
            yield _replaced(text, found, 1, " and ".join(parts[:dropped] + parts[dropped + 1:]) or "true")


def _off_by_one(text: str) -> Iterator[Change]:
    for found in _in_code(text, r"\b(\d+|(?:current_)?(?:spread|m(?:in|ax)_estimate))\b(?! =[^=])"):
        for step in (-1, 1):
            word = found[1]
            if word != "0" or step > 0:
                yield _replaced(text, found, 1, str(int(word) + step) if word.isdigit() else f"({word} {step:+})")


def mutants(count: int, seed: int) -> list[Mutant]:
    """The algorithms and the three kinds of change take turns."""
    chooser = random.Random(seed)
    pools = []
    for kind in (_reordered, _guard_dropped, _off_by_one):
        for model in ("mutex", "gme"):
            changes = list(kind(_flat(ROOT / "models" / f"{model}.pop", set())))
            chooser.shuffle(changes)
            pools.append((model, changes))
    made = []
    for number in range(count):
        model, changes = pools[number % len(pools)]
        made.append(Mutant(f"{model}_{number + 1}.pop", *changes.pop()))
    return made
