"""Cases side by side, their time limit, and the journal."""

import re
import resource
import shutil
import subprocess
import time
import unittest
import zlib

from batches import CASES, PART, SWEEP, BatchTest, timeless
from program import ENVIRONMENT, ROOT, SANITIZED, gate

SMALL = "sweep m.pop --agents 3 --cover 3..4 --resume j"
HARD = "mutex --cover 45 --agents 10"
# A file system as some clusters have them. It notes what is synced.
FILE_SYSTEM = r"""
#include <cerrno>
#include <cstdio>
#include <sys/stat.h>
extern "C" int flock(int, int) { return errno = ENOSYS, -1; }
extern "C" int fsync(int file) {
  struct stat status;
  return fstat(file, &status), std::fprintf(stderr, "synced %lu\n", status.st_ino), 0;
}
#ifdef NO_LOCKS
extern "C" int fcntl(int, int, ...) { return errno = ENOSYS, -1; }
#endif
"""


def reflected(number):
    return int(f"{number:032b}"[::-1], 2)


def with_checksums(journal):
    """As popcheck would have written these lines."""
    header, *lines = journal.splitlines()
    seed = 0
    for i, line in enumerate(lines):
        start, body = line.rpartition(",\t")[0].split(",\t", 1)
        crc = zlib.crc32(body.encode(), reflected(seed) ^ 0xFFFFFFFF)
        seed = seed or crc
        lines[i] = f'{start},\t{body},\t"crc":"{crc:08x}"}}'
    return "\n".join([header, *lines, ""])


class SideBySide(BatchTest):
    def test_threads_change_nothing(self):
        for command in (SWEEP, "gate"):
            self.assert_same(self.reports(f"{command} --threads 2"), self.reports(f"{command} --threads 1"))

    def test_a_hard_case_leaves_time_for_the_rest(self):
        self.write("popcheck.toml", gate("agents = 10", "cover = 45", name="hard") + gate('cover = "3,3,3"'))
        report = self.report("gate --threads 1 --case-timeout 2s --timeout 10m --resume j", 3)
        self.assertEqual([(one["status"], one["limits"]) for one in report["checks"]],
                         [("undecided", ["time"]), ("passed", [])])
        self.assertIn("--case-timeout", str(report["checks"][0]["comparisons"]))
        self.assert_none_repeated(1)
        self.refused("gate --case-timeout soon", "--case-timeout")
        self.refused(f"check {HARD} --case-timeout 1s", "no option")

    @unittest.skipIf(SANITIZED, "a sanitizer takes memory of its own")
    def test_a_case_that_needs_the_memory_gets_it_alone(self):
        report = self.report("sweep mutex --agents 5 --cover 10 -D relay=everyone,everyone,everyone --engine exact "
                             "--property safety --threads 2 --memory 170M")
        self.assertEqual([case["limits"] for case in report["cases"]], [[]] * 3)

    def test_the_mistake_is_that_of_the_first_case_that_has_one(self):
        self.write("e.pop", "param k = 1\nagent { v: 0..2 = k }\nproperty p: always true\n")
        for threads in (1, 2):
            self.refused(f"sweep e.pop --agents 2 --fairness weak -D k=0..40 --threads {threads}", "value 3 ")


