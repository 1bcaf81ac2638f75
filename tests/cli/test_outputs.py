"""Where outputs go, and outputs that fail."""
import json
import os
import resource
import subprocess
import unittest

from program import ProgramTest, gate

ENDLESS = "check mutex --agents 14 --cover 100 --property safety"
QUICK = "check mutex --cover 3,3,3"
MODEL = "agent { v: bool = true }\nproperty p: always false\n"


class Outputs(ProgramTest):
    def test_unwritable_paths_are_reported_before_the_search(self):
        self.write("file", "")
        for option in ("--json missing/out.json", "--html .", "--junit file/out.xml", "--traces file"):
            self.refused(f"{ENDLESS} {option}", "cannot")
        self.refused(ENDLESS + " --json same --html ./same", "both")
        self.write("m.pop", MODEL)
        self.refused("check m.pop --cover 4,4,4 --json m.pop", "destroy")

    def test_a_forgotten_path_destroys_nothing(self):
        model = self.write("old.pop", MODEL)
        self.refused("check --html old.pop mutex --cover 4,4,4", "old.pop", "would destroy it")
        self.refused("check mutex --cover 4,4,4 --traces --no-symmetry", "'--no-symmetry' lacks its path")
        self.assertEqual(list(self.here.iterdir()), [model])
        self.assertEqual(model.read_text(), MODEL)

    def test_full_disk(self):
        self.refused("check mutex --cover 3,3,3 --json /dev/full --junit kept.xml", "No space left")
        self.assertTrue((self.here / "kept.xml").exists())
        with open("/dev/full", "w") as full:
            self.assertIn("standard output", self.popcheck("list", 2, stdout=full).stderr)

    def test_a_failed_write_leaves_the_old_file(self):
        self.write("out.json", "old")
        self.popcheck("check mutex --cover 3,3,3 --json out.json", 2,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertEqual({path.name: path.read_text() for path in self.here.iterdir()}, {"out.json": "old"})

    def test_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.assertIn("Broken pipe", self.popcheck("check mutex --cover 3,3,3", 2, stdout=writer).stderr)
        os.close(writer)

    def test_what_is_already_open_is_written_in_place(self):
        for name in ("/dev/stdout", "log"):
            with open(self.write("log", "earlier\n"), "a") as log:
                self.popcheck(f"{QUICK} --json {name}", stdout=log)
            first, rest = (self.here / "log").read_text().split("\n", 1)
            self.assertEqual((first, json.loads(rest)["verdict"]), ("earlier", "holds"))
        self.assertEqual(json.loads(self.popcheck(QUICK + " --json /dev/stdout").stdout)["verdict"], "holds")
        reader, writer = os.pipe()
        self.assertIn("holds", self.popcheck(f"{QUICK} --json /dev/fd/{writer}", pass_fds=[writer]).stdout)
        os.close(writer)
        with open(reader) as pipe:
            self.assertEqual(json.load(pipe)["verdict"], "holds")

    def test_ctrl_c_ends_a_write_that_is_stuck(self):
        os.mkfifo(self.here / "fifo")
        for number in range(2):  # with no reader, and with one that takes nothing
            process = self.start(f"simulate mutex --cover 3,3,3 --steps 9000 --json begun{number} --html fifo",
                                 stderr=subprocess.DEVNULL)
            self.interrupt(process, f"begun{number}")
            self.assertEqual(process.wait(120), 2)
            self.addCleanup(os.close, os.open(self.here / "fifo", os.O_RDONLY | os.O_NONBLOCK))

    def test_a_read_that_is_stuck_keeps_the_time_limit(self):
        os.mkfifo(self.here / "fifo")
        self.assertIn("time limit", self.popcheck("replay fifo --timeout 0.1s", 3).stderr)

    def test_links_and_owners_survive(self):
        (self.here / "dangling").symlink_to("target.json")
        os.link(self.write("one.html", "old" * 100_000), self.here / "two.html")
        owned = self.write("owned.xml", "old")
        owned.chmod(0o640)
        owner = (12345, 12345) if os.geteuid() == 0 else (owned.stat().st_uid, owned.stat().st_gid)
        os.chown(owned, *owner)
        self.popcheck(QUICK + " --json dangling --html one.html --junit owned.xml")
        self.assertTrue((self.here / "dangling").is_symlink())
        self.assertEqual(self.read_json("target.json")["verdict"], "holds")
        self.assertTrue((self.here / "two.html").read_text().rstrip().endswith("</html>"))
        self.assertEqual((owned.stat().st_uid, owned.stat().st_gid, owned.stat().st_mode & 0o777), (*owner, 0o640))

    def test_no_input_is_overwritten(self):
        self.write("part.txt", MODEL)
        self.write("m.pop", 'import "part.txt"')
        os.link(self.write("popcheck.toml", gate("cover = [3, 3]", model="m.pop")), self.here / "alias")
        before = {path: path.read_text() for path in self.here.iterdir()}
        for command in ("gate --junit popcheck.toml", "gate --json alias", "gate --html part.txt",
                        "check m.pop --cover 3,3 --json part.txt", "sweep m.pop --cover 3,3 --csv part.txt"):
            self.refused(command, "is an input")
        self.assertEqual({path: path.read_text() for path in self.here.iterdir()}, before)
        self.refused("check m.pop --cover 3,3 --traces out --json out/p.json", "another output")

    def keepsakes(self):
        """Files that this run does not read, with names that give nothing away."""
        self.popcheck("sweep mutex --cover 3,3,3 --resume journal")
        self.write("gate", "\ufeff# Nightly\r\nversion = oops\r\n" + gate("cover = [3, 3]"))
        self.write("script", "# A session\nmeet base a1\n")
        self.write("model", MODEL)
        self.write("popcheck.toml", "")
        return {path: path.read_bytes() for path in self.here.iterdir()}

    def test_no_output_replaces_a_journal_a_gate_a_script_or_a_model(self):
        kept = self.keepsakes()
        for path in kept:
            (self.here / f"to-{path.name}").symlink_to(path)
            for command in (f"{ENDLESS} --json", f"{ENDLESS} --dot", "sweep mutex --cover 3,3,3 --csv", "list --json"):
                self.refused(f"{command} {path.name}", "would destroy it")
            self.refused(f"{ENDLESS} --html to-{path.name}", "would destroy it")
            self.assertIn("destroy", self.popcheck("step mutex --cover 3,3,3", 2, input=f"save {path.name}").stderr)
        self.assertEqual({path: path.read_bytes() for path in kept}, kept)

    def test_nor_does_a_trace_or_a_step_summary(self):
        kept = self.keepsakes()
        self.write("m.pop", MODEL)
        self.write("g.toml", gate("cover = [3, 3, 3]"))
        for path in kept:
            folder = self.here / f"for-{path.name}"
            folder.mkdir()
            (folder / "p.json").symlink_to(path)
            (folder / "p.itf.json").symlink_to(path)
            message = self.refused(f"check m.pop --cover 3,3 --traces {folder} --itf {folder}")
            self.assertEqual(message.count("would destroy it"), 2)
            self.popcheck("gate g.toml", 2, env={"GITHUB_STEP_SUMMARY": str(path)})
        self.assertEqual({path: path.read_bytes() for path in kept}, kept)

    def test_nor_one_that_has_come_there_since_the_run_began(self):
        process = self.start("check mutex --agents 10 --cover 70 --json j --traces begun", stderr=subprocess.DEVNULL)
        self.popcheck("sweep mutex --cover 3,3,3 --resume j")
        journal = (self.here / "j").read_text()
        self.interrupt(process, "begun")
        self.assertEqual((process.wait(120), (self.here / "j").read_text()), (2, journal))

    def test_standard_input_is_an_input(self):
        for option in ("--json", "--html", "--tikz"):
            with open(self.write("s.txt", "# nothing yet\n")) as script:
                message = self.popcheck(f"step mutex --cover 3,3,3 {option} s.txt", 2, stdin=script).stderr
            self.assertIn("is an input", message)
            self.assertEqual((self.here / "s.txt").read_text(), "# nothing yet\n")

    def test_every_output_replaces_an_earlier_one(self):
        self.write("m.pop", "/*\n[[check]]\n*/\n" + MODEL)
        for _ in range(2):
            self.popcheck("check m.pop --cover 3,3 --json a --html b --junit c --dot d --tikz e --traces t --itf t", 1)
            self.popcheck("sweep m.pop --cover 3,3 --csv f --latex g", 1)


if __name__ == "__main__":
    unittest.main()
