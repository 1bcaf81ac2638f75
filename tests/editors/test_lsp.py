"""The language server, message by message."""

import os
import unittest
from pathlib import Path
from urllib.parse import unquote, urlparse

from client import ROOT, ServerTest, framed, position

MODEL = """/* 𝒜é */ const top = 2
type Entry = record { time: 0..top; is_new: bool }
agent {
  // How far it has come.
  level: 0..top = 0  // never <b>less</b>
  log: array[0..1] of Entry = { time = 0, is_new = false }
  mood: {calm, cross} = calm
}
base { level: bool = false }
/* Whether it is
 * at the top. */
def done(u) = u.level == top
rule climb(x, y) { let gap = y.level - x.level; if gap > 0 { x.level += 1; x.log[0].time = 1 } }
action sulk(x) when x.mood == calm { x.mood = cross }
allow idle climb, sulk
property p: /* 𝒜 */ always all(z | done(z) implies not enabled(sulk, z) or base.level)
"""


def span(text, edit):
    """The ends of a range, as places in the text."""
    lines = text.splitlines(True) + [""]
    return [sum(map(len, lines[:end["line"]]))
            + len(lines[end["line"]].encode("utf-16-le")[:2 * end["character"]].decode("utf-16-le"))
            for end in (edit["range"]["start"], edit["range"]["end"])]


def marked(text, item):
    return text[slice(*span(text, item))]


class Protocol(ServerTest):
    def code(self, method, **params):
        return self.request(method, **params)["error"]["code"]

    def test_its_life(self):
        self.start_server()
        self.assertEqual(self.code("textDocument/hover"), -32002)
        self.assertEqual(self.ask("initialize", capabilities={})["serverInfo"]["name"], "popcheck")
        self.assertEqual([self.code(method) for method in ("initialize", "$/other", "textDocument/hover")],
                         [-32600, -32601, -32602])
        self.assertIsNone(self.ask("shutdown"))
        self.assertEqual(self.code("textDocument/hover"), -32600)
        self.send({"method": "exit"})
        self.assertEqual(self.server.wait(10), 0)

    def test_an_end_without_shutdown(self):
        for text, code in ((framed({"method": "exit"}).decode(), 1), ("", 1), ("Content-Length: 50\r\n\r\n{", 1),
                           ("Content-Length: -1\r\n\r\n", 2), ("x" * 5000, 2)):
            self.popcheck("lsp --stdio", code, input=text)

    def test_it_goes_on_after_what_is_no_message(self):
        self.begin()
        for body, code in ((b"{", -32700), (b"\xff", -32700), (b"[]", -32600), (b'{"id": 1, "method": 2}', -32600),
                           (b"[" * 200_000 + b"]" * 200_000, -32600)):
            self.send(body)
            self.assertEqual(self.response()["error"]["code"], code)

    def test_a_request_that_still_waits_is_cancelled(self):
        self.begin()
        self.type("m.pop", MODEL)
        self.marks("m.pop")
        hover = {"method": "textDocument/hover", "params": self.at("m.pop", "const t")}
        self.send({"id": "a", **hover}, {"id": "b", **hover}, {"method": "$/cancelRequest", "params": {"id": "a"}})
        self.assertEqual(self.response()["error"]["code"], -32800)
        self.assertIn("const top", self.response()["result"]["contents"]["value"])

    def test_a_change_of_a_range(self):
        self.begin()
        text = "\ufeff/* 𝒜 */ const a = b\r\nconst c = a"
        self.type("m.pop", text)
        mark, = self.marks("m.pop")
        self.assertEqual(marked(text, mark), "b")
        self.send({"method": "textDocument/didChange", "params": {
            "textDocument": {"uri": self.uri("m.pop")}, "contentChanges": [{"range": mark["range"], "text": "1"}]}})
        self.assertEqual(self.marks("m.pop"), [])


