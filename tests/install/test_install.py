"""Installs popcheck as users do and uses what was installed.

POPCHECK is the program and POPCHECK_BUILD_DIR its build tree, which must be up to date.
"""

from __future__ import annotations

import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PACKAGING = ROOT / "packaging"
BUILD = Path(os.environ.get("POPCHECK_BUILD_DIR", ROOT / "build")).resolve()
POPCHECK = Path(os.environ.get("POPCHECK", BUILD / "popcheck")).resolve()

VARIANT = 'import "models/mutex.pop"\n\nreplace rule take_back(base, x) { base.token = true }\n'


def run(*command: str | Path, cwd: Path | None = None, status: int = 0) -> str:
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    if result.returncode != status:
        words = shlex.join(map(str, command))
        raise AssertionError(f"{words} exited {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def cached(name: str) -> str:
    match = re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    assert match, f"{name} is not in the CMake cache"
    return match[1]


def commands() -> list[str]:
    listing = re.split(r"(?i)subcommands:\n", run(POPCHECK, "--help"))[1].partition("\n\n")[0]
    found = re.findall(r"^  (\w+)", listing, re.MULTILINE)
    assert "check" in found, "the commands were not found in --help"
    return found


def options(*command: str) -> set[str]:
    spellings = re.findall(r"^ {2,12}(-\w, *--[-\w]+|-[-\w]+)", run(POPCHECK, *command, "--help"), re.MULTILINE)
    assert spellings, "the options were not found in --help"
    return set(re.split(r", *", ",".join(spellings)))


class InScratch(unittest.TestCase):
    def setUp(self) -> None:
        directory = tempfile.TemporaryDirectory(prefix="popcheck-install-")
        self.addCleanup(directory.cleanup)
        self.scratch = Path(directory.name)


class Installing(InScratch):
    def install(self) -> Path:
        """Installs and then moves the result, since nothing may depend on the prefix."""
        run(cached("CMAKE_COMMAND"), "--install", BUILD, "--prefix", self.scratch / "first")
        return (self.scratch / "first").rename(self.scratch / "the prefix")

    def configure_consumer(self, *settings: str) -> Path:
        build = self.scratch / "consumer"
        run(cached("CMAKE_COMMAND"), "-S", HERE / "consumer", "-B", build,
            f"-DCMAKE_CXX_COMPILER={cached('CMAKE_CXX_COMPILER')}", *settings)
        return build

    def assert_complete(self, prefix: Path) -> None:
        copies = {
            "include/popcheck/popcheck.hpp": "verifier/api/popcheck.hpp",
            "share/man/man1/popcheck.1": "packaging/popcheck.1",
            "share/bash-completion/completions/popcheck": "packaging/popcheck.bash",
            "share/popcheck/popcheck.tmLanguage.json": "packaging/popcheck.tmLanguage.json",
            "share/doc/popcheck/copyright": "LICENSE",
        }
        for folder, pattern in (("popcheck", "models/**/*.pop"), ("popcheck", "properties/**/*.pop"),
                                ("doc/popcheck", "README.md"), ("doc/popcheck", "docs/**/*.md")):
            names = [str(path.relative_to(ROOT)) for path in ROOT.glob(pattern)]
            copies.update({f"share/{folder}/{name}": name for name in names})
        for copy, original in copies.items():
            self.assertEqual((prefix / copy).read_bytes(), (ROOT / original).read_bytes(), copy)
        self.assertEqual([path.name for path in prefix.glob("include/**/*.*")], ["popcheck.hpp"])
        self.assertEqual(len(list(prefix.glob("**/libpopcheck.a"))), 1)
        for path in prefix.glob("**/*.cmake"):
            for tree in (ROOT, BUILD):
                self.assertNotIn(f"{tree}/", path.read_text(), path.name)

    def assert_checks_models(self, program: Path) -> None:
        empty = self.scratch / "empty"
        empty.mkdir()
        report = json.loads(run(program, "check", "mutex", "--cover", "4,4,4", "--json", "-", cwd=empty))
        self.assertEqual(report["verdict"], "holds")
        (empty / "mine.pop").write_text(VARIANT)
        run(program, "check", "mine.pop", "--cover", "4,4,4", "--traces", "traces", cwd=empty, status=1)
        run(program, "replay", "traces/one_token.json", cwd=empty)

    def test_cmake_install(self) -> None:
        prefix = self.install()
        self.assert_complete(prefix)
        self.assert_checks_models(prefix / "bin/popcheck")

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "needs dpkg-dev and file")
    def test_debian_package(self) -> None:
        run(cached("CMAKE_CPACK_COMMAND"), "-B", self.scratch, cwd=BUILD)
        (package,) = self.scratch.glob("popcheck_*.deb")
        depends = run("dpkg-deb", "--field", package, "Depends")
        for library in ("libc6", "libstdc++", "libtbb", "libfmt", "libtomlplusplus", "libmd"):
            self.assertIn(library, depends)
        self.assertNotIn("-dev", depends)
        for library in ("libtbb", "libfmt", "libtomlplusplus", "libmd"):
            self.assertIn(library + "-dev", run("dpkg-deb", "--field", package, "Suggests"))
        self.assertRegex(run("dpkg-deb", "--field", package, "Maintainer"), r"^[^<>]+ <[^@ ]+@[^@ ]+>$")
        run("dpkg-deb", "--extract", package, self.scratch / "root")
        self.assert_complete(self.scratch / "root/usr")
        self.assert_checks_models(self.scratch / "root/usr/bin/popcheck")

    def test_find_package(self) -> None:
        build = self.configure_consumer(f"-DCMAKE_PREFIX_PATH={self.install()}")
        run(cached("CMAKE_COMMAND"), "--build", build)
        self.assertEqual(run(build / "consumer", cwd=self.scratch).split(), ["holds", "violated"])

    def test_the_manual_names_what_the_package_needs(self) -> None:
        self.assertRegex((ROOT / "docs/install.md").read_text(), r"install-packages file dpkg-dev.*\n.*cpack")

    def test_fetch_content(self) -> None:
        """Compiles only the consumer's own file: building the library again would take minutes."""
        build = self.configure_consumer(f"-DPOPCHECK_SOURCE={ROOT}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        entries = json.loads((build / "compile_commands.json").read_text())
        (entry,) = (entry for entry in entries if Path(entry["file"]) == HERE / "consumer/main.cpp")
        self.assertNotIn("-W", " ".join(word[:2] for word in shlex.split(entry["command"])))
        run(*shlex.split(entry["command"]), "-fsyntax-only", cwd=Path(entry["directory"]))
        run(cached("CMAKE_COMMAND"), "--install", build, "--prefix", self.scratch / "prefix")
        self.assertFalse((self.scratch / "prefix").exists(), "popcheck adds to the consumer's install")


class ManPage(unittest.TestCase):
    def test_has_an_entry_for_each_command_and_option(self) -> None:
        source = re.sub(r"\\f[BIR]", "", (PACKAGING / "popcheck.1").read_text()).replace("\\-", "-")
        tags = "\n".join(re.findall(r"^\.TP\n(.*)", source, re.MULTILINE))
        for command in commands():
            self.assertIn(f".B {command}\n", tags)
        shown = options().union(*map(options, commands()))
        self.assertEqual(set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", tags)), shown)

    def test_follows_the_help(self) -> None:
        page = runpy.run_path(str(PACKAGING / "man_page.py"))["page"]
        self.assertEqual(page(str(POPCHECK)), (PACKAGING / "popcheck.1").read_text(), "run packaging/man_page.py")

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_formats_without_warnings(self) -> None:
        command = ["groff", "-man", "-Tutf8", "-ww", "-z", str(PACKAGING / "popcheck.1")]
        self.assertEqual(subprocess.run(command, capture_output=True, text=True, check=True).stderr, "")


class Completion(InScratch):
    def offers(self, *words: str) -> set[str]:
        """What Tab offers for the last of the words after `popcheck`."""
        script = """
            source "$0"
            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            _popcheck "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
            for offer in "${COMPREPLY[@]}"; do echo "$offer"; done
        """
        output = run("bash", "-c", script, PACKAGING / "popcheck.bash", POPCHECK, *words, cwd=self.scratch)
        return set(output.splitlines())

    def test_offers_the_commands(self) -> None:
        self.assertEqual(self.offers(""), {*commands(), *options()} - {"-h"})

    def test_offers_each_command_its_own_options(self) -> None:
        for command in commands():
            with self.subTest(command):
                self.assertEqual(self.offers(command, "-"), options(command))

    def test_offers_models_files_and_values(self) -> None:
        for name in ("my model.pop", "my trace.json"):
            (self.scratch / name).touch()
        self.assertIn("mutex", self.offers("check", "mu"))
        self.assertEqual(self.offers("check", "my"), {"my model.pop"})
        self.assertEqual(self.offers("replay", "my"), {"my trace.json"})
        self.assertEqual(self.offers("check", "mutex", "--engine", "e"), {"exact", "envelope"})
        self.assertEqual(self.offers("check", "mutex", "--start", "=", "a"), {"any"})
        self.assertEqual(self.offers("check", "mutex", "--cover", ""), set())


class Grammar(unittest.TestCase):
    def setUp(self) -> None:
        self.grammar = json.loads((PACKAGING / "popcheck.tmLanguage.json").read_text(encoding="utf-8"))

    def rules(self, parent: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for rule in parent.get("patterns", []):
            if "include" in rule:
                yield from self.rules(self.grammar["repository"][rule["include"].lstrip("#")])
            else:
                yield rule

    def test_patterns_compile_and_match_the_bundled_models(self) -> None:
        paths = [*ROOT.glob("models/**/*.pop"), *ROOT.glob("properties/*.pop")]
        text = "/* A block comment. */\n" + "".join(path.read_text(encoding="utf-8") for path in paths)
        patterns = [rule[key] for rule in self.rules(self.grammar) for key in ("match", "begin", "end")
                    if key in rule]
        self.assertTrue(patterns)
        for pattern in patterns:
            self.assertTrue(re.search(pattern, text, re.MULTILINE), pattern)

    def test_a_range_is_no_field(self) -> None:
        def scopes(line: str, word: str) -> list[str]:
            return [rule["name"] for rule in self.rules(self.grammar)
                    if "name" in rule and "match" in rule and re.compile(rule["match"]).match(line, line.index(word))]

        self.assertEqual(scopes("0..max(a, b)", "max"), ["support.function.pop"])
        self.assertEqual(scopes("0..base.top", "base"), ["variable.language.pop"])
        self.assertEqual(scopes("x.max(", "max") + scopes("x.n", "n") + scopes("0..id", "id"), [])

    def test_a_field_may_be_named_like_a_keyword(self) -> None:
        def coloured(line: str) -> list[str]:
            """As an editor goes: the earliest match, and of those the first rule."""
            rules = "|".join(f"(?:{rule['match']})" for rule in self.rules(self.grammar) if "match" in rule)
            return [match[0] for match in re.finditer(rules, line)]

        for word in "type rule def proc action property transitions param const let agent base in steps".split():
            self.assertEqual(coloured(f"x.{word} and y"), ["and"], word)
            self.assertEqual(coloured(f"if base.{word} {{"), ["if", "base"], word)
        self.assertEqual(coloured("type Phase rule grant"), ["type Phase", "rule grant"])


class Manual(unittest.TestCase):
    def test_says_what_it_asks_of_the_system(self) -> None:
        self.assertIn("is for Linux", (ROOT / "docs/install.md").read_text())
        self.assertEqual("MADV_HUGEPAGE" in (ROOT / "verifier/support/storage.cpp").read_text(),
                         "asks for transparent huge pages" in (ROOT / "docs/performance.md").read_text())


if __name__ == "__main__":
    unittest.main()