class Resume(BatchTest):
    def test_after_fifty_kills(self):
        self.kill_at_random(50, SWEEP, self.start, lambda process: process.kill())

    def test_a_gate_with_its_traces(self):
        fresh = self.reports("gate --resume j")
        before = self.journal()
        self.assert_same(self.reports("gate --resume j"), fresh)
        self.assertEqual(self.journal(), before)

    def test_after_a_full_disk(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (300000, 300000))
        self.assertIn("cannot write 'j'", self.popcheck(f"{SWEEP} --resume j", 2, preexec_fn=limit).stderr)
        self.assertTrue((self.here / "j").read_text().endswith("}\n") and 0 < len(self.journal()) < CASES)
        self.assert_same(self.reports(f"{SWEEP} --resume j"), self.reports(SWEEP))
        self.assert_none_repeated(CASES)

    def test_a_wider_range_reuses_what_it_shares(self):
        self.popcheck(SMALL, 1)
        self.assertIn("has 6 of 18 cases", self.popcheck(SMALL.replace("3..4", "3..5") + " --threads 1", 1).stderr)
        self.assert_none_repeated(18)

    def test_nothing_stale_counts(self):
        self.popcheck(SMALL, 1)
        for option in ("--start any", "--property safety", "-D patience=3", "--init true", "--design-for 3,3,3",
                       "--engine exact", "--no-symmetry", "--fairness weak", "--coverage"):
            self.assertIn("has 0 of 6", self.popcheck(f"{SMALL} {option}", None).stderr, option)
        self.write("part.pop", PART.replace("x.state == inside", "false"))
        self.assertIn("has 0 of 6", self.popcheck(SMALL, None).stderr)
        self.write("part.pop", PART)
        self.assertIn("has 6 of 6", self.popcheck(SMALL, 1).stderr)

    def test_what_is_inconclusive_runs_again(self):
        command = "sweep m.pop --cover 4,4,4 --property safety --engine views --resume j"
        self.popcheck(command, 3)
        self.assertEqual(self.journal(), [])

    def test_a_cut_entry_is_dropped_wherever_it_is_cut(self):
        fresh = self.reports(SMALL)
        whole = (self.here / "j").read_bytes()
        for length in (0, 5, 22, 23, 200, len(whole) // 2, len(whole) - 2, len(whole) - 1):
            self.write("j", whole[:length])
            self.assert_same(self.reports(SMALL), fresh)
            self.assert_none_repeated(6)

    def test_a_damaged_entry_is_named_and_runs_again(self):
        fresh = self.reports(SMALL)
        whole = (self.here / "j").read_text()
        for damage in ('"verdict":violated', '"verdict":"holds"'):
            self.write("j", whole.replace('"verdict":"violated"', damage, 1))
            self.assertIn("1 line that cannot be read", self.popcheck(SMALL, 1).stderr)
            self.assert_same(self.reports(SMALL), fresh)

    def test_joined_journals_keep_their_models_apart(self):
        self.popcheck(SMALL, 1)
        first = (self.here / "j").read_text()
        (self.here / "j").unlink()
        other = PART.replace("x.state == inside", "false")
        self.write("part.pop", other)
        self.popcheck(SMALL.replace("3..4", "3"), None)
        # The first was cut off, and so swallows the first line of the second.
        self.write("j", first[:-20] + (self.here / "j").read_text())
        for part in (PART, other, PART):
            self.write("part.pop", part)
            self.assertEqual(*(timeless(self.popcheck(command, None).stdout)
                               for command in (SMALL, SMALL.removesuffix(" --resume j"))))

    def test_hard_cases_do_not_stall_every_run(self):
        self.write("popcheck.toml", gate("agents = 10", "cover = 45", name="hard") + gate('cover = "3,3,3"'))
        for statuses in (["undecided", "undecided"], ["undecided", "passed"]):
            report = self.report("gate --threads 1 --timeout 2s --resume j", 3)
            self.assertEqual([one["status"] for one in report["checks"]], statuses)

    @unittest.skipIf(SANITIZED, "a sanitizer takes memory of its own")
    def test_what_memory_cut_short_runs_again_with_more(self):
        command = "sweep mutex --agents 4 --cover 10 --resume j --memory"
        self.assertEqual(self.report(f"{command} 30M")["cases"][0]["limits"], ["memory"])
        self.assertIn("has 1 of 1", self.popcheck(f"{command} 30M").stderr)
        self.assertIn("has 0 of 1", self.popcheck(f"{command} 45M").stderr)

    def test_what_is_no_journal_is_left_alone(self):
        for content, phrase in ((b"my notes", "no journal"), (b'{"schema": 1}\n', "no journal"),
                                (b"\0\1", "no journal"), (b'{"popcheck_journal":2}\nmore', "later format")):
            self.write("j", content)
            self.refused(SMALL, phrase)
            self.assertEqual((self.here / "j").read_bytes(), content)
        self.refused(SMALL + " --json j", "two outputs")
        self.refused("gate --resume popcheck.toml", "is an input")
        self.refused("gate --resume -", "standard output")
        self.refused("gate --resume /dev/null", "regular file")

    def test_one_in_use_is_refused(self):
        process = self.start(f"sweep {HARD} --resume j -q")
        while not (self.here / "j").exists() or not (self.here / "j").read_text():
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        self.refused(SMALL, "another run is using 'j'")

    def test_a_stored_journal_opens(self):
        stored = ROOT / "tests" / "stored" / "journal-1"
        shutil.copytree(stored, self.here, dirs_exist_ok=True)
        message = self.popcheck("sweep lock.pop --cover 3,3..4,4 --resume sweep.journal", None).stderr
        self.assertIn("has 0 of 2 cases", message)  # only the build that made it takes its results
        self.assertNotIn("warning", message)
        self.assertTrue((self.here / "sweep.journal").read_text().startswith((stored / "sweep.journal").read_text()))

    def test_a_stored_violation_is_replayed(self):
        fresh = self.popcheck(SMALL, 1).stdout
        whole = (self.here / "j").read_text()
        self.assertEqual(with_checksums(whole), whole)
        for old, new in ((r'("traces":.*?)"inside"', r'\1"idle"'), ('"property":"safety"', '"property":"no_errors"'),
                         (r'("name":"no_errors",[^{}]*"verdict":)"holds"', r'\1"violated"')):
            forged = re.sub(old, new, whole, count=1)
            self.assertTrue(forged != whole, old)
            self.write("j", with_checksums(forged))
            done = self.popcheck(SMALL, 1)
            self.assertIn("has 5 of 6", done.stderr)
            self.assertEqual(timeless(done.stdout), timeless(fresh))

    def file_system(self, *options):
        subprocess.run(["c++", "-shared", "-fPIC", *options, self.write("fs.cpp", FILE_SYSTEM), "-o",
                        self.here / "fs.so"], check=True)
        return {"LD_PRELOAD": str(self.here / "fs.so")}

    @unittest.skipIf(SANITIZED, "a sanitizer must be loaded first")
    def test_without_flock(self):
        env = self.file_system()
        self.assertEqual(self.popcheck(SMALL, 1, env=env).stderr, f"synced {self.here.stat().st_ino}\n")
        self.assertIn("has 6 of 6", self.popcheck(SMALL, 1, env=env).stderr)
        process = self.start(f"sweep {HARD} --resume k -q", env={**ENVIRONMENT, **env}, stderr=subprocess.PIPE)
        with process.stderr:
            self.assertIn(b"synced", process.stderr.readline())
        self.assertIn("another run", self.popcheck("gate --resume k", 2, env=env).stderr)

    @unittest.skipIf(SANITIZED, "a sanitizer must be loaded first")
    def test_without_any_lock(self):
        env = self.file_system("-DNO_LOCKS")
        self.assertIn("has no locks", self.popcheck(SMALL, 1, env=env).stderr)
        self.assertIn("has 6 of 6", self.popcheck(SMALL, 1, env=env).stderr)


if __name__ == "__main__":
    unittest.main()