class Features(ServerTest):
    def setUp(self):
        super().setUp()
        self.begin()
        self.type("m.pop", MODEL)

    def test_mistakes_come_and_go(self):
        self.assertEqual(self.marks("m.pop"), [])
        for name in ("a b#é%.pop", "untitled:Untitled-1"):
            self.type(name, text := MODEL.replace("done(z)", "dome(z)").replace("x.mood == calm", "x.mood == top"))
            self.assertEqual([marked(text, mark) for mark in self.marks(name)], ["x.mood == top", "dome"])
            self.send({"method": "textDocument/didClose", "params": {"textDocument": {"uri": self.uri(name)}}})
            self.assertEqual(self.marks(name), [])
        self.type("m.pop", MODEL + "/* /* */")
        self.assertEqual([mark["severity"] for mark in self.marks("m.pop")], [2])
        self.type("m.pop", "a\0b")
        self.assertEqual(len(self.marks("m.pop")), 1)

    def test_imports_on_disk_and_not_yet_saved(self):
        self.write("parts/inner.pop", "const k = wrong\n")
        self.type("parts/new.pop", 'import "inner.pop"\ndef high(u) = u.level > k\n')
        self.type("m.pop", text := 'import "parts/new.pop"\n' + MODEL)
        self.assertEqual([marked(text, mark) for mark in self.marks("m.pop")], ['"parts/new.pop"'])
        self.assertEqual([mark["message"] for mark in self.marks("parts/inner.pop")], ["unknown name 'wrong'"])
        self.write("parts/inner.pop", "const k = 1\n")
        self.send({"method": "workspace/didChangeWatchedFiles", "params": {"changes": []}})
        # The part has no `level` of its own, but its importer does.
        self.assertEqual([self.marks(name) for name in ("m.pop", "parts/new.pop", "parts/inner.pop")], [[], [], []])

    def test_a_variant_hides_no_mistake_in_what_it_replaces(self):
        self.type("m.pop", MODEL.replace("u.level ==", "u.oops =="))
        self.type("v.pop", 'import "m.pop"\nreplace def done(u) = true\n')
        self.assertEqual((len(self.marks("m.pop")), self.marks("v.pop")), (1, []))

    def test_definitions(self):
        for before, declared in (("u.lev", "come.\n  "), ("or base.lev", "base { "), ("| do", "def "),
                                 ("if ga", "let "),
                                 ("[0].ti", "record { "), ("= cro", "{calm, "), ("enabled(su", "action "),
                                 ("idle cl", "rule "), ("of En", "type "), ("done(z", "all(")):
            found = self.ask("textDocument/definition", **self.at("m.pop", before))
            self.assertEqual(found["range"]["start"], self.at("m.pop", declared)["position"], before)
        self.assertIsNone(self.ask("textDocument/definition", **self.at("m.pop", "How f")))

    def test_definitions_in_bundled_models(self):
        self.type("v.pop", 'import "models/mutex.pop"\nproperty q: always all(x | not critical(x))\n')
        found = self.ask("textDocument/definition", **self.at("v.pop", "not cri"))
        text = Path(unquote(urlparse(found["uri"]).path)).read_text()
        self.assertEqual(marked(text, found), "critical")
        self.type(found["uri"], text)
        self.assertEqual(self.marks(found["uri"]), [])
        whole = self.ask("textDocument/definition", **self.at("v.pop", '"mod'))["uri"]
        self.assertEqual(Path(unquote(urlparse(whole).path)).read_text(), (ROOT / "models/mutex.pop").read_text())

    def test_hover(self):
        for before, text in (("u.lev", "agent variable level: 0..2\n\nHow far it has come.\nnever <b>less</b>"),
                             ("| do", "def done(u): bool\n\nWhether it is\nat the top."), ("done(z", "z: agent"),
                             ("== to", "const top: int = 2"), ("[0].ti", "field time: 0..2")):
            found = self.ask("textDocument/hover", **self.at("m.pop", before))["contents"]
            self.assertEqual(found, {"kind": "plaintext", "value": text})

    def offered(self, typed):
        self.type("m.pop", MODEL + typed)
        items = self.ask("textDocument/completion", textDocument={"uri": self.uri("m.pop")},
                         position=position(MODEL + typed))
        return {item["label"] for item in items}

    def test_completion_in_what_is_half_typed(self):
        for typed, wanted in (("rule r(a, b) { if a.", {"level", "log", "mood", "cv", "id"}),
                              ("rule r(gap, b) { gap.le", {"level", "log", "mood", "cv", "id"}),
                              ("init base.", {"level", "cv"}),
                              ("rule r(a, b) { a.log[a.level % 2].", {"time", "is_new"}),
                              ("def d(q: Entry) = q.", {"time", "is_new"}), ('import "mod', set()),
                              ("def d(log) = log.", {"level", "log", "mood", "cv", "id"}),
                              ("// x.", set()), ("/* to", set()), ("type T = 0.", set())):
            self.assertEqual(self.offered(typed), wanted, typed)
        names = self.offered("rule r(first, other) { let mine = 1\n  ghost.g = 1\n  if to")
        self.assertLessEqual({"top", "done", "calm", "first", "mine", "mobiles", "either"}, names)
        self.assertFalse({"gap", "to", "level"} & names)
        self.assertIn("level", self.offered("transitions "))

    def test_outline(self):
        found = self.ask("textDocument/documentSymbol", textDocument={"uri": self.uri("m.pop")})
        self.assertEqual(" ".join(one["name"] for one in found), "top Entry agent base done climb sulk allow p")
        self.assertEqual([marked(MODEL, one) for one in found[3]["children"]], ["level: bool"])

    def renamed(self, name, before, new):
        changes = self.ask("textDocument/rename", newName=new, **self.at(name, before))["changes"]
        texts = {}
        for uri, edits in changes.items():
            path = Path(unquote(urlparse(uri).path))
            text = self.texts.get(path.name) or path.read_bytes().decode()
            for start, end in sorted((span(text, edit) for edit in edits), reverse=True):
                text = text[:start] + new + text[end:]
            texts[path.name] = text
        return texts

    def test_rename(self):
        for before, old in (("const to", "top"), ("[0].ti", "time"), ("= cro", "cross"), ("action su", "sulk")):
            wanted = MODEL.replace(old, "new_name").replace("the new_name", "the top")
            self.assertEqual(self.renamed("m.pop", before, "new_name"), {"m.pop": wanted})
        self.assertEqual(self.renamed("m.pop", "or base.le", "up")["m.pop"],
                         MODEL.replace("base.level", "base.up").replace("base { level", "base { up"))

    def test_rename_reaches_the_variants_that_are_not_open(self):
        self.write("m.pop", "// an older text\n")
        self.write("sub/variant.pop", variant := 'import "../m.pop"\r\nreplace def done(u) = u.level > 0\r\n')
        self.write("unrelated.pop", MODEL)
        self.assertEqual(self.renamed("m.pop", "def do", "ready"),
                         {"m.pop": MODEL.replace("done", "ready"), "variant.pop": variant.replace("done", "ready")})

    def test_rename_follows_links_and_reads_the_disk_afresh(self):
        self.write("real.pop", "const k = 1\n")
        self.write(".far/c.pop", 'import "../link.pop"\nconst c = k\n')
        for link, target in (("link.pop", "real.pop"), ("near", ".far"), ("loop", ".")):
            (self.here / link).symlink_to(target)
        self.type("b.pop", 'import "real.pop"\nconst b = k\n')
        self.marks("b.pop")
        self.write("real.pop", "// moved\nconst k = 1\n")
        self.assertEqual({name: text.split()[-3:] for name, text in self.renamed("b.pop", "= k", "j").items()},
                         {"real.pop": ["j", "=", "1"], "b.pop": ["b", "=", "j"], "c.pop": ["c", "=", "j"]})

    def test_a_rename_that_would_do_harm_is_refused(self):
        self.type("v.pop", 'import "models/mutex.pop"\nreplace def critical(x) = false\ndef k = n\n')
        self.type("w.pop", 'import "properties/mutual_exclusion.pop"\nagent { v: bool = any }\ndef critical(x) = x.v\n')
        self.type("bad.pop", "const k = 1\nconst j = k +\n")
        for name, before, new, reason in (("m.pop", "done(u", "top", "has a meaning"),
                                          ("m.pop", "let g", "x", "mistake"),
                                          ("m.pop", "def d", "top", "already"), ("m.pop", "def d", "a b", "no name"),
                                          ("v.pop", "def cr", "z", "bundled"), ("w.pop", "def cr", "z", "bundled"),
                                          ("v.pop", "k = n", "z", "built in"), ("bad.pop", "const k", "z", "mended")):
            error = self.request("textDocument/rename", newName=new, **self.at(name, before))["error"]
            self.assertRegex(error["message"], reason + ("|mistake" if new == "top" else ""))


class HalfTyped(ServerTest):
    def test_every_prefix_of_three_bundled_models(self):
        self.begin()
        for name in ("mutex", "oppnet", "classic/succinct_flock"):
            text = (ROOT / f"models/{name}.pop").read_text()
            document = os.path.join(ROOT.as_uri(), f"models/{name}.pop")
            with_mistakes = 0
            for length in range(len(text) + 1):
                self.type(document, text[:length])
                cursor = {"textDocument": {"uri": document}, "position": position(text[:length])}
                for method in ("completion", "hover", "definition", "documentSymbol"):
                    self.ask(f"textDocument/{method}", **cursor)
                with_mistakes += bool(self.diagnostics[document])
            self.assertEqual(self.diagnostics[document], [])
            self.assertGreater(with_mistakes, 100)


if __name__ == "__main__":
    unittest.main()
