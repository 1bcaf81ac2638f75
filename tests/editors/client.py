"""A plain client of `popcheck lsp`."""

import json
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "cli"))
from program import ENVIRONMENT, POPCHECK, ROOT, ProgramTest  # noqa: E402

__all__ = ["POPCHECK", "ROOT", "ServerTest", "framed", "position"]


def framed(*messages):
    bodies = [one if isinstance(one, bytes) else json.dumps({"jsonrpc": "2.0", **one}, ensure_ascii=False).encode()
              for one in messages]
    return b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)


def position(before):
    """That of the end of this text."""
    lines = before.replace("\r\n", "\n").split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


class ServerTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.here = self.here.resolve()
        self.environment = {**ENVIRONMENT, "XDG_CACHE_HOME": str(self.here / ".cache")}
        self.diagnostics, self.texts = {}, {}

    def start_server(self):
        self.server = self.start("lsp", stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self.environment)
        self.addCleanup(self.server.stdout.close)
        self.addCleanup(self.server.stdin.close)

    def begin(self):
        self.start_server()
        nested = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}
        self.ask("initialize", rootUri=self.here.as_uri(), capabilities=nested)

    def send(self, *messages):
        self.server.stdin.write(framed(*messages))
        self.server.stdin.flush()

    def response(self):
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            self.server.stdout.readline()
            message = json.loads(self.server.stdout.read(length))
            if "id" in message:
                return message
            self.assertEqual(message["method"], "textDocument/publishDiagnostics", message)
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]

    def request(self, method, **params):
        self.send({"id": 1, "method": method, "params": params})
        return self.response()

    def ask(self, method, **params):
        response = self.request(method, **params)
        self.assertIn("result", response)
        return response["result"]

    def uri(self, name):
        return name if ":" in name else (self.here / name).as_uri()

    def type(self, name, text):
        """Opens the document or changes it."""
        document = {"uri": self.uri(name), "version": 1}
        self.send({"method": "textDocument/didChange",
                   "params": {"textDocument": document, "contentChanges": [{"text": text}]}} if name in self.texts else
                  {"method": "textDocument/didOpen", "params": {"textDocument": {**document, "text": text}}})
        self.texts[name] = text

    def marks(self, name):
        self.request("nothing")  # what was published before its answer has then been read
        return self.diagnostics.get(self.uri(name), [])

    def at(self, name, before):
        """The cursor after the first `before` in the document."""
        text = self.texts[name]
        return {"textDocument": {"uri": self.uri(name)}, "position": position(text[:text.index(before) + len(before)])}
