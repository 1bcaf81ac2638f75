"""Rewrites the commands and the options in popcheck.1 from the program's help: man_page.py build/popcheck"""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

PAGE = Path(__file__).with_name("popcheck.1")


def entries(program: str, section: str, *command: str) -> list[tuple[str, str]]:
    """The rows under one heading of the help: what is typed, and what it means."""
    text = subprocess.run([program, *command, "--help"], capture_output=True, text=True, check=True).stdout
    body = re.sub(r"\n {20,}", "  ", text).partition(f"\n{section}:\n")[2].partition("\n\n")[0]
    return [(tag, meaning) for tag, meaning in re.findall(r"^  (\S.*?)  +(.*)", body, re.MULTILINE)]


def roff(text: str) -> str:
    return text.replace("-", "\\-")


def sections(program: str) -> str:
    commands = entries(program, "Subcommands")
    takers: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    lines = [".SH COMMANDS"]
    for name, purpose in commands:
        lines += [".TP", f".B {name}", roff(purpose) + "."]
        for tag, meaning in entries(program, "Positionals", name):
            lines.append(f"\\fI{tag.split()[0]}\\fR: {roff(meaning)}.")
        for tag, meaning in entries(program, "Options", name):
            takers[tag.removesuffix(" ...")][meaning].append(name)
    lines += [".SH OPTIONS", ".TP", ".B \\-\\-version", "Show the version."]
    for tag, meanings in takers.items():
        names, _, value = tag.partition(" ")
        lines += [".TP", f"\\fB{roff(names.replace(',', ', '))}\\fR" + (f" \\fI{value}\\fR" if value else "")]
        for meaning, who in meanings.items():
            scope = "" if len(who) == len(commands) else "For " + ", ".join(f"\\fB{name}\\fR" for name in who) + ": "
            lines += [f"{scope}{roff(meaning)}.", ".br"]
        lines.pop()
    return "\n".join(lines) + "\n"


def page(program: str) -> str:
    text = PAGE.read_text()
    return text[:text.index(".SH COMMANDS")] + sections(program) + text[text.index(".SH EXIT STATUS"):]


if __name__ == "__main__":
    PAGE.write_text(page(sys.argv[1]))
